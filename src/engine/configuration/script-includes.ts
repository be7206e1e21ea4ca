import { posix } from 'node:path';
import { textBefore, unique } from '../../core/collections.js';
import { isTrue } from '../../core/query/compare.js';
import { isIn, where } from '../../core/query/filter.js';
import type { Row } from '../../core/reader.js';
import { readOne, together, type Reading } from '../../core/reading.js';
import { configurationRead, hiddenReason } from '../../platform/schema.js';
import { compile, type Script } from '../../scripts/compile.js';
import { ALWAYS_DEFINED, JAVA_ROOTS } from '../../scripts/known-names.js';
import { needsPrefix } from '../glide/global-only.js';
import { byOrder, scriptedFrom, type Scripted } from './rule.js';

/** Rows found under one name. When `hidden` is set there may be more. */
export interface Found {
  rows: readonly Row[];
  hidden: string | undefined;
  hiddenColumns: readonly string[];
}

/** A script that others call: a script include, a rule on the table Global, or a module. */
export interface Include extends Scripted {
  table: string;
  /** The name of its scope. */
  namespace: string;
  active: boolean;
  private: boolean;
}

export const GLOBAL = 'global';

/**
 * Stock includes that are Java or the platform's internals throughout, each with what shows that a
 * text is still that one. Ours stands in for it whole.
 */
const BEYOND_THE_SANDBOX: Readonly<Record<string, RegExp>> = {
  GlideQuery: /GlideQueryEvaluator/,
  j2js: /GlideRhinoHelper|Packages\./,
  Optional: /NiceError/,
  Stream: /NiceError/,
  Workflow: /SNC\.WorkflowScriptAPI|GlideappWorkflowHelper/,
  XMLDocument: /GlideXMLDocument/,
};

/** The platform defines these in rules on the table Global, so no include need be looked for. */
const STOCK_FUNCTIONS = /^(getNextObjNumber(Padded)?|getMyGroups|getCurrencyFilter)$/;

/** Why a script in the scope `from` cannot use an include. */
export function accessRefusal(
  include: Include,
  name: string,
  from: string,
  isQualified: boolean,
): string | undefined {
  const { namespace } = include;
  if (from === '' || namespace === '' || namespace === from) return undefined;
  if (!isQualified) return needsPrefix(name, namespace, from);
  return include.private
    ? `Illegal access to package_private script include ${namespace}.${name}: caller not in scope ${namespace}`
    : undefined;
}

const isNamespace = (name: string): boolean => name === GLOBAL || /^(x|sn)_\w+$/.test(name);

const couldBeInclude = (name: string): boolean =>
  name !== '' && !ALWAYS_DEFINED.has(name) && !JAVA_ROOTS.has(name);

/** Rows of one configuration table, looked up by one column and remembered. */
class NamedRows {
  private readonly found = new Map<string, Found>();

  constructor(
    private readonly table: string,
    private readonly column: string,
  ) {}

  has(name: string): boolean {
    return this.found.has(name);
  }

  *load(names: readonly string[]): Reading<void> {
    const wanted = unique(names)
      .filter((name) => !this.found.has(name))
      .toSorted();
    if (wanted.length === 0) return;
    const result = yield* readOne(configurationRead(this.table, where(isIn(this.column, wanted))));
    for (const name of wanted) {
      this.found.set(name, {
        rows: result.rows.filter((row) => row[this.column] === name),
        hidden: hiddenReason(result),
        hiddenColumns: result.hiddenColumns,
      });
    }
  }

  *get(name: string): Reading<Found> {
    yield* this.load([name]);
    return this.found.get(name)!;
  }
}

/** The configuration that scripts reach by name. */
export class ScriptIncludes {
  private readonly lookups = {
    includes: new NamedRows('sys_script_include', 'name'),
    properties: new NamedRows('sys_properties', 'name'),
    actions: new NamedRows('sysevent_script_action', 'event_name'),
    scopes: new NamedRows('sys_scope', 'sys_id'),
    globalRules: new NamedRows('sys_script', 'collection'),
    dynamicFilters: new NamedRows('sys_filter_option_dynamic', 'sys_id'),
    modules: new NamedRows('sys_module', 'path'),
  };
  /**
   * Scripts that may run soon. What they name is fetched with the next miss, which saves a round
   * trip for each name.
   */
  private expected: string[] = [];
  private expectedScopes: string[] = [];

  /**
   * @param readsAhead False for a local reader, where a read costs less than parsing a script that
   * may never run.
   */
  expect(sources: readonly string[], scopes: readonly string[], readsAhead: boolean): void {
    if (!readsAhead) return;
    this.expected.push(...sources.filter(Boolean));
    this.expectedScopes.push(...scopes.filter((scope) => scope && scope !== GLOBAL));
  }

  *find(kind: keyof ScriptIncludes['lookups'], name: string): Reading<Found> {
    const { includes, properties, actions, scopes, globalRules } = this.lookups;
    if (!this.lookups[kind].has(name)) {
      const analysis = this.expected.splice(0).map((source) => compile(source).analysis);
      const ahead = new Map([
        [
          includes,
          analysis.flatMap(({ paths }) =>
            [...paths].map((path) => includeNameIn(path).name).filter(couldBeInclude),
          ),
        ],
        [properties, analysis.flatMap((fact) => [...fact.properties])],
        [actions, analysis.flatMap((fact) => [...fact.events])],
        [scopes, this.expectedScopes.splice(0)],
        [globalRules, []],
      ]);
      ahead.set(this.lookups[kind], [name, ...(ahead.get(this.lookups[kind]) ?? [])]);
      yield* together([...ahead].map(([target, names]) => target.load(names)));
    }
    return yield* this.lookups[kind].get(name);
  }

  /** The name of an application's scope; undefined when the sources do not say. */
  *namespaceOf(scope: string): Reading<string | undefined> {
    if (scope === '' || scope === GLOBAL) return GLOBAL;
    return (
      (yield* this.find('scopes', scope)).rows[0]?.scope || (isNamespace(scope) ? scope : undefined)
    );
  }

  /**
   * What `name` means to a script in `namespace`, or what `namespace.name` means when `qualified`.
   */
  *include(
    name: string,
    namespace: string,
    qualified: boolean,
  ): Reading<{ include?: Include; hidden?: string }> {
    const { include, hidden } = yield* this.named(name, namespace, qualified);
    if (include || (qualified && namespace !== GLOBAL)) return { include, hidden };

    const libraries = yield* this.find('globalRules', GLOBAL);
    const defines = ({ functions, variables }: Script) =>
      functions.has(name) || variables.has(name);
    const row = libraries.rows.find(
      ({ active, script }) => isTrue(active) && script?.includes(name) && defines(compile(script)),
    );
    if (!row) return { hidden };
    const library = {
      ...scriptedFrom(row),
      table: 'sys_script',
      namespace: (yield* this.namespaceOf(row.sys_scope ?? '')) ?? '',
      active: true,
      private: false,
    };
    return { include: library, hidden };
  }

  /** The include of one scope that runs in place of what we provide under its name. */
  *inPlaceOfOurs(name: string, namespace: string): Reading<{ include?: Include; hidden?: string }> {
    if (namespace === GLOBAL && STOCK_FUNCTIONS.test(name)) return {};
    const { include, hidden } = yield* this.named(name, namespace, true);
    if (!include || namespace !== GLOBAL) return { include, hidden };
    if (include.unreadable) return { hidden: 'its script is protected' };
    return BEYOND_THE_SANDBOX[name]?.test(include.script) ? {} : { include };
  }

  private *named(
    name: string,
    namespace: string,
    qualified: boolean,
  ): Reading<{ include?: Include; hidden?: string }> {
    const { rows, hidden, hiddenColumns } = yield* this.find('includes', name);
    const candidates: Include[] = [];
    for (const row of rows) {
      const { api_name: path = '', sys_scope: scope } = row;
      const owner = path.includes('.')
        ? textBefore(path, '.')
        : scope && (yield* this.namespaceOf(scope));
      candidates.push({
        ...scriptedFrom(row, hiddenColumns),
        table: 'sys_script_include',
        namespace: owner ?? '',
        active: isTrue(row.active),
        private: row.access === 'package_private',
      });
    }
    const fit = (include: Include) => [namespace, '', GLOBAL].indexOf(include.namespace) >>> 0;
    const [include] = candidates
      .filter((candidate) => !qualified || fit(candidate) < 2)
      .toSorted((a, b) => fit(a) - fit(b) || Number(b.active) - Number(a.active));
    return { include, hidden };
  }

  /** `from` is the path of the module that asks, or empty for a rule. */
  *module(specifier: string, from: string): Reading<Include | undefined> {
    const path = posix.normalize(
      specifier.startsWith('.') ? posix.join(posix.dirname(from), specifier) : specifier,
    );
    const stem = path.replace(/\.[cm]?[jt]s$/, '');
    const spellings = [
      path,
      ...['.js', '.ts', '/index.js', '/index.ts'].map((ending) => stem + ending),
    ];
    yield* this.lookups.modules.load(spellings);
    for (const spelling of spellings) {
      const [row] = (yield* this.lookups.modules.get(spelling)).rows;
      if (row) {
        return {
          ...scriptedFrom({ ...row, name: spelling, script: row.content ?? '' }),
          table: 'sys_module',
          namespace: '',
          active: true,
          private: false,
        };
      }
    }
    return undefined;
  }

  *scriptActions(
    event: string,
  ): Reading<{ actions: (Scripted & { condition: string })[]; hidden: string | undefined }> {
    const { rows, hidden, hiddenColumns } = yield* this.find('actions', event);
    const actions = rows
      .filter((row) => isTrue(row.active))
      .map((row) => ({
        ...scriptedFrom(row, hiddenColumns),
        condition: row.condition_script?.trim() ?? '',
      }));
    return { actions: actions.toSorted(byOrder), hidden };
  }
}

/** The include that a dotted path would name: `Util.run` and `x_app.Util.run` both name `Util`. */
export function includeNameIn(path: string): { name: string; namespace?: string } {
  const [first = '', second = ''] = path.split('.');
  return isNamespace(first) ? { name: second, namespace: first } : { name: first };
}
