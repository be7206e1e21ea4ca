// A record's fields as its properties: `current.state`.

import { getOrCreate } from '../../../core/collections.js';
import { isApplication } from '../global-only.js';
import type { ElementKind } from '../host/fields.js';
import { act, call, callerScope } from './bridge.js';
import { assignmentOf } from './dates/assignment.js';
import { elementAt, type GlideElement, type RecordMaker } from './element.js';
import { define, isProbe, missingMember, platformObject, stored, text } from './platform-object.js';
import type { GlideRecord } from './record.js';

/** Kept under a symbol, since any name could also be a field. */
export const OWN = Symbol('own');

export interface Own {
  recordFor: RecordMaker;
  handle: number;
  table: string;
  count: number;
  position: number;
  /** `next()` has run out of rows. */
  pastEnd: boolean;
  saved: number;
  /** `chooseWindow` has chosen its rows. */
  isWindow: boolean;
  elements: Map<string, GlideElement>;
}

const kinds = new Map<string, ElementKind>();

const namesakes = new Map<string, boolean>();

export function elementOf(
  { handle, table, elements, recordFor }: Own,
  path: string,
): GlideElement | undefined {
  let element = elements.get(path);
  if (element) return element;
  const kind = kinds.get(`${table}.${path}`) ?? call('kind', handle, path);
  if (!kind) return undefined;
  kinds.set(`${table}.${path}`, kind);
  elements.set(path, (element = elementAt({ handle, path, kind, recordFor })));
  return element;
}

/** A table may have a column called `next`, `query` or `operation`, like the method. */
function isAlsoColumn({ table }: Own, name: string): boolean {
  if (name !== 'next' && name !== 'query' && name !== 'operation') return false;
  const key = `${table}.${name}`;
  if (!namesakes.has(key)) namesakes.set(key, call('declares', table, name));
  return namesakes.get(key)!;
}

/**
 * Applications use such a name in both ways, so where a script calls it, it is the method with the
 * column's text.
 */
function namesake(record: GlideRecord, name: string): unknown {
  const element = elementOf(record[OWN], name);
  if (!call('isCalled', name)) return element;
  return Object.assign((Reflect.get(record, name) as () => unknown).bind(record), {
    toString: () => text(element),
  });
}

/** A record's catalog variables by name. One that it does not have is undefined. */
function variablesOf(record: GlideRecord): object {
  const holder = record[OWN].recordFor(...call('variables', record[OWN].handle))[OWN];
  const members = Object.fromEntries(
    call('fieldsOf', holder.handle).map((name) => [name, elementOf(holder, name)]),
  );
  define(members, { getElements: () => Object.values(members) });
  return new Proxy(members, {
    get(_, name) {
      if (typeof name === 'string' && !(name in members) && !isProbe(name)) {
        act('missingVariable', name);
      }
      return Reflect.get(members, name);
    },
    set: (_, name, value) => act('set', holder.handle, String(name), stored(value), 'assign'),
  });
}

export const fieldNames = (record: GlideRecord): string[] =>
  call('describeTable', record.getTableName()).fields;

/**
 * What scripts have put on a record that is no field, by handle. The rules that the record sets off
 * see it on `current`.
 */
const extras = new Map<number, Map<string, unknown>>();

/** What a record has beside its columns. In a scope they are among its keys. */
const BUILT_IN = new Map<string, (record: GlideRecord) => unknown>([
  [
    'sys_meta',
    (record) =>
      platformObject('sys_meta', { name: record.getTableName(), label: record.getLabel() }),
  ],
  ['sys_tags', () => ''],
]);

function propertyOf(record: GlideRecord, name: string): unknown {
  const extra = extras.get(record[OWN].handle);
  if (extra?.has(name)) return extra.get(name);
  return name === 'sys_meta'
    ? BUILT_IN.get(name)?.(record)
    : (elementOf(record[OWN], name) ?? BUILT_IN.get(name)?.(record));
}

export const FIELDS_AS_PROPERTIES: ProxyHandler<GlideRecord> = {
  get(record, key, receiver) {
    if (typeof key !== 'string') return Reflect.get(record, key, receiver);
    if (key in record) {
      return isAlsoColumn(record[OWN], key)
        ? namesake(record, key)
        : Reflect.get(record, key, receiver);
    }
    if (key === 'variables' && !call('declares', record[OWN].table, key)) {
      return variablesOf(record);
    }
    const value = propertyOf(record, key);
    return value === undefined
      ? missingMember('getAggregate' in record ? 'GlideAggregate' : 'GlideRecord', key)
      : value;
  },
  set(record, key, value) {
    if (typeof key !== 'string' || Object.hasOwn(record, key)) {
      return Reflect.set(record, key, value);
    }
    const { handle } = record[OWN];
    if (
      !extras.get(handle)?.has(key) &&
      act('set', handle, key, stored(value), assignmentOf(value))
    ) {
      return true;
    }
    if (key in record) return Reflect.set(record, key, value);
    getOrCreate(extras, handle, () => new Map()).set(key, value);
    return true;
  },
  has: (record, key) =>
    key in record || (typeof key === 'string' && propertyOf(record, key) !== undefined),
  ownKeys: (record) => [
    ...new Set([
      ...(isApplication(callerScope()) ? BUILT_IN.keys() : []),
      ...fieldNames(record),
      ...(extras.get(record[OWN].handle)?.keys() ?? []),
      ...Reflect.ownKeys(record),
    ]),
  ],
  getOwnPropertyDescriptor(record, key) {
    const value = typeof key === 'string' && !(key in record) ? propertyOf(record, key) : undefined;
    return value !== undefined
      ? { value, enumerable: true, configurable: true, writable: true }
      : Reflect.getOwnPropertyDescriptor(record, key);
  },
};
