import type { Operation } from '../../../core/action.js';
import type { Term } from '../../../core/query/filter.js';
import { formatTerm } from '../../../core/query/format.js';
import { parseTerm, splitPieces } from '../../../core/query/parse.js';
import { classOf, idOf } from '../../../core/reader.js';
import { fieldOf } from '../../../platform/table.js';
import type { Script } from '../../../scripts/compile.js';
import { usesResultOfSave } from '../../../scripts/effects/effects.js';
import { mayCrossScope, openedIn } from '../../access/cross-scope.js';
import { markWriteUncertain } from '../../transaction/certainty/marking.js';
import { uncertaintyOf } from '../../transaction/certainty/values.js';
import { evaluateValue, failedTerms } from '../../transaction/conditions.js';
import { applyDefaults, nextNumber } from '../../transaction/dictionary.js';
import { assign, hasChanged } from '../../transaction/fields.js';
import { RecordState, newSearch } from '../../transaction/record-state.js';
import { refuse } from '../../transaction/refusal.js';
import { findRows } from '../../transaction/search.js';
import type { Transaction } from '../../transaction/transaction.js';
import { deleteRecord, insertRecord, updateRecord } from '../../transaction/write.js';
import { wasNulled } from './fields.js';
import { addValue, applyIncrements, takeIncrements } from './increments.js';

/** A record object for each row that a bulk operation's query finds, with the same switches. */
function eachMatch(
  tx: Transaction,
  template: RecordState,
  limit: number | undefined,
  act: (record: RecordState) => void,
): void {
  const { table, workflow, engines, systemFields, forced, secure } = template;
  const rows = findRows(tx, template, { start: 0, limit });
  if (template.firstRow) {
    template.firstRow.read.add('sys_id');
    template.firstRow.wentOn = limit === undefined || rows.length < limit;
  }
  for (const row of rows) {
    const hasRules = workflow && tx.configurationOf(classOf(table.name, row)).rules.length > 0;
    const runsRules = hasRules ? tx.assumes('bulk_runs_rules') : workflow;
    // An earlier row's rules may have changed or deleted this one.
    const [latest] = tx.view.byId(table, idOf(row)).rows;
    if (!latest) continue;
    tx.used(table, latest);
    const switches = { workflow: runsRules, engines, systemFields, forced, secure };
    act(Object.assign(new RecordState(table, latest), switches));
  }
}

const readsStamps = ({ source }: Script): boolean => /sys_(updated_|mod_count)/.test(source);

const hasDeleteRules = (tx: Transaction, table: string): boolean =>
  tx
    .configurationOf(table)
    .rules.some((rule) => rule.table === table && rule.triggers.includes('delete'));

/** Built-in tables that come with a plugin, which an instance need not have. */
const OF_A_PLUGIN = /^(sn|customer)_/;

function readyToSave(tx: Transaction, handle: number): RecordState {
  const record = tx.scripts.record(handle);
  applyIncrements(tx, record, takeIncrements(record));
  return record;
}

/** A script that looks at the result of a save depends on whether that was refused. */
function saving<T>(tx: Transaction, record: RecordState, save: () => T): T {
  const result = save();
  if (record.uncertainOutcome && tx.scripts.some(usesResultOfSave)) {
    tx.taint(record.uncertainOutcome);
  }
  return result;
}

function dropDotWalks(tx: Transaction, { table, search }: RecordState): void {
  const walks = ({ field }: Term) => field.includes('.');
  const walking = search.branches.flat(2).find(walks);
  if (!walking) return;
  tx.assume('delete_multiple_dot_walk');
  tx.report.warnings.add(
    tx.notice(
      'dropped_term',
      `deleteMultiple on ${table.name} cannot dot-walk, so the term ${formatTerm(walking)} is dropped.`,
      walking.field,
    ),
  );
  search.branches = search.branches.map((branch) => branch.filter((group) => !group.some(walks)));
}

export const RECORD_CALLS = {
  addValue,

  /**
   * Reads the table's rules with its dictionary, in one round trip, since a query or a write is
   * sure to follow.
   */
  open(tx: Transaction, name: string, scope: string): number {
    const table = /^\w+$/.test(name) ? tx.configurationOf(name).table : tx.table('');
    const record = new RecordState(table);
    openedIn.set(record, scope);
    return tx.scripts.handleOf(record);
  },

  describeTable(tx: Transaction, name: string) {
    const table = tx.table(name);
    const { label, lineage, displayField, attributes, audited } = table;
    tx.reportLacking(table);
    return {
      label,
      lineage,
      displayField,
      attributes,
      audited,
      exists: !table.undescribed,
      known: table.lacking.length === 0,
      fields: [...table.fields.values()]
        // Only a table of a hierarchy has a class.
        .filter((field) => field.declared || field.name !== 'sys_class_name' || lineage.length > 1)
        .map((field) => field.name),
    };
  },

  /** Whether the sources themselves define a table. */
  defines: (tx: Transaction, name: string): boolean => tx.table(name).lacking.length === 0,

  fieldsOf: (tx: Transaction, handle: number): string[] => [
    ...tx.scripts.record(handle).table.fields.keys(),
  ],

  /** Whether the dictionary itself lists a column. */
  declares: (tx: Transaction, table: string, field: string): boolean =>
    tx.table(table).fields.has(field),

  descendants(tx: Transaction, name: string): string[] {
    tx.taint(tx.reportLacking(tx.table(name)));
    return tx.link
      .run(tx.configuration.schema.descendants(name))
      .filter(
        (child) =>
          child === name || !OF_A_PLUGIN.test(child) || !tx.table(child).lacking.includes(child),
      );
  },

  tableOf: (tx: Transaction, handle: number): string => tx.scripts.record(handle).table.name,

  classOf(tx: Transaction, handle: number): string {
    const { table, base } = tx.scripts.record(handle);
    return classOf(table.name, base);
  },

  isStored: (tx: Transaction, handle: number): boolean => tx.scripts.record(handle).stored,

  isNew(tx: Transaction, handle: number): boolean {
    const { hasDefaults, stored } = tx.scripts.record(handle);
    return hasDefaults && !stored;
  },

  operationOf(tx: Transaction, handle: number): Operation | null {
    const { writing, finished } = tx.scripts.record(handle);
    return writing?.op ?? finished ?? null;
  },

  runsRules: (tx: Transaction, handle: number): boolean => tx.scripts.record(handle).workflow,

  /** `prepared` also gives it a sys_id and its defaults. */
  blank(tx: Transaction, handle: number, prepared: boolean): void {
    const state = tx.scripts.record(handle);
    state.load(undefined);
    takeIncrements(state);
    Object.assign(state, { search: newSearch(), rows: [], position: -1 });
    if (!prepared) return;
    state.base = { sys_id: tx.clock.id(state.table.name) };
    applyDefaults(tx, state);
  },

  chooseId(tx: Transaction, handle: number, given: string | null): string {
    const state = tx.scripts.record(handle);
    if (!state.stored) {
      state.base = { ...state.base, sys_id: given ?? tx.clock.id(state.table.name) };
    }
    return state.id;
  },

  switch(
    tx: Transaction,
    handle: number,
    name: 'workflow' | 'engines' | 'systemFields' | 'forced',
    on: boolean,
  ): void {
    const state = tx.scripts.record(handle);
    if (name !== 'workflow' && name !== 'engines' && name !== 'systemFields' && name !== 'forced') {
      return;
    }
    state[name] = on === true;
    if (state.writing && !state.workflow && name === 'workflow') tx.ties.wrote(`${state.id}/~`);
  },

  abort(tx: Transaction, handle: number, on: boolean): void {
    const state = tx.scripts.record(handle);
    tx.ties.read(`${state.id}/!`);
    if (on) return refuse(tx, state);
    if (tx.uncertain && state.refusal) markWriteUncertain(tx, state, tx.uncertain);
    if (state.refusal) tx.ties.wrote(`${state.id}/!`);
    state.refusal = undefined;
  },

  isAborted(tx: Transaction, handle: number): boolean {
    const state = tx.scripts.record(handle);
    tx.ties.read(`${state.id}/!`);
    tx.taint(state.uncertainOutcome);
    return state.refusal !== undefined;
  },

  changedFields(tx: Transaction, handle: number): string[] {
    const state = tx.scripts.record(handle);
    const names = new Set([
      ...state.table.fields.keys(),
      ...Object.keys(state.base),
      ...state.pending.keys(),
    ]);
    return [...names].filter((name) => {
      const field = fieldOf(state.table, name);
      if (!field) return false;
      // Reading one of these is a gap, and neither changes unless it is set.
      const isUnknown =
        field.formula || (state.stored && tx.view.whyHidden(state.table, state.base, name));
      if (isUnknown && !state.pending.has(name) && !uncertaintyOf(tx, state, field)) return false;
      return (
        field.declared &&
        !/^sys_(id|created|updated|mod_count)/.test(name) &&
        hasChanged(tx, { record: state, field })
      );
    });
  },

  lastError(tx: Transaction, handle: number): string | null {
    const { table, id, lastRefusal, uncertainOutcome } = tx.scripts.record(handle);
    tx.taint(uncertainOutcome);
    if (lastRefusal?.kind !== 'rule') return lastRefusal?.message ?? null;
    const { name } = lastRefusal;
    return `Operation against file '${table.name}' was aborted by Business Rule '${name}^${id}'. Business Rule Stack:${name}`;
  },

  insert(tx: Transaction, handle: number): string | null {
    if (!mayCrossScope(tx, tx.scripts.record(handle), 'insert')) return null;
    const record = readyToSave(tx, handle);
    return saving(tx, record, () => insertRecord(tx, record)) ?? null;
  },

  update(tx: Transaction, handle: number, reason: string | null): string | null {
    const given = tx.scripts.record(handle);
    if (!mayCrossScope(tx, given, given.stored ? 'update' : 'insert')) return null;
    const record = readyToSave(tx, handle);
    return saving(tx, record, () => updateRecord(tx, record, reason ?? undefined)) ?? null;
  },

  /**
   * Saves what was assigned through dot-walks, making the referenced records that do not exist yet.
   */
  saveReferences(tx: Transaction, handle: number): void {
    const state = tx.scripts.record(handle);
    for (const [name, target] of state.walked ?? []) {
      const isNew = !target.stored;
      const id = target.pending.size > 0 ? updateRecord(tx, target) : undefined;
      if (id && isNew) assign(tx, state, fieldOf(state.table, name)!, id);
    }
  },

  delete(tx: Transaction, handle: number): boolean {
    const record = tx.scripts.record(handle);
    if (!mayCrossScope(tx, record, 'delete')) return false;
    const { workflow, table, base } = record;
    const real = classOf(table.name, base);
    if (!workflow && real !== table.name && hasDeleteRules(tx, real)) {
      record.workflow = tx.assumes('delete_through_parent');
    }
    const deleted = saving(tx, record, () => deleteRecord(tx, record));
    record.workflow &&= workflow;
    return deleted;
  },

  updateMultiple(tx: Transaction, handle: number): void {
    const template = tx.scripts.record(handle);
    if (!mayCrossScope(tx, template, 'update')) return;
    // It takes 'NULL' to clear a field.
    const values = [...template.pending.values(), ...template.journal].filter(
      ({ field, value }) => value !== '' || wasNulled(template, field),
    );
    const increments = takeIncrements(template);
    eachMatch(tx, template, template.search.limit, (record) => {
      for (const { field, value } of values) {
        assign(tx, record, fieldOf(record.table, field)!, value);
      }
      applyIncrements(tx, record, increments);
      const { table, rules } = tx.configurationOf(record.table.name);
      const mayBeOneStatement = !table.audited && rules.length === 0;
      if (mayBeOneStatement && tx.scripts.some(readsStamps)) {
        record.systemFields &&= tx.assumes('bulk_stamps');
      }
      updateRecord(tx, record);
    });
  },

  deleteMultiple(tx: Transaction, handle: number): void {
    const template = tx.scripts.record(handle);
    if (!mayCrossScope(tx, template, 'delete')) return;
    dropDotWalks(tx, template);
    eachMatch(tx, template, undefined, (record) => {
      deleteRecord(tx, record);
    });
  },

  /** Tests a record against an encoded query, in memory. */
  check: (tx: Transaction, handle: number, query: string, caseSensitive: boolean): boolean =>
    failedTerms(tx, tx.scripts.record(handle), query, caseSensitive) === undefined,

  /** Sets fields from the `field=value` terms of an encoded query or a template. */
  applyTerms(tx: Transaction, handle: number, query: string): void {
    const state = tx.scripts.record(handle);
    for (const term of splitPieces(query).flatMap((piece) => parseTerm(piece) ?? [])) {
      const field = fieldOf(state.table, term.field);
      if (field && term.operator === '=') assign(tx, state, field, evaluateValue(tx, term.value));
    }
  },

  nextNumber: (tx: Transaction, table: string | null, padded: boolean): string =>
    nextNumber(tx, tx.table(table ?? tx.frame.actor.current?.table.name ?? ''), padded),
};
