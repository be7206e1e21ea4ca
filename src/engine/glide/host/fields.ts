import { compareText, getOrCreate } from '../../../core/collections.js';
import { is, where } from '../../../core/query/filter.js';
import { readOne } from '../../../core/reading.js';
import { displayValue } from '../../../platform/display.js';
import {
  isJournal,
  isReference,
  valueTypeOf,
  type Field,
  type Table,
} from '../../../platform/table.js';
import type { Script } from '../../../scripts/compile.js';
import { displayMoment, displayTime, fromDisplayedTime } from '../../time/display.js';
import { resolveOrCreate } from '../../transaction/action.js';
import { markPossibleChange } from '../../transaction/certainty/marking.js';
import { objectMark, uncertaintyOf } from '../../transaction/certainty/values.js';
import { calculate } from '../../transaction/dictionary.js';
import {
  assign,
  follow,
  hasChanged,
  locate,
  readField,
  readPath,
  type Place,
} from '../../transaction/fields.js';
import { property } from '../../transaction/properties.js';
import { RecordState } from '../../transaction/record-state.js';
import type { Transaction } from '../../transaction/transaction.js';
import { asStored, sameValue } from '../../transaction/values.js';
import { numberDisplay } from './money.js';
import { missingVariable, variablesOf } from './variables.js';

/** How a field object behaves in expressions. */
export type ElementKind =
  | 'boolean'
  | 'number'
  | 'text'
  | 'time'
  | 'reference'
  | 'pairs'
  | 'inferred';

export type DescribedField = Field & { table: string; definedOn: string };

/** Names that libraries probe any object for, and that an inferred table must not seem to have. */
const PROBES = new Set(['then', 'length', 'constructor', 'prototype']);

function kindOf(field: Field): ElementKind {
  if (field.type === 'simple_name_values' || field.type === 'name_values') return 'pairs';
  return isReference(field) ? 'reference' : (valueTypeOf(field) ?? 'inferred');
}

const placeAt = (tx: Transaction, handle: number, path: string): Place | undefined =>
  locate(tx, tx.scripts.record(handle), path);

/**
 * A table with no display field, name or number shows the field that a property names, and only
 * then its creation time.
 */
export function displayFieldOf(tx: Transaction, { displayField, fields }: Table): string {
  const named =
    displayField === 'sys_created_on'
      ? property(tx, 'glide.record.display_value_default', true)
      : undefined;
  return named && fields.has(named) ? named : displayField;
}

function journalEntries(tx: Transaction, { record, field }: Place, count: number): string {
  const heading = (on: string, by: string) => `${displayMoment(tx, on)} - ${by} (${field.label})\n`;
  const unsaved = record.journal.filter((entry) => entry.field === field.name).toReversed();
  const entries = unsaved.map(
    ({ value }) => heading(tx.stamp.now, tx.user.row.name ?? tx.user.name) + value,
  );
  const filter = where(is('element_id', record.id), is('element', field.name));
  const { rows } =
    record.stored && (count < 0 || entries.length < count)
      ? tx.view.run(readOne({ table: 'sys_journal_field', filter }))
      : { rows: [] };
  for (const row of rows.toSorted((a, b) =>
    compareText(b.sys_created_on ?? '', a.sys_created_on ?? ''),
  )) {
    if (count >= 0 && entries.length >= count) break;
    const author = authorName(tx, row.sys_created_by ?? '');
    entries.push(heading(row.sys_created_on ?? '', author) + (row.value ?? ''));
  }
  tx.clock.clockWasRead = true;
  tx.taint(
    uncertaintyOf(tx, record, field) ??
      tx.uncertainty.ofRow(record.table.name, record.id, field.name),
  );
  return entries
    .slice(0, count < 0 ? undefined : count)
    .map((entry) => `${entry}\n\n`)
    .join('');
}

/** The fields that a script last set to the word NULL. */
const nulled = new WeakMap<RecordState, Set<string>>();

export const wasNulled = (record: RecordState, field: string): boolean =>
  nulled.get(record)?.has(field) ?? false;

function authorName(tx: Transaction, login: string): string {
  if (login === tx.user.name) return tx.user.row.name ?? login;
  const filter = where(is('user_name', login));
  return tx.view.run(readOne({ table: 'sys_user', filter, limit: 1 })).rows[0]?.name || login;
}

function displayed(tx: Transaction, { record, field }: Place): string {
  const value = readField(tx, record, field);
  return (
    displayTime(tx, field, value) ??
    tx.view.run(displayValue(tx.configuration.schema, record.table, field, value))
  );
}

export const FIELD_CALLS = {
  variables: variablesOf,
  missingVariable,

  /** Null when there is no such field. */
  kind(tx: Transaction, handle: number, path: string): ElementKind | null {
    const name = path.slice(path.lastIndexOf('.') + 1);
    if (name.startsWith('ref_') && !tx.table(name.slice(4)).undescribed) return 'reference';
    const field = placeAt(tx, handle, path)?.field;
    // Scripts also leave properties of their own on a record.
    if (!field) tx.taint(objectMark(tx, tx.scripts.record(handle), name)?.reason);
    return !field || (field.type === '' && (PROBES.has(name) || tx.scripts.isCalled(name)))
      ? null
      : kindOf(field);
  },

  get: (tx: Transaction, handle: number, path: string): string =>
    readPath(tx, tx.scripts.record(handle), path),

  /** As `GlideRecord.getValue` gives it. */
  rawValue(tx: Transaction, handle: number, path: string): string | null {
    const value = FIELD_CALLS.get(tx, handle, path);
    if (value !== 'true' && value !== 'false') return value === '' ? null : value;
    const type = placeAt(tx, handle, path)?.field.type;
    return type === 'boolean' || type === '' ? String(Number(value === 'true')) : value;
  },

  /** Returns false when there is no such field. */
  set(
    tx: Transaction,
    handle: number,
    path: string,
    value: string | null,
    how: 'assign' | 'assignText' | 'setValue' | 'display',
  ): boolean {
    if (tx.catalogVariables.holds(tx.scripts.record(handle))) {
      tx.stop(
        'unsupported_api',
        'It sets a catalog variable, which we can only read.',
        'variables',
      );
    }
    const place = placeAt(tx, handle, path);
    if (!place) {
      tx.report.warnings.add(
        tx.notice(
          'unknown_field',
          `${tx.scripts.record(handle).table.name} has no field "${path}", so setting it changes nothing.`,
          path,
        ),
      );
      return false;
    }
    const { record: state, field } = place;
    if (value === null && state.value(field) !== '' && !tx.assumes('null_assignment')) return true;
    if (value === 'NULL') getOrCreate(nulled, state, () => new Set<string>()).add(field.name);
    else nulled.get(state)?.delete(field.name);
    if (how === 'setValue' && isJournal(field)) {
      tx.report.warnings.add(
        tx.notice(
          'journal_set_value',
          `setValue does not work on the journal field ${path}; assign to it.`,
          path,
        ),
      );
    } else {
      const isDisplayed = how === 'display' || how === 'assignText';
      const text = isDisplayed ? fromDisplayedTime(tx, field, value ?? '') : (value ?? '');
      assign(
        tx,
        state,
        field,
        how === 'display' ? resolveOrCreate(tx, state.table, field, text) : text,
      );
    }
    return true;
  },

  changes(
    tx: Transaction,
    handle: number,
    path: string,
    direction?: 'to' | 'from',
    operand = '',
  ): boolean {
    const place = placeAt(tx, handle, path);
    if (!place) return false;
    const { record: state, field } = place;
    if (tx.frame.seen) {
      Object.assign(tx.frame.seen, {
        [path]: state.value(field),
        [`previous.${path}`]: state.originalValue(field),
      });
    }
    if (!hasChanged(tx, place)) return false;
    return (
      !direction ||
      sameValue(
        field,
        direction === 'to' ? state.value(field) : state.originalValue(field),
        asStored(field, operand) ?? operand,
      )
    );
  },

  display(tx: Transaction, handle: number, path: string | null): string | null {
    const place = placeAt(tx, handle, path ?? displayFieldOf(tx, tx.scripts.record(handle).table));
    if (!place) return null;
    const { record: state, field } = place;
    if (isJournal(field)) return journalEntries(tx, place, -1);
    const number = numberDisplay(tx, place);
    if (number !== undefined) return number;
    if (tx.catalogVariables.holds(state) && field.type === 'string') {
      return tx.catalogVariables.label(state, field.name, readField(tx, state, field));
    }
    if (!isReference(field)) return displayed(tx, place);
    const target = readField(tx, state, field) === '' ? undefined : follow(tx, place);
    const label = target?.stored && locate(tx, target, displayFieldOf(tx, target.table));
    return label ? displayed(tx, label) : '';
  },

  /**
   * A script has taken a field's own date object. Whether changing that changes the field is not
   * known.
   */
  glideObject(tx: Transaction, handle: number, path: string): void {
    const place = placeAt(tx, handle, path);
    const changesDates = ({ analysis }: Script) =>
      [...analysis.called].some((name) =>
        /^add($|Sec|Day|Week|Month|Year)|^set(Day|Month|Year|Numeric)/.test(name),
      );
    if (!place?.record.writing || !tx.scripts.some(changesDates)) return;
    const { record, field } = place;
    markPossibleChange(tx, {
      place: 'object',
      table: record.table.name,
      id: record.id,
      field: field.name,
      reason: tx.reasonFor('glide_object_copy'),
    });
  },

  journal(tx: Transaction, handle: number, path: string, count: number): string {
    const place = placeAt(tx, handle, path);
    return place ? journalEntries(tx, place, count) : '';
  },

  /**
   * A new record object for what a reference points at, with anything that was assigned through the
   * dot-walk.
   */
  referenced(tx: Transaction, handle: number, path: string): [handle: number, table: string] {
    const place = placeAt(tx, handle, path);
    if (!place || !isReference(place.field)) {
      const table = tx.scripts.record(handle).table.name;
      if (place?.field.type !== 'document_id') {
        return tx.stop(
          'unknown_table',
          `The sources do not say which table ${table}.${path} refers to.`,
          table,
        );
      }
      const named =
        ['table', 'source_table', 'document_table', 'table_name']
          .map((name) => readPath(tx, place.record, name))
          .find(Boolean) ?? '';
      const document = new RecordState(
        tx.table(named),
        named ? tx.row(tx.table(named), readField(tx, place.record, place.field)) : undefined,
      );
      return [tx.scripts.handleOf(document), named];
    }
    const walked = readField(tx, place.record, place.field) === '' ? undefined : follow(tx, place);
    const record = new RecordState(
      tx.table(place.field.reference),
      walked?.stored ? walked.base : undefined,
    );
    for (const [name, assignment] of walked?.pending ?? []) record.pending.set(name, assignment);
    if (record.stored) calculate(tx, record);
    return [tx.scripts.handleOf(record), record.table.name];
  },

  describeField(tx: Transaction, handle: number, path: string): DescribedField | null {
    const place = placeAt(tx, handle, path);
    if (!place) return null;
    const {
      field,
      record: { table },
    } = place;
    return {
      ...field,
      table: table.name,
      definedOn:
        table.lineage.findLast((name) => tx.table(name).fields.has(field.name)) ?? table.name,
    };
  },

  choices(tx: Transaction, handle: number, path: string): { value: string; label: string }[] {
    const place = placeAt(tx, handle, path);
    return place
      ? tx.link
          .run(tx.configuration.schema.choices(place.record.table, place.field))
          .filter((choice) => !choice.inactive)
      : [];
  },
};
