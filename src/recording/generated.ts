import type { Action } from '../core/action.js';
import type { Difference } from '../core/prediction.js';
import { formatTime } from '../core/time.js';
import type { Schema } from '../instance/schema.js';
import { valueTypeOf, type Field } from '../instance/table.js';
import type { Baseline } from './baseline.js';

const TIME = /\d{4}-\d\d-\d\d \d\d:\d\d:\d\d/g;

const isNumbered = (field: Field | undefined): boolean => field?.name === 'number' || /getNextObjNumber/.test(field?.defaultValue ?? '');

/**
 * Marks the values that nobody could have known beforehand: new ids and numbers, and times. It goes by the values alone, so
 * that the truth owes nothing to a predictor. The schema must already know the changes' tables.
 */
export function markGenerated(changes: readonly Difference[], action: Action, baseline: Baseline, schema: Schema, endedAt: number): Difference[] {
  const fieldOf = ({ table, field }: Difference) => schema.knownTable(table)?.fields.get(field);
  const sent = new Set([action.sys_id, ...Object.values(action.values ?? {})]);
  const inserts = changes.filter(({ op }) => op === 'insert');
  const fresh = [...new Set([...inserts.map(({ sys_id: id }) => id), ...inserts.filter((change) => isNumbered(fieldOf(change))).map((change) => change.new)])]
    .filter((value) => !sent.has(value));
  const stored = new Set([...baseline.records.values()].flatMap(({ row }) => Object.values(row)));
  const isInWindow = (time: string) => time >= baseline.since && time <= formatTime(endedAt);

  function isGenerated(change: Difference): boolean {
    const [value, field] = [change.new, fieldOf(change)];
    if (value === '' || sent.has(value)) return false;
    if (fresh.some((part) => value.includes(part)) || value.match(TIME)?.some(isInWindow)) return true;
    // A due date or a duration may be counted from the clock. One that was on some record before is taken to be a copy.
    return field !== undefined && valueTypeOf(field) === 'time' && value.length > 10 && !stored.has(value) && value !== field.defaultValue;
  }
  return changes.map((change) => ({ ...change, generated: isGenerated(change) }));
}
