import type { Action } from '../core/action.js';
import { groupBy, unique } from '../core/collections.js';
import type { Prediction } from '../core/prediction.js';
import { classOf, idOf, type AggregateResult, type Aggregation, type Read, type Reader, type ReadResult, type Row } from '../core/reader.js';
import { readOne, runOn, together, type Reading } from '../core/reading.js';
import { isConfiguration } from './platform-tables.js';
import { RelayReader } from './relay-reader.js';
import { configurationRead, Schema } from './schema.js';
import { isSecretField, isSecretProperty, MASK, maskValues } from './secrets.js';
import { fieldFromDictionary } from './table.js';

/** What must be read beside a value to tell whether it is a secret. */
const TELLTALES = new Map([
  ['sys_properties', ['name', 'type', 'is_private', 'value']],
  ['sys_audit', ['tablename', 'fieldname']],
  ['sys_dictionary', ['element', 'internal_type', 'attributes']],
  ['sys_dictionary_override', ['name', 'element']],
]);

/** Their `payload` is a serialised record of any table. */
const WITH_WHOLE_RECORDS = new Set(['sys_audit_delete', 'sys_update_xml', 'sys_update_version']);

/** Keys of a prediction that hold names and ids, never values. */
const NAMING_KEYS = new Set(['op', 'table', 'sys_id', 'field', 'basis', 'kind', 'outcome', 'rule', 'when', 'result', 'fate']);

function* isSecretColumn(schema: Schema, tableName: string, path: string): Reading<boolean> {
  const [name = '', ...rest] = path.split('.');
  const field = (tableName ? (yield* schema.table(tableName)).fields.get(name) : undefined) ?? fieldFromDictionary({ element: name });
  return rest.length > 0 ? yield* isSecretColumn(schema, field.reference, rest.join('.')) : isSecretField(field);
}

/** The columns of a row, read through `table`, that hold a secret. */
export function* secretColumns(schema: Schema, table: string, row: Row): Reading<string[]> {
  if (table === 'sys_properties') return isSecretProperty(row) ? ['value'] : [];
  if (table === 'sys_dictionary') return row.default_value && isSecretField(fieldFromDictionary(row)) ? ['default_value'] : [];
  if (table === 'sys_dictionary_override' && row.default_value) return (yield* isSecretColumn(schema, row.name ?? '', row.element ?? '')) ? ['default_value'] : [];
  if (isConfiguration(table)) return [];
  if (WITH_WHOLE_RECORDS.has(table)) return ['payload'];
  if (table === 'sys_audit') {
    const { tablename = '', fieldname = '' } = row;
    const secret = tablename === 'sys_properties' ? fieldname === 'value' : yield* isSecretColumn(schema, tablename, fieldname);
    return secret ? ['oldvalue', 'newvalue'] : [];
  }
  const secret: string[] = [];
  for (const name of Object.keys(row)) if (yield* isSecretColumn(schema, classOf(table, row), name)) secret.push(name);
  return secret;
}

function withTelltales(read: Read): Read {
  const telltales = TELLTALES.get(read.table);
  return telltales && read.fields ? { ...read, fields: unique([...read.fields, ...telltales]) } : read;
}

class MaskingReader extends RelayReader {
  private readonly schema = new Schema();

  override async read(reads: readonly Read[]): Promise<ReadResult[]> {
    const results = await super.read(reads.map(withTelltales));
    const masked = await runOn(this.base, together(results.map(({ rows }, at) => this.mask(reads[at]!.table, rows))));
    return results.map((result, at) => ({ ...result, rows: masked[at]! }));
  }

  override async aggregate(aggregation: Aggregation): Promise<AggregateResult> {
    const { table, groupBy: keys = [], measures = [] } = aggregation;
    const named = [...keys, ...measures.map(({ field }) => field)];
    // A group does not say which property or audited column its value belongs to.
    const worst = Object.fromEntries([...named, ...(TELLTALES.get(table) ?? [])].map((name) => [name, 'password']));
    const secret = await runOn(this.base, secretColumns(this.schema, table, worst));
    if (!named.some((name) => secret.includes(name))) return super.aggregate(aggregation);
    return { groups: keys.length > 0 ? [] : [{ key: [], count: 0, values: measures.map(() => '') }], hiddenRows: true, reason: 'secret values are not aggregated' };
  }

  private *mask(table: string, rows: readonly Row[]): Reading<Row[]> {
    const masked: Row[] = [];
    for (const row of rows) {
      const filled = (yield* secretColumns(this.schema, table, row)).filter((name) => row[name]);
      masked.push(filled.length > 0 ? { ...row, ...Object.fromEntries(filled.map((name) => [name, MASK])) } : row);
    }
    return masked;
  }
}

/** A view in which password and encrypted fields and secret properties read as a mask: for whatever goes into a prompt or onto a screen. */
export const withoutSecrets = (reader: Reader): Reader => new MaskingReader(reader);

/** For the last configuration that promised not to change. The engine keeps such properties too, and so reads them unseen. */
let settled: { token: string; schema: Schema; properties: Promise<ReadResult> } | undefined;

function maskDeep(value: unknown, secrets: readonly string[], fields: ReadonlySet<string>): unknown {
  if (typeof value === 'string') return maskValues(value, secrets);
  if (Array.isArray(value)) return value.map((item) => maskDeep(item, secrets, fields));
  if (typeof value !== 'object' || value === null) return value;
  const { sys_id: id, field } = value as Record<string, unknown>;
  const isSecret = fields.has(`${String(id)} ${String(field)}`);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => {
    if (isSecret && (key === 'old' || key === 'new')) return [key, item && MASK];
    return [key, NAMING_KEYS.has(key) && typeof item === 'string' ? item : maskDeep(item, secrets, fields)];
  }));
}

/**
 * Rules must run on the real values, and may copy them anywhere. Predict through this reader, which notes what was read,
 * and then `mask` whatever is shown.
 */
export class SecretWatch extends RelayReader {
  private readonly seen: { table: string; rows: readonly Row[] }[] = [];

  get configurationToken(): string | undefined {
    return this.base.configurationToken;
  }

  override async read(reads: readonly Read[]): Promise<ReadResult[]> {
    const results = await super.read(reads.map(withTelltales));
    for (const [at, { table }] of reads.entries()) if (table === 'sys_properties' || !isConfiguration(table)) this.seen.push({ table, rows: results[at]!.rows });
    return results;
  }

  /** Masks the prediction's secret fields, and each secret that was read or written wherever else it turns up. */
  async mask(prediction: Prediction, action: Action): Promise<Prediction> {
    const { secrets, fields } = await this.find(prediction, action);
    return secrets.length === 0 ? prediction : (maskDeep(prediction, secrets, fields) as Prediction);
  }

  /** The action as it may be shown or saved. */
  async maskAction(action: Action): Promise<Action> {
    const { fields } = await this.find(undefined, action);
    const values = Object.entries(action.values ?? {}).map(([name, value]) => [name, value && fields.has(`${action.sys_id ?? ''} ${name}`) ? MASK : value]);
    return action.values ? { ...action, values: Object.fromEntries(values) } : action;
  }

  private async find(prediction: Prediction | undefined, action: Action): Promise<{ secrets: string[]; fields: Set<string> }> {
    const token = this.base.configurationToken;
    if (token && settled?.token !== token) settled = { token, schema: new Schema(), properties: runOn(this.base, readOne(configurationRead('sys_properties'))) };
    const [schema, kept] = token ? [settled!.schema, (await settled!.properties).rows] : [new Schema(), []];
    const properties = [...kept, ...this.seen.flatMap(({ table, rows }) => (table === 'sys_properties' ? rows : []))];

    // A property's name and type decide whether its new value is a secret.
    const written = (table: string, id: string, values: Row) =>
      ({ table, rows: [{ ...(table === 'sys_properties' && properties.find((row) => idOf(row) === id)), ...values, sys_id: id, sys_class_name: table }] });
    const changed = [...groupBy(prediction?.changes ?? [], ({ table, sys_id: id }) => `${table} ${id}`).values()].flatMap((changes) =>
      (['old', 'new'] as const).map((side) => written(changes[0]!.table, changes[0]!.sys_id, Object.fromEntries(changes.map((change) => [change.field, change[side]])))));
    const all = [{ table: 'sys_properties', rows: kept }, ...this.seen, ...changed, written(action.table, action.sys_id ?? '', action.values ?? {})];

    const [secrets, fields] = [new Set<string>(), new Set<string>()];
    function* search(table: string, rows: readonly Row[]): Reading<void> {
      for (const row of rows) {
        for (const name of yield* secretColumns(schema, table, row)) {
          if (row[name]) secrets.add(row[name]);
          fields.add(`${idOf(row)} ${name}`);
        }
      }
    }
    await runOn(this.base, together([...groupBy(all, ({ table }) => table)].map(([table, parts]) => search(table, parts.flatMap(({ rows }) => rows)))));
    return { secrets: [...secrets], fields };
  }
}
