import { idOf } from '../../core/reader.js';
import { byFrequency } from '../formulas/values.js';
import type { Episode } from '../induction/episode.js';
import type { StoredRow } from '../induction/known-records.js';
import { TableShapes } from './shape.js';
import type { InductionContext } from './variables.js';

const ROWS_SAMPLED = 60;

/** What the episodes show of the tables, and of where users' names are kept. */
export function contextOf(episodes: readonly Episode[], partial = false): InductionContext {
  const tables = new Map<string, string>();
  const rows: StoredRow[] = [];
  const written = new Set<string>();
  const add = (table: string, id: string, row: StoredRow['row']) => {
    tables.set(id, table);
    rows.push({ table, row });
  };
  const sampled = new Map<string, number>();
  for (const { setting, observations } of episodes) {
    for (const table of setting.records.tables) {
      if ((sampled.get(table) ?? 0) >= ROWS_SAMPLED) continue;
      for (const row of setting.records.rowsOf(table).filter((one) => !tables.has(idOf(one)))) {
        sampled.set(table, (sampled.get(table) ?? 0) + 1);
        add(table, idOf(row), row);
      }
    }
    for (const { table, id, values } of setting.requests) add(table, id, values);
    for (const { op, table, id, facts } of observations) {
      add(table, id, Object.fromEntries([...facts].map(([field, { value }]) => [field, value])));
      written.add(table);
      for (const field of op === 'update' ? facts.keys() : []) written.add(`${table}.${field}`);
    }
  }
  const users = new Set(episodes.map(({ setting }) => setting.user).filter(Boolean));
  const holders = rows.flatMap(({ table, row }) =>
    Object.keys(row)
      .filter((field) => users.has(row[field]!) && !written.has(table) && !field.startsWith('sys_'))
      .map((field) => `${table}.${field}`),
  );
  const [table, field] = byFrequency(holders)[0]?.[0].split('.') ?? [];
  const last = episodes.at(-1)?.setting.records;
  return {
    shape: new TableShapes(rows, (id) => tables.get(id) ?? last?.get(id)?.table, written),
    partial,
    userField: table && field ? { table, field } : undefined,
  };
}
