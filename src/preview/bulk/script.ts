// Finds a script and its scope in the sources.
import { firstOf } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { didYouMean, resembling } from '../../core/nearest.js';
import { isTrue } from '../../core/query/compare.js';
import { is, where } from '../../core/query/filter.js';
import { idOf } from '../../core/reader.js';
import { readAll, readOne, readRow, type Reading } from '../../core/reading.js';
import type { ScriptJob } from '../../engine/execution.js';
import { STANDALONE_SCRIPTS } from '../../platform/automation-tables.js';
import { compile } from '../../scripts/compile.js';

/** A script's text, or the name or sys_id of a fix script or scheduled job in the sources. */
export type ScriptInput =
  | { source: string; name?: string; scope?: string }
  | { source?: undefined; name: string; scope?: string };

export interface FoundScript {
  script: ScriptJob['script'];
  /** The user_name that a scheduled job runs as. */
  runAs?: string;
}

const SCRIPT_TABLES = Object.keys(STANDALONE_SCRIPTS);
const MOST_SUGGESTIONS = 2000;

function* unknownScript(name: string): Reading<InputError> {
  const lists = yield* readAll(
    SCRIPT_TABLES.map((table) => ({ table, fields: ['name'], limit: MOST_SUGGESTIONS })),
  );
  const names = lists.flatMap(({ rows }) => rows.map((row) => row.name ?? ''));
  const hidden = lists.find(({ hiddenRows }) => hiddenRows);
  const hint = hidden
    ? ` Some may be hidden: ${hidden.reason ?? 'the account may not read them'}.`
    : '';
  return new InputError(
    'UNKNOWN_SCRIPT',
    `The sources have no fix script or scheduled job "${name}".${didYouMean(name, resembling(name, names)) || hint}`,
  );
}

function* storedScript(name: string): Reading<FoundScript> {
  const filter = where([is('name', name), is('sys_id', name)]);
  const results = yield* readAll(SCRIPT_TABLES.map((table) => ({ table, filter })));
  const rows = results.flatMap((result) => result.rows);
  if (rows.length === 0) throw yield* unknownScript(name);
  if (rows.length > 1) {
    throw new InputError(
      'AMBIGUOUS_RECORD',
      `${rows.length} scripts are named "${name}". Give one's sys_id: ${rows.map(idOf).join(', ')}.`,
    );
  }
  const row = firstOf(rows);
  if (row.script === undefined || row.sys_policy === 'protected') {
    throw new InputError(
      'BAD_SCRIPT',
      `The script of "${name}" cannot be read. Give its text in a file.`,
    );
  }
  const user = row.run_as ? yield* readRow('sys_user', row.run_as) : undefined;
  return {
    script: {
      name: row.name ?? name,
      source: row.script,
      scope: row.sys_scope,
      condition: isTrue(row.conditional) ? row.condition : undefined,
    },
    runAs: user?.user_name,
  };
}

function* scopeNamed(name: string): Reading<string> {
  if (name.toLowerCase() === 'global') return 'global';
  const filter = where([is('scope', name), is('name', name), is('sys_id', name)]);
  const [found] = (yield* readOne({ table: 'sys_scope', filter })).rows;
  if (found) return idOf(found);
  const { rows, hiddenRows } = yield* readOne({ table: 'sys_scope', fields: ['scope'] });
  // Sources that list no application cannot show a name to be wrong.
  if ((rows.length === 0 || hiddenRows) && /^(x|sn)_\w+$/.test(name)) return name;
  const scopes = ['global', ...rows.map(({ scope = '' }) => scope)];
  throw new InputError(
    'UNKNOWN_SCOPE',
    `There is no scope "${name}" in the sources.${didYouMean(name, scopes)}`,
  );
}

export function* findScript({ source, name = 'script', scope }: ScriptInput): Reading<FoundScript> {
  const found: FoundScript =
    source === undefined ? yield* storedScript(name) : { script: { name, source } };
  const { script } = found;
  const { fault, blank } = compile(script.source);
  if (fault) throw new InputError('BAD_SCRIPT', `${script.name} cannot be run: ${fault}.`);
  if (blank) throw new InputError('BAD_SCRIPT', `${script.name} has no statement to run.`);
  return {
    ...found,
    script: { ...script, scope: scope ? yield* scopeNamed(scope) : script.scope || 'global' },
  };
}
