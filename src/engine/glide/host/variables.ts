import { is, where } from '../../../core/query/filter.js';
import { readOne } from '../../../core/reading.js';
import type { Transaction } from '../../transaction/transaction.js';

/** `record.variables`, as a record whose fields are the variables. */
export function variablesOf(tx: Transaction, handle: number): [handle: number, table: string] {
  const made = tx.scripts.handleOf(tx.catalogVariables.of(tx.scripts.record(handle)));
  // The guest remembers the kinds of fields by table, and no two sets of variables need agree.
  return [made, `variables ${made}`];
}

/** A script asked for a name that is none of a record's variables. It may be a multi-row set's. */
export function missingVariable(tx: Transaction, name: string): void {
  const filter = where(is('internal_name', String(name)), is('type', 'one_to_many'));
  const { rows, hiddenRows } = tx.view.run(
    readOne({ table: 'item_option_new_set', filter, fields: ['sys_id'], limit: 1 }),
  );
  if (rows.length === 0 && !hiddenRows) return;
  const message = `It reads ${name}, which ${rows.length > 0 ? 'is' : 'may be'} a multi-row variable set. We lack those.`;
  tx.stop('unsupported_api', message, 'variables');
}
