import type { AnyNode, BinaryExpression, CallExpression, NewExpression, Program } from 'acorn';
import { fullAncestor } from 'acorn-walk';
import MagicString from 'magic-string';
import { dottedPath, memberName } from './analysis.js';
import { ALWAYS_DEFINED, JAVA_ROOTS } from './known-names.js';
import { isFunction, unwrap, type Names } from './names.js';

/** Older rules only declare one of these, and the platform calls it. */
const ENTRY_POINTS = ['onBefore', 'onAfter', 'onAsync'];

const STATEMENT_LISTS = new Set(['Program', 'BlockStatement', 'SwitchCase', 'StaticBlock']);

export const entryPointOf = (source: string, functions: ReadonlySet<string>): string | undefined =>
  ENTRY_POINTS.find((name) => functions.has(name) && source.split(`${name}(`).length <= 2);

/** Rhino lets `new` stand before a Java method, and ignores it. */
function isStaticMethod(callee: AnyNode): boolean {
  if (callee.type !== 'MemberExpression' || !/^[a-z]/.test(memberName(callee) ?? '')) return false;
  const { object } = callee;
  const owner = object.type === 'Identifier' ? object.name : memberName(object);
  return /^(Glide\w+|gs)$/.test(owner ?? '');
}

const neverAField = (node: AnyNode): boolean =>
  ['Literal', 'UnaryExpression', 'BinaryExpression', 'TemplateLiteral'].includes(unwrap(node).type);

function isCounted(node: AnyNode, parent: AnyNode): boolean {
  if (
    ['BlockStatement', 'EmptyStatement', 'FunctionDeclaration', 'ClassDeclaration'].includes(
      node.type,
    ) ||
    !/(Statement|Declaration)$/.test(node.type)
  ) {
    return false;
  }
  if (node.type === 'ExpressionStatement' && node.directive !== undefined) return false;
  return (
    parent.type !== 'LabeledStatement' &&
    !(parent.type.startsWith('For') && 'body' in parent && parent.body !== node)
  );
}

/**
 * Makes standard JavaScript behave as the platform's does, keeping every line where it was. The
 * helpers that it calls are in `guest/runtime.ts`. With `countStatements`, each statement reports
 * that it ran.
 */
export function rewrite(
  source: string,
  program: Program,
  names: Names,
  countStatements = false,
): { code: string; statements: number } {
  const code = new MagicString(source);
  const free = new Set(names.free.map(({ node }) => node as AnyNode));
  let statements = 0;
  let returnsAtTop = false;

  // The walk visits children first, so a wrapper added later goes around those added earlier.
  const around = (node: AnyNode, before: string, after: string) => {
    code.prependRight(node.start, before).appendLeft(node.end, after);
  };
  // The space keeps a helper's name apart from a keyword just before it.
  const pass = (node: AnyNode, helper: string) => around(node, ` ${helper}((`, '))');
  const test = (node: AnyNode | null | undefined) =>
    void (node && !neverAField(node) && pass(node, '__test'));

  function equality(node: BinaryExpression): void {
    if (
      [node.left, node.right].some(
        (side) => side.type === 'UnaryExpression' && side.operator === 'typeof',
      )
    ) {
      return;
    }
    const between = source
      .slice(node.left.end, node.right.start)
      .replace(/\/\*[^]*?\*\/|\/\/.*/g, (comment) => ' '.repeat(comment.length));
    const operator = node.left.end + between.indexOf(node.operator);
    code.update(operator, operator + 2, ',');
    around(node, node.operator === '==' ? ' __equal(' : ' __unequal(', ')');
  }

  function call(node: CallExpression | NewExpression): void {
    if (node.type === 'NewExpression' && isStaticMethod(node.callee)) {
      code.update(node.start, node.start + 'new'.length, '');
    }
    const name = node.callee.type === 'Identifier' && free.has(node.callee) ? node.callee.name : '';
    const [, flags] = node.arguments;
    if (name === 'RegExp' && flags && flags.type !== 'SpreadElement') pass(flags, '__flags');
    const argument = name === 'Function' ? node.arguments.at(-1) : node.arguments[0];
    if (!argument || argument.type === 'SpreadElement') return;
    if (name === 'Boolean') test(argument);
    else if (name === 'eval') pass(argument, '__code');
    else if (name === 'Function') pass(argument, '__body');
  }

  function lookUp(node: AnyNode, name: string, ancestors: readonly AnyNode[]): void {
    const parent = ancestors.at(-2)!;
    const user = ancestors.findLast(
      (outer) => outer !== node && outer.type !== 'ParenthesizedExpression',
    )!;
    const probing = user.type === 'UnaryExpression' && user.operator === 'typeof';
    // No include can lie behind a Java package, so the gap gets the whole name at once.
    const spelled = JAVA_ROOTS.has(name) ? dottedPath(ancestors) : name;
    around(
      node,
      ` ${probing ? '__probe' : '__free'}(${JSON.stringify(spelled)},typeof `,
      `==="undefined"?void 0:${name})`,
    );
    if (parent.type === 'Property' && parent.shorthand) around(node, `${name}:`, '');
    // `new a.B()` must not become `new __free(…)`.
    const constructed = ancestors.some(
      (outer) => outer.type === 'NewExpression' && outer.callee.start === node.start,
    );
    if (constructed) around(node, '(', ')');
  }

  fullAncestor(program, (visited, _, path) => {
    const node = visited as AnyNode;
    const ancestors = path as AnyNode[];
    const parent = ancestors.at(-2);
    switch (node.type) {
      case 'IfStatement':
      case 'WhileStatement':
      case 'DoWhileStatement':
      case 'ForStatement':
      case 'ConditionalExpression':
        test(node.test);
        break;
      case 'UnaryExpression':
        if (node.operator === '!') test(node.argument);
        break;
      case 'LogicalExpression':
        if (node.operator !== '??') test(node.left);
        break;
      case 'BinaryExpression':
        if (node.operator === '==' || node.operator === '!=') equality(node);
        break;
      case 'SwitchStatement':
        pass(node.discriminant, '__switch');
        break;
      case 'CallExpression':
      case 'NewExpression':
        call(node);
        break;
      case 'Identifier':
        if (free.has(node) && !ALWAYS_DEFINED.has(node.name)) lookUp(node, node.name, ancestors);
        break;
      case 'TryStatement':
        // A script that was stopped must not carry on in its handlers.
        if (node.handler) {
          code.prependLeft(
            node.handler.body.start + 1,
            `__caught(${node.handler.param?.type === 'Identifier' ? node.handler.param.name : ''});`,
          );
        }
        if (node.finalizer) code.prependLeft(node.finalizer.start + 1, '__caught();');
        break;
      case 'VariableDeclaration':
        // A rule runs many times in one context, where a top-level `let` could be declared only
        // once.
        if (parent === program && node.kind !== 'var') {
          code.update(node.start, node.start + node.kind.length, 'var');
        }
        break;
      case 'ClassDeclaration':
        if (parent === program) around(node, `var ${node.id!.name}=`, ';');
        break;
      case 'ReturnStatement':
        returnsAtTop ||= !ancestors.some(isFunction);
        break;
    }
    if (countStatements && parent && isCounted(node, parent)) {
      const braces = !STATEMENT_LISTS.has(parent.type);
      around(node, `${braces ? '{' : ''}var __ran=__hit(${statements++});`, braces ? '}' : '');
    }
  });

  const entry = entryPointOf(source, names.functions);
  const text = code.toString() + (entry ? `\n;${entry}(current, previous);` : '');
  return { code: returnsAtTop ? `(function(){${text}\n})()` : text, statements };
}
