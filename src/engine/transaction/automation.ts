import type { Operation } from '../../core/action.js';
import { getOrCreate } from '../../core/collections.js';
import type { Reading } from '../../core/reading.js';
import { type TableConfiguration, type AutomationTable } from '../configuration/configuration.js';
import type { PossibleWrites } from './frame.js';
import type { RecordState } from './record-state.js';
import type { Turn } from './ties.js';
import type { Transaction } from './transaction.js';

/** The places in a write where automation runs, in their order. */
export type WriteStep =
  | 'earlyBefore'
  | 'beforeEngines'
  | 'lateBefore'
  /** A delete that nothing has refused yet. */
  | 'checkDelete'
  /** Just before the row is removed. */
  | 'beforeDelete'
  | 'earlyAfter'
  | 'afterEngines'
  | 'lateAfter'
  | 'async';

/** One kind of automation. `automation/all.ts` lists them. */
export interface Automation {
  /** In the plural, as a gap would say it: "data lookups". */
  name: string;
  /** With no row of this table for the record's class, it is left out. */
  table?: AutomationTable;
  steps: Partial<Record<WriteStep, (tx: Transaction, record: RecordState, op: Operation) => void>>;
  /** All that it could do on such a write. Certainty rests on this, so when in doubt, say more. */
  possibleActors(tx: Transaction, configured: TableConfiguration, op: Operation): PossibleWrites[];
  /** What it is sure to read when this record is updated. It only saves round trips. */
  readAhead?: (
    tx: Transaction,
    configured: TableConfiguration,
    id: string,
  ) => Reading<unknown> | undefined;
  /** May add to a query's conditions. */
  query?: {
    appliesTo(configured: TableConfiguration): boolean;
    run(tx: Transaction, record: RecordState): void;
  };
}

const kindsByStep = new WeakMap<TableConfiguration, Map<WriteStep, Automation[]>>();

/** Gives each kind of automation its turn at one step of a write. */
export function runStep(
  tx: Transaction,
  step: WriteStep,
  record: RecordState,
  op: Operation,
): void {
  const configured = tx.configurationOf(record.table.name);
  const kinds = getOrCreate(
    getOrCreate(kindsByStep, configured, () => new Map<WriteStep, Automation[]>()),
    step,
    () =>
      tx.automation.filter(
        ({ table, steps }) => steps[step] && (!table || configured.rows(table).length > 0),
      ),
  );
  const turns = kinds.map(({ name, table, steps }): Turn => ({
    key: table ?? name,
    name,
    take: () => steps[step]?.(tx, record, op),
  }));
  // The platform promises no order among the engines that run before a write.
  if (step === 'beforeEngines') tx.ties.run(turns);
  else for (const turn of turns) turn.take();
}
