import type { AnyNode, Identifier, Program } from 'acorn';
import { ancestor } from 'acorn-walk';
import { analyze, type Scope } from 'eslint-scope';

export interface Names {
  /**
   * Each place that reads a name which the script does not declare, with the nodes around it,
   * outermost first.
   */
  free: { node: Identifier; ancestors: AnyNode[] }[];
  /**
   * Variables that outlive the script: declared at its top level, or assigned without a
   * declaration.
   */
  variables: Set<string>;
  /** Functions and classes declared at its top level. */
  functions: Set<string>;
}

export const isFunction = (node: AnyNode): boolean =>
  node.type === 'FunctionDeclaration' ||
  node.type === 'FunctionExpression' ||
  node.type === 'ArrowFunctionExpression';

export const unwrap = (node: AnyNode): AnyNode =>
  node.type === 'ParenthesizedExpression' ? unwrap(node.expression) : node;

/**
 * `i++`, `delete x` and `for (x in …)` name a variable without being a place where any expression
 * could stand.
 */
function isTarget(ancestors: readonly AnyNode[]): boolean {
  const parent = ancestors.findLast(
    (node, index) => index < ancestors.length - 1 && node.type !== 'ParenthesizedExpression',
  )!;
  if (parent.type === 'ForInStatement' || parent.type === 'ForOfStatement') {
    return unwrap(parent.left) === ancestors.at(-1);
  }
  return (
    parent.type === 'UpdateExpression' ||
    (parent.type === 'UnaryExpression' && parent.operator === 'delete')
  );
}

/**
 * Outside strict mode, a function that a block declares belongs to the whole enclosing function.
 */
const hoistedOutOfBlocks = (scope: Scope): string[] =>
  scope.childScopes
    .filter((child) => child.variableScope === scope.variableScope)
    .flatMap((block) => [
      ...block.variables
        .filter(({ defs }) => defs[0]?.type === 'FunctionName')
        .map(({ name }) => name),
      ...hoistedOutOfBlocks(block),
    ]);

function isHoisted(name: string, from: Scope | null): boolean {
  return from !== null && (hoistedOutOfBlocks(from).includes(name) || isHoisted(name, from.upper));
}

export function scopesOf(program: Program): { all: Scope[]; outside: Scope; top: Scope } {
  // With `nodejsScope` the top level is a function's scope, so that its own names resolve.
  const { scopes } = analyze(program as Parameters<typeof analyze>[0], {
    ecmaVersion: 2022,
    nodejsScope: true,
    ignoreEval: true,
    optimistic: true,
  });
  const [outside, top] = scopes as [Scope, Scope];
  return { all: scopes, outside, top };
}

export function analyseNames(program: Program): Names {
  const { outside, top } = scopesOf(program);
  const names: Names = { free: [], variables: new Set(), functions: new Set() };
  for (const { name, defs } of top.variables) {
    for (const { type } of defs) {
      (type === 'Variable' ? names.variables : names.functions).add(name);
    }
  }
  for (const name of hoistedOutOfBlocks(top)) names.functions.add(name);

  const read = new Set<unknown>();
  for (const reference of outside.through) {
    const { name } = reference.identifier;
    if (isHoisted(name, reference.from)) continue;
    if (reference.isWrite()) names.variables.add(name);
    else read.add(reference.identifier);
  }
  ancestor(program, {
    Identifier(node, _, ancestors) {
      if (!read.has(node)) return;
      if (isTarget(ancestors)) names.variables.add(node.name);
      else names.free.push({ node, ancestors: [...ancestors] });
    },
  });
  return names;
}
