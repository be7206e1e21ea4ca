import { existsSync, realpathSync, statSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { sum } from '../core/collections.js';
import { InputError, messageOf } from '../core/errors.js';
import { isConfiguration } from '../instance/platform-tables.js';
import { takeSnapshot, type Snapshot, type TakenSnapshot } from '../instance/snapshot.js';
import { openSources } from '../instance/sources.js';
import { count } from '../report/count.js';
import { listed } from '../report/prediction/text.js';
import { printable } from '../report/printable.js';
import { printJson } from './options.js';
import { printLines } from './predict/output.js';
import { BULK_READING, withRemoteProgress } from './remote-progress.js';

export interface SnapshotFlags {
  instance?: string[];
  out: string;
  records: number;
  maxTables: number;
  json?: boolean;
}

const LIST_WIDTH = 80;

function checkDestination(out: string, sources: readonly string[]): void {
  if (!existsSync(out)) return;
  if (statSync(out).isDirectory()) throw new InputError('BAD_DESTINATION', `${out} is a folder. Give --out a file, such as snapshot.json.`);
  if (sources.some((source) => existsSync(source) && realpathSync(source) === realpathSync(out))) {
    throw new InputError('BAD_DESTINATION', `${out} is one of the sources, and would be lost. Give --out another file.`);
  }
}

/** Whole or not at all, and private, since it holds an instance's records. */
async function save(out: string, snapshot: Snapshot): Promise<void> {
  const text = `${JSON.stringify(snapshot, null, 1)}\n`;
  // Renaming onto a device or a pipe would replace it.
  const draft = existsSync(out) && !statSync(out).isFile() ? undefined : `${out}.${process.pid}.partial`;
  try {
    await mkdir(dirname(out), { recursive: true });
    await writeFile(draft ?? out, text, { mode: 0o600 });
    if (draft) await rename(draft, out);
  } catch (error) {
    if (draft) await rm(draft, { force: true }).catch(() => undefined);
    throw new InputError('BAD_DESTINATION', `Cannot write ${out}: ${messageOf(error)}. Give --out another file.`);
  }
}

function summarize(out: string, { snapshot: { tables, partial }, taken, skipped, withheld }: TakenSnapshot) {
  const records = sum(Object.entries(tables).map(([table, rows]) => (isConfiguration(table) ? 0 : rows.length)));
  return {
    format: 1,
    file: out,
    tables: taken,
    rules: tables.sys_script?.length ?? 0,
    records,
    cut: taken.filter((table) => partial[table]?.cut),
    skipped,
    withheld,
    omitted: Object.entries(partial).flatMap(([table, { omitted = [] }]) => omitted.map((column) => `${table}.${column}`)),
  };
}

function describe({ file, tables, rules, records, cut, skipped, withheld, omitted }: ReturnType<typeof summarize>): string[] {
  const line = (label: string, names: readonly string[]) => (names.length > 0 ? [`  ${label}: ${listed(names, LIST_WIDTH)}`] : []);
  const lacks = [
    ...line('only some records (--records)', cut),
    ...line('tables not followed (--max-tables)', skipped),
    ...line('hidden from the account (see cascade doctor)', withheld),
    ...line('secret or hidden columns', omitted),
  ];
  const saved = `Saved ${count(tables.length, 'table')}, ${count(rules, 'rule')} and ${count(records, 'record')} to ${file}.`;
  return [saved, ...(lacks.length > 0 ? ['A prediction that needs what is left out will report a gap:', ...lacks] : [])].map(printable);
}

export async function runSnapshot(tables: readonly string[], { instance = [], out, records, maxTables, json }: SnapshotFlags): Promise<void> {
  checkDestination(out, instance);
  const taken = await withRemoteProgress('Reading', async (options) => {
    const source = await openSources(instance, { remote: { ...options, ...BULK_READING, cache: false } });
    return takeSnapshot(source.reader(), tables, { records, tables: maxTables }).finally(() => source.close());
  });
  await save(out, taken.snapshot);
  const summary = summarize(out, taken);
  if (json) printJson(summary);
  else printLines(describe(summary));
}
