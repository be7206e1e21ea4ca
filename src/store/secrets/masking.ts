import type { Action } from '../../core/action.js';
import { groupBy, getOrCreate, unique } from '../../core/collections.js';
import type { Difference, Prediction } from '../../core/prediction.js';
import {
  classOf,
  idOf,
  type AggregateResult,
  type Aggregation,
  type Read,
  type Reader,
  type ReadResult,
  type Row,
} from '../../core/reader.js';
import { readOne, readRow, runOn, together, type Reading } from '../../core/reading.js';
import { isConfiguration } from '../../platform/platform-tables.js';
import { SCHEMAS } from '../../platform/schema-cache.js';
import type { Schema } from '../../platform/schema.js';
import { configurationRead } from '../../platform/schema.js';
import { fieldFromDictionary, type Table } from '../../platform/table.js';
import { RelayReader } from '../relay-reader.js';
import { Secrets, type Hide } from './known-secrets.js';
import { isSecretField, isSecretProperty, MASK } from './secrets.js';

/** What must be read beside a value to tell whether it is a secret. */
const TELLTALES = new Map([
  ['sys_properties', ['name', 'type', 'is_private', 'value']],
  ['sys_audit', ['tablename', 'fieldname']],
  ['sys_dictionary', ['element', 'internal_type', 'attributes']],
  ['sys_dictionary_override', ['name', 'element']],
]);

/** Their `payload` is a serialised record of any table. */
const WITH_WHOLE_RECORDS = new Set(['sys_audit_delete', 'sys_update_xml', 'sys_update_version']);

/**
 * A password may be a common word, and masking that in the name of a table or a column would break
 * whatever reads it.
 */
const NAMING_COLUMNS = new Set(['sys_id', 'sys_class_name', 'tablename', 'fieldname']);
const CONFIGURED_VALUES = new Set([
  'script',
  'template',
  'condition',
  'filter_condition',
  'calculation',
  'default_value',
  'value',
  'message',
]);

function* isSecretColumn(schema: Schema, tableName: string, path: string): Reading<boolean> {
  const [name = '', ...rest] = path.split('.');
  const field =
    (tableName ? (yield* schema.table(tableName)).fields.get(name) : undefined) ??
    fieldFromDictionary({ element: name });
  return rest.length > 0
    ? yield* isSecretColumn(schema, field.reference, rest.join('.'))
    : isSecretField(field);
}

/** Every row that is read is asked about, column by column. */
const columnVerdicts = new WeakMap<Table, Map<string, boolean>>();

/** The columns of a row, read through `table`, that hold a secret. */
export function* secretColumns(schema: Schema, table: string, row: Row): Reading<string[]> {
  if (table === 'sys_properties') return isSecretProperty(row) ? ['value'] : [];
  if (table === 'sys_dictionary') {
    return row.default_value && isSecretField(fieldFromDictionary(row)) ? ['default_value'] : [];
  }
  if (table === 'sys_dictionary_override' && row.default_value) {
    return (yield* isSecretColumn(schema, row.name ?? '', row.element ?? ''))
      ? ['default_value']
      : [];
  }
  if (isConfiguration(table)) return [];
  if (WITH_WHOLE_RECORDS.has(table)) return ['payload'];
  if (table === 'sys_audit') {
    const { tablename = '', fieldname = '' } = row;
    const secret =
      tablename === 'sys_properties'
        ? fieldname === 'value'
        : yield* isSecretColumn(schema, tablename, fieldname);
    return secret ? ['oldvalue', 'newvalue'] : [];
  }
  const described = yield* schema.table(classOf(table, row));
  const verdicts = getOrCreate(columnVerdicts, described, () => new Map<string, boolean>());
  const secret: string[] = [];
  for (const name of Object.keys(row)) {
    if (!verdicts.has(name)) {
      verdicts.set(name, yield* isSecretColumn(schema, described.name, name));
    }
    if (verdicts.get(name)) secret.push(name);
  }
  return secret;
}

function withTelltales(read: Read): Read {
  const telltales = TELLTALES.get(read.table);
  return telltales && read.fields
    ? { ...read, fields: unique([...read.fields, ...telltales]) }
    : read;
}

function withoutCopies(table: string, row: Row, hide: Hide): Row {
  const holdsValue = (name: string) =>
    isConfiguration(table) ? CONFIGURED_VALUES.has(name) : !NAMING_COLUMNS.has(name);
  const shown = { ...row };
  for (const name in row) if (holdsValue(name)) shown[name] = hide(row[name] ?? '');
  return shown;
}

class MaskingReader extends RelayReader {
  private readonly schema = SCHEMAS.of(this.base);

  constructor(
    base: Reader,
    private readonly hide: Hide | undefined,
  ) {
    super(base);
  }

  override async read(reads: readonly Read[]): Promise<ReadResult[]> {
    const results = await super.read(reads.map(withTelltales));
    const masked = await runOn(
      this.base,
      together(results.map(({ rows }, index) => this.mask(reads[index]!.table, rows))),
    );
    return results.map((result, index) => ({ ...result, rows: masked[index]! }));
  }

  override async aggregate(aggregation: Aggregation): Promise<AggregateResult> {
    const { table, groupBy: keys = [], measures = [] } = aggregation;
    const named = [...keys, ...measures.map(({ field }) => field)];
    // A group does not say which property or audited column its value belongs to.
    const worst = Object.fromEntries(
      [...named, ...(TELLTALES.get(table) ?? [])].map((name) => [name, 'password']),
    );
    const secret = await runOn(this.base, secretColumns(this.schema, table, worst));
    if (!named.some((name) => secret.includes(name))) return super.aggregate(aggregation);
    return {
      groups: keys.length > 0 ? [] : [{ key: [], count: 0, values: measures.map(() => '') }],
      hiddenRows: true,
      reason: 'secret values are not aggregated',
    };
  }

  private *mask(table: string, rows: readonly Row[]): Reading<Row[]> {
    const masked: Row[] = [];
    for (const row of rows) {
      const filled = (yield* secretColumns(this.schema, table, row)).filter((name) => row[name]);
      const shown = this.hide ? withoutCopies(table, row, this.hide) : row;
      masked.push(
        filled.length > 0
          ? { ...shown, ...Object.fromEntries(filled.map((name) => [name, MASK])) }
          : shown,
      );
    }
    return masked;
  }
}

/**
 * A view in which password and encrypted fields and secret properties read as a mask: for whatever
 * goes into a prompt or onto a screen. With `hide`, so do the copies of them that other fields
 * hold.
 */
export const withoutSecrets = (reader: Reader, hide?: Hide): Reader =>
  new MaskingReader(reader, hide);

/** Adds the secrets in some rows of a table to those that are known. */
export function* noteRows(
  secrets: Secrets,
  schema: Schema,
  table: string,
  rows: readonly Row[],
): Reading<void> {
  for (const row of rows) {
    for (const name of yield* secretColumns(schema, table, row)) {
      secrets.add(row[name] ?? '');
      secrets.addField(idOf(row), name);
    }
  }
}

/** Adds the secrets that an action sends, and those that changes replace or store. */
export function* noteWrite(
  secrets: Secrets,
  schema: Schema,
  action: Action,
  changes: readonly Difference[],
): Reading<void> {
  function* note(table: string, id: string, versions: readonly Row[]): Reading<void> {
    // A property's name and type decide whether its new value is a secret.
    const stored = table === 'sys_properties' ? yield* readRow(table, id) : undefined;
    yield* noteRows(
      secrets,
      schema,
      table,
      versions.map((values) => ({ ...stored, ...values, sys_id: id, sys_class_name: table })),
    );
  }
  function* noteRecord(own: readonly Difference[]): Reading<void> {
    const [first] = own;
    const versions = (['old', 'new'] as const).map((side) =>
      Object.fromEntries(own.map((change) => [change.field, change[side]])),
    );
    if (first) yield* note(first.table, first.sys_id, versions);
  }
  const records = [...groupBy(changes, ({ table, sys_id: id }) => `${table} ${id}`).values()];
  yield* together([
    note(action.table, action.sys_id ?? '', [action.values ?? {}]),
    ...records.map(noteRecord),
  ]);
}

/**
 * For configurations that promised not to change. The engine keeps their properties too, and so
 * reads them unseen.
 */
const keptProperties = new WeakMap<Schema, Promise<ReadResult>>();

/**
 * Rules must run on the real values, and may copy them anywhere. Predict through this reader, which
 * notes what was read, and then `mask` whatever is shown.
 */
export class SecretWatch extends RelayReader {
  private readonly seen: { table: string; rows: readonly Row[] }[] = [];

  /**
   * @param secrets Those that are known already, as from the earlier steps of a series. What is
   * found is added to them.
   */
  constructor(
    base: Reader,
    readonly secrets = new Secrets(),
  ) {
    super(base);
  }

  get configurationToken(): string | undefined {
    return this.base.configurationToken;
  }

  override async read(reads: readonly Read[]): Promise<ReadResult[]> {
    const results = await super.read(reads.map(withTelltales));
    for (const [index, { table }] of reads.entries()) {
      if (table === 'sys_properties' || !isConfiguration(table)) {
        this.seen.push({ table, rows: results[index]!.rows });
      }
    }
    return results;
  }

  /**
   * Masks the prediction's secret fields, and each secret that was read or written wherever else it
   * turns up.
   */
  async mask(prediction: Prediction, action: Action): Promise<Prediction> {
    await this.find(action, prediction.changes);
    return this.secrets.mask(prediction);
  }

  /** The action as it may be shown or saved. */
  async maskAction(action: Action): Promise<Action> {
    await this.find(action, []);
    return this.secrets.maskAction(action);
  }

  private async find(action: Action, changes: readonly Difference[]): Promise<void> {
    const schema = SCHEMAS.of(this.base);
    const readProperties = () => runOn(this.base, readOne(configurationRead('sys_properties')));
    const kept = this.base.configurationToken
      ? await getOrCreate(keptProperties, schema, readProperties)
      : undefined;
    const read = [{ table: 'sys_properties', rows: kept?.rows ?? [] }, ...this.seen.splice(0)];
    const searches = [...groupBy(read, ({ table }) => table)].map(([table, parts]) =>
      noteRows(
        this.secrets,
        schema,
        table,
        parts.flatMap(({ rows }) => rows),
      ),
    );
    await runOn(
      this.base,
      together([...searches, noteWrite(this.secrets, schema, action, changes)]),
    );
  }
}
