import type { Action } from '../../core/action.js';
import { InputError } from '../../core/errors.js';
import { isSysId } from '../../core/ids.js';
import { is, where } from '../../core/query/filter.js';
import { classOf, idOf, type Row } from '../../core/reader.js';
import { together, type Reading } from '../../core/reading.js';
import { fieldOf, isJournal, isReference, type Field, type Table } from '../../platform/table.js';
import { splitVariables } from '../../platform/variables.js';
import { admit, readForChecks } from '../access/admit.js';
import type { ScriptJob, Selection } from '../execution.js';
import { createReferenced } from '../values/dynamic-creation.js';
import { runJobs } from './async-work.js';
import { markNotRun } from './certainty/marking.js';
import { markPossibleWrite } from './certainty/unfinished.js';
import { assign } from './fields.js';
import { Stopped, type Actor } from './frame.js';
import { RecordState } from './record-state.js';
import type { Transaction } from './transaction.js';
import { sameValue } from './values.js';
import { reportRefusal, writeRecord } from './write.js';

/**
 * The stored value that a label or a display value stands for. Anything else is stored as it was
 * typed.
 */
function resolveLabel(tx: Transaction, table: Table, field: Field, text: string): string {
  if (text === '') return text;
  if (isReference(field)) {
    if (isSysId(text) || field.referenceKey) return text;
    const target = tx.table(field.reference);
    const { rows } = tx.view.select(target, {
      filter: where([is('sys_id', text), is(target.displayField, text)]),
      limit: 2,
    });
    tx.taint(tx.uncertainty.ofQuery(target, [target.displayField]));
    return rows.length === 0 || rows.some((row) => idOf(row) === text) ? text : idOf(rows[0]!);
  }
  const choices = tx.link.run(tx.configuration.schema.choices(table, field));
  if (choices.length === 0 || choices.some(({ value }) => value === text)) return text;
  const labelled = choices.find(({ label }) => label.toLowerCase() === text.toLowerCase());

  return labelled?.value ?? text;
}

/** All that any write to the table reads before its first rule. */
function* readAhead({ configuration }: Transaction, { table }: Action): Reading<void> {
  if (configuration.known(table)) return;
  const shared = ['fn_normalize_config', 'fn_transform_config', 'sys_state_model'] as const;
  yield* together([
    configuration.ofTable(table),
    ...shared.map((name) => configuration.whole(name)),
  ]);
}

/** Even a read of rows in memory crosses threads, so those of nearly every write go together. */
function openingReads(tx: Transaction, { op, table, sys_id: id = '' }: Action): Reading<unknown>[] {
  if (op === 'insert') return [tx.user.readAhead()];
  const configured = tx.configurationOf(table);
  return [
    tx.user.readAhead(),
    tx.view.readAhead(configured.table, { filter: where(is('sys_id', id)) }),
    ...(op === 'update' ? tx.automation : []).flatMap(
      (kind) => kind.readAhead?.(tx, configured, id) ?? [],
    ),
  ];
}

/** Where the dictionary says so, a name that stands for no record makes one. */
export function resolveOrCreate(tx: Transaction, table: Table, field: Field, text: string): string {
  const value = resolveLabel(tx, table, field, text);
  if (field.creationScript === undefined || !isReference(field) || field.referenceKey) return value;
  if (value === '' || isSysId(value) || tx.row(tx.table(field.reference), value)) return value;
  return createReferenced(tx, table.name, field, value);
}

function createNamedRecords(tx: Transaction, record: RecordState): void {
  for (const [name, { value }] of record.pending) {
    const field = fieldOf(record.table, name);
    if (field?.creationScript === undefined) continue;
    assign(tx, record, field, resolveOrCreate(tx, record.table, field, value));
  }
}

function openRecord(tx: Transaction, { op, table: name, sys_id: id }: Action): RecordState {
  const { table } = tx.configurationOf(name);
  if (op === 'insert') {
    return Object.assign(new RecordState(table), { base: id ? { sys_id: id } : {} });
  }
  const row = tx.row(table, id ?? '');
  if (!row) {
    throw new InputError('UNKNOWN_RECORD', `There is no ${name} record with the sys_id ${id}.`);
  }
  const real = tx.configurationOf(classOf(name, row)).table;
  return new RecordState(real, real === table ? row : tx.row(real, idOf(row)));
}

function warnOfAlteredInput(tx: Transaction, { table, base }: RecordState, values: Row): void {
  const stored = tx.view.byId(table, idOf(base)).rows[0];
  for (const [name, sent] of Object.entries(values)) {
    const field = fieldOf(table, name);
    const kept = stored?.[name] ?? '';
    if (
      !stored ||
      name === 'sys_class_name' ||
      (field && (isJournal(field) || sameValue(field, sent, kept)))
    ) {
      continue;
    }
    const by = tx.ledger.lastAssignment(idOf(base), name)?.cause.at(-1);
    const message = field
      ? `${name} was sent as "${sent}" and is stored as "${kept}".`
      : `${table.name} has no field ${name}, so it is discarded.`;
    tx.report.warnings.add({
      kind: 'input_changed',
      message,
      rule: by?.kind === 'action' ? undefined : by?.name,
      table: table.name,
      subject: name,
    });
  }
}

function isUnlisted(tx: Transaction, table: Table, field: Field, value: string): boolean {
  const choices =
    field.hasChoices && value !== ''
      ? tx.link.run(tx.configuration.schema.choices(table, field))
      : [];
  return choices.length > 0 && choices.every((choice) => choice.value !== value);
}

function assignInput(tx: Transaction, record: RecordState, field: Field, text: string): void {
  const value = resolveLabel(tx, record.table, field, text);
  const isChoice = field.hasChoices && !field.suggests && !field.reference;
  const clearsChoice = isChoice && value === '' && record.value(field) !== '';
  assign(tx, record, field, value);
  const assignment = record.pending.get(field.name);
  const gap = tx.job.unresolved?.find(({ subject }) => subject === field.name);
  if (assignment && gap) assignment.uncertain = { text: gap.message };

  if (assignment && clearsChoice) assignment.uncertain ??= tx.reasonFor('empty_choice');
  if (assignment && isUnlisted(tx, record.table, field, value)) {
    assignment.uncertain ??= tx.reasonFor('unlisted_choice');
  }
}

export interface Ending {
  record?: RecordState;
  committed: boolean;
  selection?: Selection;
}

/** Runs a background script, and then the async work. */
export function performScript(
  tx: Transaction,
  { name, source, scope, condition }: ScriptJob['script'],
): Ending {
  const actor: Actor = {
    cause: { kind: 'script', name },
    basis: 'executed',
    table: '',
    scope,
    possibleWrites: { scripts: [condition ?? '', source] },
  };
  tx.act(actor, () => {
    if (!condition || tx.scripts.evaluate(condition).truthy) return tx.scripts.runMain(source);
    tx.report.messages.add(tx.notice('skipped', 'Its condition is false, so it does not run.'));
  });
  runJobs(tx);
  return { committed: true };
}

/** Performs the action as the Table API would, and then the async work. Returns its record. */
export function performAction(tx: Transaction, action: Action): Ending {
  const { op } = action;
  const { fields: values, variables } = splitVariables(action.values ?? {});
  tx.view.run(
    together(
      tx.configuration.remote
        ? [readAhead(tx, action), readForChecks(tx, action)]
        : openingReads(tx, action),
    ),
  );
  const record = openRecord(tx, action);
  tx.root = record;

  for (const [name, text] of op === 'delete' ? [] : Object.entries(values)) {
    const field = fieldOf(record.table, name);
    if (field) assignInput(tx, record, field, text);
  }
  const { refusal, ignored } = admit(tx, record, action);
  if (!refusal) createNamedRecords(tx, record);
  const { uncertain, decidedBy } = tx.frame;
  if (uncertain) {
    tx.report.outcomeCertain = false;
    markPossibleWrite(tx, record, op, uncertain);
  }
  if (decidedBy?.gap) {
    tx.report.gaps.add({ kind: decidedBy.gap, message: decidedBy.text, table: record.table.name });
  }
  if (refusal) return { record, committed: reportRefusal(tx, record, op, refusal) };
  let committed = true;
  try {
    tx.catalogVariables.give(record, variables);
    committed = writeRecord(tx, record, op);
  } catch (error) {
    if (!(error instanceof Stopped)) throw error;
    if (tx.frame.stop) markNotRun(tx, tx.frame.stop, false);
    tx.report.outcomeCertain = false;
  }
  runJobs(tx);
  const taken = Object.entries(values).filter(([name]) => !ignored.includes(name));
  if (committed && op !== 'delete') warnOfAlteredInput(tx, record, Object.fromEntries(taken));
  return { record, committed };
}
