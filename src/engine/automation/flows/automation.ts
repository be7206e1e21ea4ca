import type { Operation } from '../../../core/action.js';
import { operationsOf } from '../../../platform/flows/listing.js';
import type { TableConfiguration } from '../../configuration/configuration.js';
import type { Automation } from '../../transaction/automation.js';
import type { PossibleWrites } from '../../transaction/frame.js';
import type { RecordState } from '../../transaction/record-state.js';
import type { Transaction } from '../../transaction/transaction.js';
import { answerIn, APPROVALS } from '../approvals/ask.js';
import { contextsOf, readListenersAhead } from './contexts.js';
import { wakeFlows } from './resume.js';
import { possibleWritesOfTrigger, startFlows, triggersOf } from './triggers.js';
import { recordValue } from './values.js';

/** An instance without flows is spared every further read. */
const hasFlows = (tx: Transaction): boolean => tx.configuration.hasAny('sys_flow_record_trigger');

function afterWrite(tx: Transaction, record: RecordState, op: Operation): void {
  const answer = op === 'insert' ? undefined : answerIn(tx, record);
  // A script may start a subflow that asks for approval, where no trigger is active.
  if (answer && (hasFlows(tx) || answer.isForColumn)) {
    wakeFlows(tx, { record: answer.subject, answer }, record);
  }
  if (!hasFlows(tx)) return;
  if (op !== 'insert') wakeFlows(tx, { record: recordValue(record.table.name, record.id) }, record);
  startFlows(tx, record, op);
}

function possibleActors(
  tx: Transaction,
  configured: TableConfiguration,
  op: Operation,
): PossibleWrites[] {
  if (!hasFlows(tx)) return [];
  const { lineage } = configured.table;
  const started = triggersOf(configured)
    .filter((trigger) => operationsOf(trigger).includes(op))
    .map((trigger) => possibleWritesOfTrigger(tx, trigger));
  const isApproval = lineage.includes(APPROVALS);
  if (op === 'insert' || !contextsOf(tx).mayAwait(isApproval ? undefined : lineage)) return started;
  return [
    ...started,
    { opaque: true, late: true, needsChangeOf: isApproval ? ['state'] : undefined },
  ];
}

export const FLOWS: Automation = {
  name: 'flows',
  possibleActors,
  readAhead: (tx) => (hasFlows(tx) ? readListenersAhead() : undefined),
  steps: { afterEngines: afterWrite },
};
