// Security data filters narrow the queries of the Table API, GlideRecordSecure and flows. They are
// not applied here: a record that one would leave out is a gap.
import { isTrue } from '../../core/query/compare.js';
import { idOf, type Row } from '../../core/reader.js';
import type { Table } from '../../platform/table.js';
import { failedTerms } from '../transaction/conditions.js';
import type { Actor } from '../transaction/frame.js';
import type { RecordState } from '../transaction/record-state.js';
import type { Transaction } from '../transaction/transaction.js';
import { attributeHolds } from './attributes.js';
import { allOf, unknown, verdictOf, type Verdict } from './verdict.js';

export const DATA_FILTERS = 'sys_security_data_filter';

function test(tx: Transaction, row: Row, record: RecordState): Verdict {
  const { filter = '', mode, security_attribute: attribute, description } = row;
  const name = description || idOf(row);
  const table = record.table.name;
  const actor: Actor = {
    cause: { kind: 'data_filter', name, sys_id: idOf(row) },
    basis: 'executed',
    table,
    current: record,
    possibleWrites: {},
  };
  return verdictOf(tx, actor, () => {
    if (failedTerms(tx, record, filter, false) === undefined) return undefined;
    if (attribute && attributeHolds(tx, attribute) !== (mode === 'if')) return undefined;
    const message = `This security data filter may hide the ${table} record from ${tx.user.name}, and is not applied.`;
    return tx.stop('automation', message, name);
  });
}

/** @param queried A filter of the record's own class does not apply to a query of its parent. */
export function passesDataFilters(tx: Transaction, queried: Table, record: RecordState): Verdict {
  const { rows, hidden } = tx.link.run(tx.configuration.whole(DATA_FILTERS));
  if (hidden) {
    const message = `Security data filters may be missing: ${hidden}.`;
    const table = queried.name;
    return unknown(tx, { kind: 'hidden_acls', message, table, subject: DATA_FILTERS });
  }
  return allOf(
    rows
      .filter((row) => isTrue(row.active) && queried.lineage.includes(row.table_name ?? ''))
      .map((row) => () => tx.user.quietly(() => test(tx, row, record))),
  );
}
