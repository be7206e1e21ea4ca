// Field normalization is not run. Where it would act, that is a gap.
import type { Operation } from '../../../core/action.js';
import type { Row } from '../../../core/reader.js';
import { together, type Reading } from '../../../core/reading.js';
import type { Table } from '../../../platform/table.js';
import type { Configuration } from '../../configuration/configuration.js';
import type { Automation } from '../../transaction/automation.js';
import { ANY } from '../../transaction/certainty/uncertainty.js';
import type { RecordState } from '../../transaction/record-state.js';
import type { Transaction } from '../../transaction/transaction.js';
import { mayChange, reportGap } from './gap.js';

function* normalizationsOf(
  configuration: Configuration,
  { lineage }: Table,
): Reading<{ rows: Row[]; hidden: string | undefined }> {
  const found = yield* together([
    configuration.whole('fn_normalize_config'),
    configuration.whole('fn_transform_config'),
  ]);
  const applies = ({ table = '', mode = '' }: Row) =>
    lineage.includes(table) && !['off', 'test'].includes(mode.toLowerCase());
  return {
    rows: found.flatMap(({ rows }) => rows.filter(applies)),
    hidden: found.find(({ hidden }) => hidden)?.hidden,
  };
}

function reportNormalization(tx: Transaction, record: RecordState, op: Operation): void {
  if (op === 'delete' || !record.engines || !record.workflow || record.refusal) return;
  const table = record.table.name;
  const { rows, hidden } = tx.link.run(normalizationsOf(tx.configuration, record.table));
  if (hidden) {
    const message = `Field normalizations for ${table} may be missing: ${hidden}.`;
    const gap = { kind: 'hidden_configuration', message, subject: 'fn_normalize_config' };
    reportGap(tx, record, gap, { fields: [ANY], beforeWrite: true });
  }
  for (const { field = '', name } of rows.filter((row) => mayChange(tx, record, row.field ?? ''))) {
    const subject = name || `${table}.${field}`;
    const message = `The field normalization "${subject}" may replace ${field}, and is not predicted.`;
    reportGap(
      tx,
      record,
      { kind: 'automation', message, subject },
      { fields: [field], beforeWrite: true },
    );
  }
}

export const FIELD_NORMALIZATION: Automation = {
  name: 'field normalization',
  possibleActors(tx, { table }, op) {
    if (op === 'delete') return [];
    const { rows, hidden } = tx.link.run(normalizationsOf(tx.configuration, table));
    return [
      { fields: hidden ? [ANY] : [], beforeWrite: true },
      ...rows.map(({ field = '' }) => ({
        fields: [field],
        beforeWrite: true,
        needsChangeOf: [field],
      })),
    ];
  },
  steps: { earlyBefore: reportNormalization },
};
