import { call } from './bridge.js';

/** What an object of ours is worth in a field or a query. */
export const STORED = Symbol('stored');

export interface Storable {
  [STORED](): string;
}

/** Names that the language and libraries probe any object for. */
const PROBES = new Set([
  'toJSON',
  'then',
  'constructor',
  'prototype',
  'length',
  'type',
  '__esModule',
  'default',
]);

export const isProbe = (name: string): boolean => PROBES.has(name);

/** A value as a field would store it; null for null and undefined. */
export function stored(value: unknown): string | null {
  if (value === null || value === undefined) return null;
  if (typeof value !== 'object') return String(value);
  if (STORED in value) return (value as Storable)[STORED]();
  return value instanceof Date ? value.toISOString().slice(0, 19).replace('T', ' ') : String(value);
}

export const text = (value: unknown): string => stored(value) ?? '';

/** Java takes `'false'` for false where it wants a boolean. */
export const flag = (value: unknown, fallback = true): boolean =>
  value === undefined ? fallback : !['', 'false', '0'].includes(text(value));

/**
 * Stops the script if `name` is meant as a method or a constant of `owner`, which then is one that
 * we lack.
 */
export function missingMember(owner: string, name: string | symbol): undefined {
  if (typeof name === 'string' && !isProbe(name)) call('member', owner, name);
  return undefined;
}

/** An object whose unknown members are gaps, not `undefined`. */
export function platformObject<T extends object>(name: string, members: T): T {
  return new Proxy(members, {
    get: (target, key, receiver) =>
      key in target ? Reflect.get(target, key, receiver) : missingMember(name, key),
  });
}

type Constructor = abstract new (...values: never[]) => object;

/** The end of a prototype chain, at which unknown members of an instance are gaps. */
export const lackingMembers = (name: string): object => platformObject(name, {});

/**
 * A class as scripts know it: callable without `new`, and with gaps for the members that we lack. A
 * record guards itself.
 */
export function platformClass<T extends Constructor>(
  name: string,
  made: T,
  guardInstances = true,
): T {
  if (guardInstances && Object.getPrototypeOf(made.prototype) === Object.prototype) {
    Object.setPrototypeOf(made.prototype, lackingMembers(name));
  }
  made.prototype.constructor = new Proxy(made, {
    apply: (target, _, values) => Reflect.construct(target, values),
    get: (target, key) => (key in target ? Reflect.get(target, key) : missingMember(name, key)),
  });
  return made.prototype.constructor;
}

/** Adds members that `for…in` does not list, as a class's own are not. */
export function define(target: object, members: Readonly<Record<string, unknown>>): void {
  for (const [name, value] of Object.entries(members)) {
    Object.defineProperty(target, name, { value, writable: true, configurable: true });
  }
}

/**
 * Stands for each method that changes nothing that is predicted. `docs/glide-api.md` marks them by
 * it.
 */
function inert(): void {}

export const inertMethods = (...names: string[]): Record<string, typeof inert> =>
  Object.fromEntries(names.map((name) => [name, inert]));

/** An array that also answers to the methods of a Java list, which is what global APIs return. */
export function javaList<T>(items: T[]): T[] {
  const iterator = () => {
    let index = 0;
    return { hasNext: () => index < items.length, next: () => items[index++] };
  };
  define(items, {
    size: () => items.length,
    get: (index: number) => items[index],
    isEmpty: () => items.length === 0,
    contains: (item: unknown) => items.some((other) => text(other) === text(item)),
    toArray: () => [...items],
    add: (item: T) => items.push(item) > 0,
    addAll: (others: T[]) => items.push(...others) > 0,
    iterator,
  });
  return items;
}
