// The escalation engine, which task SLAs replaced, is not run. Where it is switched on, that is a gap.
import type { Operation } from '../../../core/action.js';
import { isTrue } from '../../../core/query/compare.js';
import type { Table } from '../../../platform/table.js';
import type { Automation } from '../../transaction/automation.js';
import { property } from '../../transaction/properties.js';
import type { Transaction } from '../../transaction/transaction.js';
import { reportGap } from './gap.js';

const SWITCH = 'com.snc.sla.run_old_sla_engine';
const WRITES = { fields: ['escalation', 'made_sla', 'sla_due'], beforeWrite: true };

const mayEscalate = (tx: Transaction, { lineage, fields }: Table, op: Operation): boolean =>
  op !== 'delete' &&
  lineage.includes('task') &&
  fields.has('sla_due') &&
  isTrue(property(tx, SWITCH, true));

export const ESCALATION: Automation = {
  name: 'escalation',
  possibleActors: (tx, { table }, op) => (mayEscalate(tx, table, op) ? [WRITES] : []),
  steps: {
    earlyBefore(tx, record, op) {
      if (!record.engines || record.refusal || !mayEscalate(tx, record.table, op)) return;
      const message = `${SWITCH} is true, so the old SLA engine may set ${WRITES.fields.join(', ')}. It is not predicted.`;
      reportGap(tx, record, { kind: 'automation', message, subject: 'escalation' }, WRITES);
    },
  },
};
