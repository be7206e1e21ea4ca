import { groupBy } from '../core/collections.js';
import { stableId } from '../core/ids.js';
import type { Difference } from '../core/prediction.js';
import { classOf, type Row } from '../core/reader.js';
import { readRow, runOn } from '../core/reading.js';
import { Schema } from '../platform/schema.js';
import { fieldOf, isJournal } from '../platform/table.js';
import type { WritableReader } from './layer.js';

export interface Stamp {
  now: string;
  user: string;
}

/** The bookkeeping columns of a row after a write; `before` is undefined for an insert. */
export function stamps(before: Row | undefined, { now, user }: Stamp): Row {
  const updated = { sys_updated_on: now, sys_updated_by: user };
  if (!before) return { ...updated, sys_created_on: now, sys_created_by: user, sys_mod_count: '0' };
  return { ...updated, sys_mod_count: String((Number(before.sys_mod_count) || 0) + 1) };
}

/**
 * Carries a prediction, or the truth, into a local state: the one way that a rollout moves on, for
 * every predictor. An update of a row that is not there is skipped, since a wrong prediction may
 * name one.
 */
export async function applyChanges(
  state: WritableReader,
  changes: readonly Difference[],
  stamp: Stamp,
  schema = new Schema(),
): Promise<void> {
  for (const entries of groupBy(changes, (change) => `${change.table} ${change.sys_id}`).values()) {
    const { table: name, sys_id: id } = entries[0];
    const inserted = entries.some(({ op }) => op === 'insert');
    const before = inserted ? undefined : await runOn(state, readRow(name, id));
    if (!inserted && !before) continue;
    const table = await runOn(state, schema.table(before ? classOf(name, before) : name));
    if (entries.some(({ op }) => op === 'delete')) {
      state.remove(table.name, id);
      continue;
    }
    const row: Record<string, string> = { ...before, ...stamps(before, stamp), sys_id: id };
    if (table.lineage.length > 1) row.sys_class_name = table.name;
    for (const [index, { field: element, new: value }] of entries.entries()) {
      const field = fieldOf(table, element);
      if (field && isJournal(field)) {
        const entry = {
          sys_id: stableId(id, row.sys_mod_count!, index),
          name: table.name,
          element,
          element_id: id,
          value,
        };
        state.put('sys_journal_field', { ...stamps(undefined, stamp), ...entry });
      } else if (element) row[element] = value;
    }
    state.put(table.name, row);
  }
}
