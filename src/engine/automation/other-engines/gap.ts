// What the engines that are not run have in common.
import { fieldOf } from '../../../platform/table.js';
import { hasChanged } from '../../transaction/fields.js';
import type { Actor, PossibleWrites } from '../../transaction/frame.js';
import type { RecordState } from '../../transaction/record-state.js';
import type { Transaction } from '../../transaction/transaction.js';

export function reportGap(
  tx: Transaction,
  record: RecordState,
  gap: { kind: string; message: string; subject: string },
  possibleWrites: PossibleWrites,
): void {
  const table = record.table.name;
  const actor: Actor = {
    cause: { kind: gap.kind, name: gap.subject },
    basis: 'executed',
    table,
    current: record,
    possibleWrites,
  };
  tx.act(actor, (frame) => {
    frame.stop = { ...gap, table };
  });
}

export function mayChange(tx: Transaction, record: RecordState, name: string): boolean {
  const field = fieldOf(record.table, name);
  const changes = field && tx.probe(() => hasChanged(tx, { record, field }));
  return Boolean(changes?.result || changes?.reason);
}
