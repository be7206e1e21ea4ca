import { isApplication } from '../global-only.js';
import { act, call, callerScope } from './bridge.js';
import { GlideQueryCondition, termOf } from './condition.js';
import type { GlideElement } from './element.js';
import { escapeAttribute } from './markup.js';
import {
  flag,
  javaList,
  missingMember,
  platformObject,
  stored,
  STORED,
  text,
} from './platform-object.js';
import { elementOf, fieldNames, FIELDS_AS_PROPERTIES, OWN, type Own } from './record-fields.js';

const EXISTING = Symbol('existing');

const records = new Map<number, GlideRecord>();
/** The object for a record that the host holds. */
export function recordFor(handle: number, table: string): GlideRecord {
  let record = records.get(handle);
  if (!record) records.set(handle, (record = new GlideRecord(table, EXISTING, handle)));
  return record;
}

export const handleOf = (value: unknown): number | null =>
  value instanceof GlideRecord ? value[OWN].handle : null;

export class GlideRecord {
  readonly [OWN]: Own;

  constructor(name: unknown, marker?: typeof EXISTING, handle = 0) {
    const table = text(name);
    this[OWN] = {
      recordFor,
      handle: marker === EXISTING ? handle : call('open', table, callerScope()),
      table,
      count: 0,
      position: -1,
      pastEnd: false,
      saved: -1,
      isWindow: false,
      elements: new Map(),
    };
    return new Proxy(this, FIELDS_AS_PROPERTIES);
  }

  [STORED](): string {
    return this.getUniqueValue() ?? '';
  }
  toString(): string {
    return '[object GlideRecord]';
  }
  get [Symbol.toStringTag](): string {
    const { name } = Object.getPrototypeOf(this).constructor as { name: string };
    return `${isApplication(callerScope()) ? 'Scoped' : ''}${name.replace(/^_/, '')}`;
  }

  // Building a query

  addQuery(...values: unknown[]): GlideQueryCondition {
    const { handle } = this[OWN];
    return new GlideQueryCondition(
      handle,
      values.length < 2
        ? call('addEncoded', handle, text(values[0]))
        : call('addTerm', handle, termOf(values)),
    );
  }

  addEncodedQuery(query: unknown): void {
    call('addEncoded', this[OWN].handle, text(query));
  }
  addActiveQuery(): GlideQueryCondition {
    return this.addQuery('active', true);
  }
  addInactiveQuery(): GlideQueryCondition {
    return this.addQuery('active', false);
  }
  addNullQuery(field: unknown): GlideQueryCondition {
    return this.addQuery(field, 'ISEMPTY', '');
  }
  addNotNullQuery(field: unknown): GlideQueryCondition {
    return this.addQuery(field, 'ISNOTEMPTY', '');
  }

  addJoinQuery(table: unknown, ownField?: unknown, theirField?: unknown): GlideQueryCondition {
    return new GlideQueryCondition(
      this[OWN].handle,
      call('addJoin', this[OWN].handle, text(table), stored(ownField), stored(theirField)),
    );
  }

  orderBy(field: unknown): void {
    call('orderBy', this[OWN].handle, text(field), false);
  }
  orderByDesc(field: unknown): void {
    call('orderBy', this[OWN].handle, text(field), true);
  }
  setLimit(count: unknown): void {
    this[OWN].isWindow = false;
    call('window', this[OWN].handle, 0, Number(count) > 0 ? Number(count) : null);
  }
  chooseWindow(first: unknown, end: unknown): void {
    this[OWN].isWindow = true;
    call('window', this[OWN].handle, Number(first), Number(end) - Number(first));
  }
  getEncodedQuery(): string {
    return call('encodedQuery', this[OWN].handle);
  }

  // Reading rows

  _query(...term: unknown[]): void {
    if (term.length > 1) this.addQuery(...term);
    Object.assign(this[OWN], {
      count: act('query', this[OWN].handle),
      position: -1,
      pastEnd: false,
    });
  }

  query(...term: unknown[]): void {
    this._query(...term);
  }
  queryNoDomain(...term: unknown[]): void {
    this._query(...term);
  }

  get(...values: unknown[]): boolean {
    const [field, value] = values.length > 1 ? [text(values[0]), values[1]] : [null, values[0]];
    Object.assign(this[OWN], {
      count: act('find', this[OWN].handle, field, text(value)),
      position: 0,
      pastEnd: false,
    });
    return this[OWN].count > 0;
  }

  _next(): boolean {
    this[OWN].pastEnd = !this.hasNext();
    return !this[OWN].pastEnd && call('moveTo', this[OWN].handle, ++this[OWN].position);
  }

  /** Moves on to the next row with that value. */
  find(field: unknown, value: unknown): boolean {
    const holds = () => text(this.getElement(field)) === text(value);
    if (this.isValidRecord() && holds()) return true;
    while (this._next()) if (holds()) return true;
    return false;
  }

  next(): boolean {
    return this._next();
  }
  hasNext(): boolean {
    return this[OWN].position + 1 < this[OWN].count;
  }
  /** With a window it counts all the rows that match, which is how scripts page through them. */
  getRowCount(): number {
    const { handle, count, isWindow } = this[OWN];
    return isWindow ? act('countMatches', handle) : count;
  }
  getLocation(): number {
    return this[OWN].position;
  }
  getRowNumber(): number {
    return this[OWN].saved;
  }
  saveLocation(): void {
    this[OWN].saved = this[OWN].position;
  }
  restoreLocation(): void {
    this.setLocation(this[OWN].saved);
  }

  setLocation(row: unknown): void {
    Object.assign(this[OWN], { position: Number(row), saved: Number(row), pastEnd: false });
    call('moveTo', this[OWN].handle, Number(row));
  }

  // Fields

  getValue(field: unknown): string | null {
    return call('rawValue', this[OWN].handle, text(field));
  }
  getDisplayValue(field?: unknown): string | null {
    return call('display', this[OWN].handle, stored(field));
  }
  getElement(field: unknown): GlideElement | null {
    return elementOf(this[OWN], text(field)) ?? null;
  }
  getElements(): GlideElement[] {
    return javaList(fieldNames(this).map((name) => this.getElement(name)!));
  }
  getFields(): GlideElement[] {
    return javaList(this.getElements().filter((element) => element.getName() !== 'sys_id'));
  }
  isValidField(field: unknown): boolean {
    return this.getElement(field) !== null;
  }
  setValue(field: unknown, value: unknown): void {
    act('set', this[OWN].handle, text(field), stored(value), 'setValue');
  }
  setDisplayValue(field: unknown, value: unknown): void {
    act('set', this[OWN].handle, text(field), stored(value), 'display');
  }
  addValue(field: unknown, amount: unknown): void {
    act('addValue', this[OWN].handle, text(field), Number(amount) || 0);
  }
  applyEncodedQuery(query: unknown): void {
    act('applyTerms', this[OWN].handle, text(query));
  }
  getEscapedDisplayValue(): string {
    return escapeAttribute(this.getDisplayValue());
  }
  changes(): boolean {
    return call('changedFields', this[OWN].handle).length > 0;
  }

  /** A field's attributes as the dictionary spells them, or else one attribute of the table. */
  getAttribute(name: unknown): string | null {
    const field =
      call('declares', this.getTableName(), text(name)) &&
      call('describeField', this[OWN].handle, text(name));
    if (field) {
      return Object.entries(field.attributes)
        .map((pair) => pair.join('='))
        .join();
    }
    return call('describeTable', this.getTableName()).attributes[text(name)] ?? null;
  }

  applyTemplate(name: unknown): void {
    const template = new GlideRecord('sys_template');
    if (!template.get('name', name)) return;
    if (template.getValue('next_child')) {
      missingMember('GlideRecord', 'applyTemplate(with child templates)');
    }
    this.applyEncodedQuery(template.getValue('template'));
  }

  // Writing

  initialize(): void {
    blank(this, false);
  }
  newRecord(): void {
    blank(this, true);
  }
  setNewGuid(): string {
    return call('chooseId', this[OWN].handle, null);
  }
  setNewGuidValue(id: unknown): void {
    call('chooseId', this[OWN].handle, text(id));
  }
  insert(): string | null {
    return act('insert', this[OWN].handle);
  }
  update(reason?: unknown): string | null {
    return act('update', this[OWN].handle, stored(reason));
  }
  deleteRecord(): boolean {
    return act('delete', this[OWN].handle);
  }
  updateMultiple(): void {
    act('updateMultiple', this[OWN].handle);
  }
  deleteMultiple(): void {
    act('deleteMultiple', this[OWN].handle);
  }

  updateWithReferences(reason?: unknown): string | null {
    act('saveReferences', this[OWN].handle);
    return this.update(reason);
  }

  insertWithReferences(): string | null {
    act('saveReferences', this[OWN].handle);
    return this.insert();
  }

  setWorkflow(on: unknown): void {
    call('switch', this[OWN].handle, 'workflow', flag(on, false));
  }
  setUseEngines(on: unknown): void {
    call('switch', this[OWN].handle, 'engines', flag(on, false));
  }
  autoSysFields(on: unknown): void {
    call('switch', this[OWN].handle, 'systemFields', flag(on, false));
  }
  setForceUpdate(on: unknown): void {
    call('switch', this[OWN].handle, 'forced', flag(on));
  }
  setAbortAction(on: unknown): void {
    act('abort', this[OWN].handle, flag(on, false));
  }
  isActionAborted(): boolean {
    return call('isAborted', this[OWN].handle);
  }
  isWorkflow(): boolean {
    return call('runsRules', this[OWN].handle);
  }
  getLastErrorMessage(): string | null {
    return call('lastError', this[OWN].handle);
  }

  // About the record

  operation(): string | null {
    return call('operationOf', this[OWN].handle);
  }
  getUniqueValue(): string | null {
    return this.getValue('sys_id');
  }
  getTableName(): string {
    return call('tableOf', this[OWN].handle);
  }
  getRecordClassName(): string {
    return call('classOf', this[OWN].handle);
  }
  getLabel(): string {
    return call('describeTable', this.getTableName()).label;
  }
  getClassDisplayValue(): string {
    return call('describeTable', this.getRecordClassName()).label;
  }
  getDisplayName(): string {
    return call('describeTable', this.getTableName()).displayField;
  }
  instanceOf(table: unknown): boolean {
    return call('describeTable', this.getRecordClassName()).lineage.includes(text(table));
  }
  isValid(): boolean {
    return call('describeTable', this.getTableName()).exists;
  }
  isValidRecord(): boolean {
    return !this[OWN].pastEnd && call('isStored', this[OWN].handle);
  }
  isNewRecord(): boolean {
    return call('isNew', this[OWN].handle);
  }

  getED(): object {
    return platformObject('GlideElementDescriptor', {
      getName: () => this.getTableName(),
      getLabel: () => this.getLabel(),
      getInternalType: () => 'collection',
    });
  }

  hasAttachments(): boolean {
    const attachments = new GlideRecord('sys_attachment');
    attachments.setLimit(1);
    return text(this) !== '' && attachments.get('table_sys_id', this);
  }

  getLink(withoutStack?: unknown): string {
    const table = this.getTableName();
    return `${table}.do?sys_id=${text(this)}${flag(withoutStack, false) ? '' : `&sysparm_stack=${table}_list.do?sysparm_query=active=true`}`;
  }

  canRead(): boolean {
    return call('can', this[OWN].handle, 'read', null);
  }
  canWrite(): boolean {
    return call('can', this[OWN].handle, 'write', null);
  }
  canCreate(): boolean {
    return call('can', this[OWN].handle, 'create', null);
  }
  canDelete(): boolean {
    return call('can', this[OWN].handle, 'delete', null);
  }
}

function blank(record: GlideRecord, prepared: boolean): void {
  act('blank', record[OWN].handle, prepared);
  Object.assign(record[OWN], { count: 0, position: -1, pastEnd: false, isWindow: false });
}
