import type { Action } from '../../../core/action.js';
import { BOOKKEEPING_FIELDS } from '../../../core/prediction.js';
import { classOf, idOf, type Row } from '../../../core/reader.js';
import { together, type Reading } from '../../../core/reading.js';
import type { Schema } from '../../../instance/schema.js';
import { isSecretField, isSecretProperty, MASK } from '../../../instance/secrets.js';
import { fieldFromDictionary, type Table } from '../../../instance/table.js';
import { asData, isName } from './text.js';

/** A longer value is cut, unless its column was asked for by name. */
const LONGEST_VALUE = 400;

/** Columns that hold another column's value, and the columns that say whose. */
const COPIES: Readonly<Record<string, { values: readonly string[]; table: string; field: string }>> = {
  sys_audit: { values: ['oldvalue', 'newvalue'], table: 'tablename', field: 'fieldname' },
  sys_dictionary: { values: ['default_value'], table: 'name', field: 'element' },
  sys_dictionary_override: { values: ['default_value'], table: 'name', field: 'element' },
};

/** Columns that hold a whole serialised record, in which a secret cannot be told from the rest. */
const PAYLOADS = new Set(['sys_audit_delete', 'sys_update_xml', 'sys_update_version']);

export const isSecretColumn = (table: Table, name: string): boolean =>
  isSecretField(table.fields.get(name) ?? fieldFromDictionary({ element: name })) || (name === 'payload' && PAYLOADS.has(table.name));

/** A query on such a column could spell out a secret, a letter at a time. */
export const mayHoldSecrets = (table: Table, name: string): boolean =>
  isSecretColumn(table, name) || (table.name === 'sys_properties' && name === 'value') || (COPIES[table.name]?.values.includes(name) ?? false);

export function maskedValue(table: Table, row: Row, name: string, value: string): string {
  const secretProperty = table.name === 'sys_properties' && name === 'value' && isSecretProperty({ ...row, value });
  return value !== '' && (secretProperty || isSecretColumn(table, name)) ? MASK : value;
}

function* copiesSecret(schema: Schema, table: string, row: Row): Reading<boolean> {
  const copy = Object.hasOwn(COPIES, table) ? COPIES[table] : undefined;
  if (!copy) return false;
  const owner = row[copy.table] ?? '';
  return !isName(owner) || mayHoldSecrets(yield* schema.table(owner), row[copy.field] ?? '');
}

/** A row as a model may see it: under its real class, without secrets, and with only `fields` if any are given. */
export function* recordView(schema: Schema, name: string, row: Row, fields?: readonly string[]): Reading<Row> {
  const table = yield* schema.table(classOf(name, row));
  const copied = (yield* copiesSecret(schema, table.name, row)) ? COPIES[table.name]!.values : [];
  const columns = fields ?? Object.keys(row).filter((column) => row[column] !== '' && !BOOKKEEPING_FIELDS.has(column) && column !== 'sys_class_name');
  return Object.fromEntries(columns.filter((column) => Object.hasOwn(row, column)).map((column) => {
    const value = copied.includes(column) && row[column] ? MASK : maskedValue(table, row, column, row[column]!);
    return [column, !fields && value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}... (${value.length} characters)` : value];
  }));
}

export function* recordLines(schema: Schema, table: string, rows: readonly Row[], fields?: readonly string[]): Reading<string[]> {
  const views = yield* together(rows.map((row) => recordView(schema, table, row, fields)));
  return rows.map((row, at) => asData({ table: classOf(table, row), sys_id: idOf(row), values: views[at] }));
}

/** `row` is the action's record as it stands, if it has one. */
export function* actionLine(schema: Schema, action: Action, row: Row | undefined): Reading<string> {
  const { op, table, sys_id: id, values } = action;
  return asData({ op, table, sys_id: id, values: values && (yield* recordView(schema, table, { ...row, ...values }, Object.keys(values))) });
}
