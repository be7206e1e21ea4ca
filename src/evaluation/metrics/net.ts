import { groupBy } from '../../core/collections.js';
import type { Difference } from '../../core/prediction.js';
import { cellOf } from './records.js';

const JOURNAL_MARK = 'JOURNAL FIELD ADDITION';

/** Folds audit rows, oldest first, to one for each record and field. Journal entries stay apart, and a value that came back is no change. */
export function netOf<T extends Difference>(rows: readonly T[]): T[] {
  return [...groupBy(rows, cellOf).values()].flatMap((writes) => {
    const [first, last] = [writes[0]!, writes.at(-1)!];
    if (writes.length === 1 || first.old === JOURNAL_MARK || first.sys_id === '') return writes;
    return first.old === last.new && first.op !== 'delete' ? [] : [{ ...last, op: first.op, old: first.old }];
  });
}
