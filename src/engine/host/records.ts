import { classOf } from '../../core/reader.js';
import { fieldOf } from '../../instance/table.js';
import { failedTerms } from '../transaction/conditions.js';
import { Cursor, newSearch } from '../transaction/cursor.js';
import { applyDefaults, nextNumber } from '../transaction/dictionary.js';
import { assign, hasChanged } from '../transaction/fields.js';
import { refuse } from '../transaction/rules.js';
import { findRows } from '../transaction/search.js';
import type { Transaction } from '../transaction/transaction.js';
import { deleteRecord, insertRecord, updateRecord } from '../transaction/write.js';

/** A record object for each row that a bulk operation's query finds, with the same switches. */
function eachMatch(tx: Transaction, template: Cursor, limit: number | undefined, act: (record: Cursor) => void): void {
  const { table, workflow, engines, systemFields, forced } = template;
  for (const row of findRows(tx, template, { start: 0, limit })) {
    if (workflow && tx.automation(classOf(table.name, row)).rules.length > 0) tx.assume('bulk_runs_rules');
    // An earlier row's rules may have changed or deleted this one.
    const [latest] = tx.view.byId(table, row.sys_id!).rows;
    if (!latest) continue;
    tx.used(table, latest);
    act(Object.assign(new Cursor(table, latest), { workflow, engines, systemFields, forced }));
  }
}

export const RECORD_CALLS = {
  /** Reads the table's rules with its dictionary, in one round trip, since a query or a write is sure to follow. */
  open: (tx: Transaction, name: string): number => tx.scripts.handleOf(new Cursor(/^\w+$/.test(name) ? tx.automation(name).table : tx.table(''))),

  describeTable(tx: Transaction, name: string) {
    const table = tx.table(name);
    const { label, lineage, displayField, attributes, audited } = table;
    tx.reportLacking(table);
    return { label, lineage, displayField, attributes, audited, exists: !table.undescribed, fields: [...table.fields.keys()] };
  },

  descendants: (tx: Transaction, name: string): string[] => tx.link.run(tx.configuration.schema.descendants(name)),

  state(tx: Transaction, handle: number) {
    const { id, table, base, stored, writing, finished, refusal, lastRefusal, workflow } = tx.scripts.cursor(handle);
    const operation = writing?.op ?? finished ?? null;
    return { id, table: table.name, class: classOf(table.name, base), stored, operation, aborted: refusal !== undefined, error: lastRefusal?.message ?? null, workflow };
  },

  /** `prepared` also gives it a sys_id and its defaults. */
  blank(tx: Transaction, handle: number, prepared: boolean): void {
    const cursor = tx.scripts.cursor(handle);
    cursor.load(undefined);
    Object.assign(cursor, { search: newSearch(), rows: [], position: -1 });
    if (!prepared) return;
    cursor.base = { sys_id: tx.generator.id(cursor.table.name) };
    applyDefaults(tx, cursor);
  },

  chooseId(tx: Transaction, handle: number, given: string | null): string {
    const cursor = tx.scripts.cursor(handle);
    if (!cursor.stored) cursor.base = { ...cursor.base, sys_id: given ?? tx.generator.id(cursor.table.name) };
    return cursor.id;
  },

  switch(tx: Transaction, handle: number, name: 'workflow' | 'engines' | 'systemFields' | 'forced', on: boolean): void {
    const cursor = tx.scripts.cursor(handle);
    if (name !== 'workflow' && name !== 'engines' && name !== 'systemFields' && name !== 'forced') return;
    cursor[name] = on === true;
    if (cursor.writing && !cursor.workflow && name === 'workflow') tx.ties.wrote(`${cursor.id}/~`);
  },

  abort(tx: Transaction, handle: number, on: boolean): void {
    const cursor = tx.scripts.cursor(handle);
    tx.ties.read(`${cursor.id}/!`);
    if (on) refuse(tx, cursor);
    else cursor.refusal = undefined;
  },

  isAborted(tx: Transaction, handle: number): boolean {
    const cursor = tx.scripts.cursor(handle);
    tx.ties.read(`${cursor.id}/!`);
    return cursor.refusal !== undefined;
  },

  changedFields(tx: Transaction, handle: number): string[] {
    const cursor = tx.scripts.cursor(handle);
    const names = new Set([...cursor.table.fields.keys(), ...Object.keys(cursor.base), ...cursor.pending.keys()]);
    return [...names].filter((name) => {
      const field = fieldOf(cursor.table, name);
      return field?.declared && !/^sys_(id|created|updated|mod_count)/.test(name) && hasChanged(tx, { cursor, field });
    });
  },

  insert: (tx: Transaction, handle: number): string | null => insertRecord(tx, tx.scripts.cursor(handle)) ?? null,

  update: (tx: Transaction, handle: number, reason: string | null): string | null => updateRecord(tx, tx.scripts.cursor(handle), reason ?? undefined) ?? null,

  /** Saves what was assigned through dot-walks, making the referenced records that do not exist yet. */
  saveReferences(tx: Transaction, handle: number): void {
    const cursor = tx.scripts.cursor(handle);
    for (const [name, target] of cursor.walked ?? []) {
      const isNew = !target.stored;
      const id = target.pending.size > 0 ? updateRecord(tx, target) : undefined;
      if (id && isNew) assign(tx, cursor, fieldOf(cursor.table, name)!, id);
    }
  },

  delete: (tx: Transaction, handle: number): boolean => deleteRecord(tx, tx.scripts.cursor(handle)),

  updateMultiple(tx: Transaction, handle: number): void {
    const template = tx.scripts.cursor(handle);
    const values = [...template.pending.values(), ...template.journal];
    eachMatch(tx, template, template.search.limit, (record) => {
      for (const { field, value } of values) assign(tx, record, fieldOf(record.table, field)!, value);
      updateRecord(tx, record);
    });
  },

  deleteMultiple: (tx: Transaction, handle: number): void => eachMatch(tx, tx.scripts.cursor(handle), undefined, (record) => void deleteRecord(tx, record)),

  /** Tests a record against an encoded query, in memory. */
  check: (tx: Transaction, handle: number, query: string, caseSensitive: boolean): boolean =>
    failedTerms(tx, tx.scripts.cursor(handle), query, caseSensitive) === undefined,

  nextNumber: (tx: Transaction, table: string | null, padded: boolean): string => nextNumber(tx, tx.table(table ?? tx.frame.actor.current?.table.name ?? ''), padded),
};
