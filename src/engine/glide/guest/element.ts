import { parseTime } from '../../../core/time.js';
import type { Choice } from '../../../platform/schema.js';
import type { ElementKind } from '../host/fields.js';
import type { Denomination } from '../host/money.js';
import { accessAllowed } from './access.js';
import { act, call } from './bridge.js';
import { assignmentOf } from './dates/assignment.js';
import { GlideDate, GlideDateTime, GlideDuration, GlideTime } from './dates/date-time.js';
import { GlideElementDescriptor } from './descriptor.js';
import { escapeAttribute, escapeText } from './markup.js';
import { define, javaList, missingMember, stored, STORED, text } from './platform-object.js';
import type { GlideRecord } from './record.js';
import { withPairs } from './utilities/name-values.js';

/** Kept under a symbol, since any name could also be a field to dot-walk to. */
const AT = Symbol('at');

export type RecordMaker = (handle: number, table: string) => GlideRecord;

interface Place {
  handle: number;
  path: string;
  kind: ElementKind;
  recordFor: RecordMaker;
  error?: string;
}

function blankTimeOf(type: string): GlideDateTime {
  if (type === 'glide_date') return new GlideDate();
  if (type === 'glide_time') return new GlideTime(0);
  return /duration|timer/.test(type) ? new GlideDuration() : new GlideDateTime(0);
}

/** A live view of one field of a record: it shows whichever row the record stands on now. */
export class GlideElement {
  readonly [AT]: Place;

  constructor(place: Place) {
    this[AT] = place;
  }

  [STORED](): string {
    return call('get', this[AT].handle, this[AT].path);
  }
  [Symbol.toPrimitive](hint: string): string | number | boolean {
    return hint === 'string' ? this[STORED]() : primitive(this);
  }
  toString(): string {
    return this[STORED]();
  }
  valueOf(): string | number | boolean {
    return primitive(this);
  }
  toJSON(): object {
    return {};
  }

  nil(): boolean {
    return this[STORED]() === '';
  }
  isNil(): boolean {
    return this.nil();
  }
  hasValue(): boolean {
    return !this.nil();
  }
  getValue(): string | null {
    return call('rawValue', this[AT].handle, this[AT].path);
  }
  getDisplayValue(longest?: number): string {
    return (call('display', this[AT].handle, this[AT].path) ?? '').slice(0, longest);
  }
  getChoiceValue(): string {
    return this.getDisplayValue();
  }
  getDisplayValueExt(longest: number, fallback: unknown): string {
    return this.getDisplayValue(longest) || text(fallback);
  }
  getTextAreaDisplayValue(): string {
    return escapeText(this.getDisplayValue());
  }
  getHTMLValue(longest?: number): string {
    return this[STORED]().slice(0, longest);
  }
  getHTMLValueExt(longest: number, fallback: unknown): string {
    return this.getHTMLValue(longest) || text(fallback);
  }
  getEscapedValue(): string {
    return escapeAttribute(this);
  }
  getXMLValue(): string {
    return escapeText(this);
  }
  getElementValue(field: unknown): string | null {
    return this.getGlideRecord().getValue(field);
  }
  getGlideRecord(): GlideRecord {
    return this[AT].recordFor(this[AT].handle, call('tableOf', this[AT].handle));
  }
  getJournalEntry(count: unknown = 1): string {
    return call('journal', this[AT].handle, this[AT].path, Number(count));
  }
  getRefRecord(): GlideRecord {
    return this[AT].recordFor(...call('referenced', this[AT].handle, this[AT].path));
  }
  getCurrencyString(): string {
    const { code, amount } = moneyOf(this, 'entered');
    return `${code};${amount}`;
  }

  getChoices(dependent?: unknown): string[] {
    const all: Omit<Choice, 'inactive'>[] = call('choices', this[AT].handle, this[AT].path);
    const choices = all.filter(
      (choice) => !text(dependent) || choice.dependentValue === text(dependent),
    );
    return javaList([...new Set(choices.map(({ value }) => value))]);
  }

  setValue(value: unknown): void {
    act('set', this[AT].handle, this[AT].path, stored(value), 'setValue');
  }
  setDisplayValue(value: unknown): void {
    act('set', this[AT].handle, this[AT].path, stored(value), 'display');
  }
  setJournalEntry(value: unknown): void {
    act('set', this[AT].handle, this[AT].path, stored(value), 'assign');
  }
  setDateNumericValue(ms: unknown): void {
    this.setValue(new GlideDateTime(Number(ms)));
  }
  setInitialValue(value: unknown): void {
    this.setValue(value);
  }
  setError(message: unknown): void {
    act('message', 'error', (this[AT].error = text(message)));
  }
  getError(): string | null {
    return this[AT].error ?? null;
  }

  changes(): boolean {
    return call('changes', this[AT].handle, this[AT].path);
  }
  changesTo(value: unknown): boolean {
    return call('changes', this[AT].handle, this[AT].path, 'to', text(value));
  }
  changesFrom(value: unknown): boolean {
    return call('changes', this[AT].handle, this[AT].path, 'from', text(value));
  }

  dateNumericValue(): number {
    return parseTime(this[STORED]()) ?? 0;
  }
  getDurationValue(): string {
    return new GlideDuration(this.dateNumericValue()).getDurationValue();
  }

  getGlideObject(): GlideDateTime | null {
    if (this[AT].kind !== 'time' && this[AT].kind !== 'inferred') return null;

    const type = this.getED().getInternalType();
    const made = blankTimeOf(type);
    made.setValue(this[STORED]());
    call('glideObject', this[AT].handle, this[AT].path);
    return made;
  }

  getED(): GlideElementDescriptor {
    return new GlideElementDescriptor(call('describeField', this[AT].handle, this[AT].path)!);
  }
  getName(): string {
    return this[AT].path.split('.').at(-1)!;
  }
  getLabel(): string {
    return this.getED().getLabel();
  }
  getTableName(): string {
    return call('describeField', this[AT].handle, this[AT].path)!.table;
  }
  getBaseTableName(): string {
    return this.getED().getTableName();
  }
  getReferenceTable(): string {
    return this.getED().getReference();
  }
  getAttribute(name: unknown): string | null {
    return this.getED().getAttribute(name);
  }
  getBooleanAttribute(name: unknown): boolean {
    return this.getAttribute(name) === 'true';
  }
  hasAttribute(name: unknown): boolean {
    return this.getAttribute(name) !== null;
  }

  canRead(): boolean {
    return call('can', this[AT].handle, 'read', this[AT].path);
  }
  canWrite(): boolean {
    return call('can', this[AT].handle, 'write', this[AT].path);
  }
  canCreate(): boolean {
    return call('can', this[AT].handle, 'create', this[AT].path);
  }
  hasRightsTo(): boolean {
    return accessAllowed('hasRightsTo');
  }
}

export function elementAt(place: Place): GlideElement {
  const element = new GlideElement(place);
  return place.kind === 'pairs' ? withPairs(element) : element;
}

function moneyOf(element: GlideElement, denomination: Denomination) {
  return call('money', element[AT].handle, element[AT].path, denomination);
}

function primitive(element: GlideElement): string | number | boolean {
  const value = element[STORED]();
  const { kind } = element[AT];
  if (kind === 'boolean' || (kind === 'inferred' && (value === 'true' || value === 'false'))) {
    return value === 'true';
  }
  return value !== '' &&
    (kind === 'number' || (kind === 'inferred' && /^-?(0|[1-9]\d{0,14})$/.test(value)))
    ? Number(value)
    : value;
}

/**
 * What a value counts as in a test: an empty or false field is falsy, as no JavaScript object can
 * be.
 */
export function truthValue(value: unknown): unknown {
  if (!(value instanceof GlideElement)) return value;
  const plain = primitive(value);
  if (plain === 0 && !call('assumes', 'element_truthiness')) return plain;
  return plain === '' || plain === false ? plain : value;
}

/** `==`, under which a field equals its value, its text, and another field with the same value. */
export function isEqual(a: unknown, b: unknown): boolean {
  const [element, other] = a instanceof GlideElement ? [a, b] : [b, a];
  // oxlint-disable-next-line eqeqeq -- this is the operator that the script wrote
  if (!(element instanceof GlideElement)) return a == b;
  if (other === null || other === undefined) {
    return element.nil() && call('assumes', 'element_equals_null');
  }
  const value = primitive(element);
  if (typeof other === 'boolean') {
    return String(value) === String(other) || (value === '' && !other) || value === Number(other);
  }
  if (typeof other === 'number') return value !== '' && Number(value) === other;
  const theirs = text(other);
  if (typeof value === 'number') return theirs !== '' && Number(theirs) === value;
  return (
    String(value) === theirs || (typeof value === 'boolean' && theirs === String(Number(value)))
  );
}

function walk(element: GlideElement, name: string): GlideElement | undefined {
  const { handle, path, kind } = element[AT];
  const walkable =
    /^[a-z][a-z0-9_]*$/.test(name) &&
    (kind === 'reference' ||
      (kind === 'inferred' && !(name in String.prototype) && name !== 'then'));
  const found = walkable ? call('kind', handle, `${path}.${name}`) : null;
  return found
    ? elementAt({
        handle,
        path: `${path}.${name}`,
        kind: found,
        recordFor: element[AT].recordFor,
      })
    : undefined;
}

for (const [start, codeMethod, denomination] of [
  ['getCurrency', 'getCurrencyCode', 'entered'],
  ['getSession', 'getSessionCurrencyCode', 'session'],
  ['getReference', 'getReferenceCurrencyCode', 'reference'],
] as const) {
  const giving = (part: 'amount' | 'display' | 'code') =>
    function (this: GlideElement) {
      return moneyOf(this, denomination)[part];
    };
  define(GlideElement.prototype, {
    [`${start}Value`]: giving('amount'),
    [`${start}DisplayValue`]: giving('display'),
    [codeMethod]: giving('code'),
  });
}

// Any other name is a field to dot-walk to, or a string's member.
Object.setPrototypeOf(
  GlideElement.prototype,
  new Proxy(
    {},
    {
      get(target, key, element: GlideElement) {
        if (typeof key !== 'string' || key in target || !element[AT]) {
          return Reflect.get(target, key, element);
        }
        if (key === 'variables' && element[AT].kind === 'reference') {
          return Reflect.get(element.getRefRecord(), 'variables');
        }
        const walked = walk(element, key);
        if (walked || !(key in String.prototype)) {
          return walked ?? missingMember('GlideElement', key);
        }
        const value = element[STORED]();
        const member: unknown = value === '' ? undefined : Reflect.get(Object(value), key);
        return typeof member === 'function' ? member.bind(value) : member;
      },
      set(_, key, value, element: GlideElement) {
        if (typeof key === 'string' && element[AT]) {
          act(
            'set',
            element[AT].handle,
            `${element[AT].path}.${key}`,
            stored(value),
            assignmentOf(value),
          );
        } else Object.defineProperty(element, key, { value, writable: true });
        return true;
      },
    },
  ),
);
