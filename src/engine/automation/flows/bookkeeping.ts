// The rows in which runs are kept. They are no part of a difference, but a later write needs them.
import { getOrCreate } from '../../../core/collections.js';
import type { KeptRow } from '../../../core/prediction.js';
import type { Filter } from '../../../core/query/filter.js';
import { idOf, type ReadResult, type Row } from '../../../core/reader.js';
import { readOne, type Reading } from '../../../core/reading.js';
import { FlowLibrary } from '../../../platform/flows/library.js';
import { columnsOf } from '../../../platform/platform-tables.js';
import type { Configuration } from '../../configuration/configuration.js';
import { markNotRun } from '../../transaction/certainty/marking.js';
import { storeQuietly } from '../../transaction/store.js';
import type { Transaction } from '../../transaction/transaction.js';

const libraries = new WeakMap<Configuration, FlowLibrary>();

export const libraryOf = (configuration: Configuration): FlowLibrary =>
  getOrCreate(libraries, configuration, () => new FlowLibrary());

export const fromLibrary = <T>(tx: Transaction, ask: (library: FlowLibrary) => Reading<T>): T =>
  tx.link.run(ask(libraryOf(tx.configuration)));

const kept = new WeakMap<Transaction, Map<string, KeptRow>>();

export const keptBy = (tx: Transaction): KeptRow[] => [...(kept.get(tx)?.values() ?? [])];

export function keep(tx: Transaction, table: string, row: Row, before?: Row): void {
  storeQuietly(tx, table, row, before);
  getOrCreate(kept, tx, () => new Map()).set(idOf(row), { table, row });
}

export const runsRead = (table: string, filter: Filter, limit?: number): Reading<ReadResult> =>
  readOne({ table, filter, fields: columnsOf(table), limit });

/** Runs that the account may not see could do anything. */
export function readRuns(
  tx: Transaction,
  table: string,
  filter: Filter,
  limit?: number,
): readonly Row[] {
  const { rows, hiddenRows, hiddenColumns, reason } = tx.view.run(runsRead(table, filter, limit));
  const lacksColumn = hiddenColumns.some((column) => rows.some((row) => !(column in row)));
  if (hiddenRows || lacksColumn) {
    const message = `Flows or workflows may be waiting, or may have run: ${reason ?? `the account may not read all of ${table}`}.`;
    markNotRun(tx, { kind: 'hidden_rows', message, table, subject: table }, true);
  }
  return rows;
}
