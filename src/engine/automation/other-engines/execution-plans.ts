// Execution plans are not run. Where one would act, that is a gap.
import type { Operation } from '../../../core/action.js';
import { isTrue } from '../../../core/query/compare.js';
import type { Row } from '../../../core/reader.js';
import type { Table } from '../../../platform/table.js';
import type { Automation } from '../../transaction/automation.js';
import { mayHold } from '../../transaction/conditions.js';
import { readPath } from '../../transaction/fields.js';
import type { RecordState } from '../../transaction/record-state.js';
import type { Transaction } from '../../transaction/transaction.js';
import { mayChange, reportGap } from './gap.js';

const PLAN = 'delivery_plan';
const PLANS = 'sc_cat_item_delivery_plan';

const hasPlans = ({ lineage, fields }: Table): boolean =>
  lineage.includes('task') && fields.has(PLAN);

/** A catalog item's flow or workflow takes the place of its plan. */
function planOfItem(tx: Transaction, record: RecordState): string {
  const items = record.table.fields.get('cat_item')?.reference;
  if (!items || !record.table.lineage.includes('sc_req_item')) return '';
  const { lacking, fields } = tx.table(items);
  if (lacking.length > 0 || !fields.has(PLAN)) return '';
  const ofItem = (name: string) => readPath(tx, record, `cat_item.${name}`);
  return ofItem('flow_designer_flow') || ofItem('workflow') ? '' : ofItem(PLAN);
}

/** The plans that a task may get by their conditions. When `hidden` is set there may be more. */
function plansByCondition(
  tx: Transaction,
  table: Table,
): { rows: readonly Row[]; hidden?: string } {
  if (!hasPlans(table) || table.lineage.includes('sc_req_item')) return { rows: [] };
  const { rows, hidden } = tx.link.run(tx.configuration.whole(PLANS));
  const applies = (row: Row) =>
    isTrue(row.active) && table.lineage.includes(row.parent_table ?? '');
  return { rows: rows.filter(applies), hidden };
}

function mayGetPlan(tx: Transaction, record: RecordState): boolean {
  const { rows, hidden } = plansByCondition(tx, record.table);
  if (rows.length === 0 && !hidden) return false;
  const { result: own, reason } = tx.probe(() => readPath(tx, record, PLAN));
  if (own && !reason) return false;
  if (hidden) {
    const message = `Execution plans for ${record.table.name} may be missing: ${hidden}.`;
    reportGap(
      tx,
      record,
      { kind: 'hidden_configuration', message, subject: PLANS },
      { opaque: true },
    );
  }
  return rows.some((row) => mayHold(tx, record, row, 'automation'));
}

function reportPlan(tx: Transaction, record: RecordState, op: Operation): void {
  if (op === 'delete') return;
  const { result: plan } = tx.probe(() => {
    const own =
      hasPlans(record.table) && mayChange(tx, record, PLAN) ? readPath(tx, record, PLAN) : '';
    return own || (op === 'insert' ? planOfItem(tx, record) : '');
  });
  if (!plan && !mayGetPlan(tx, record)) return;
  const message = `An execution plan may create tasks for this ${record.table.name} record, and is not predicted.`;
  reportGap(
    tx,
    record,
    { kind: 'automation', message, subject: 'execution plan' },
    { opaque: true },
  );
}

export const EXECUTION_PLANS: Automation = {
  name: 'execution plans',
  possibleActors(tx, { table }, op) {
    if (op === 'delete') return [];
    const { rows, hidden } = plansByCondition(tx, table);
    if (rows.length > 0 || hidden) return [{ opaque: true }];
    const mayStart = op === 'insert' ? table.lineage.includes('sc_req_item') : hasPlans(table);
    return mayStart ? [{ opaque: true, needsChangeOf: [PLAN] }] : [];
  },
  steps: { afterEngines: reportPlan },
};
