// What the platform adds to JavaScript itself, and the parts of it that must not see the machine.
import { call, globals } from './bridge.js';
import { text } from './platform-object.js';

type Members = Record<string, unknown>;

export const Class = {
  create() {
    return function (this: { initialize?: (...values: unknown[]) => void }, ...values: unknown[]) {
      this.initialize?.(...values);
    };
  },
};

function define(target: object, members: Members): void {
  for (const [name, value] of Object.entries(members)) Object.defineProperty(target, name, { value, writable: true, configurable: true });
}

function extend(target: Members, source: Members): Members {
  for (const name in source) target[name] = source[name];
  return target;
}

export function extendLanguage(): void {
  define(Object, {
    extend,
    extendsObject: (parent: { prototype: object }, members: Members): object => Object.assign(Object.create(parent.prototype), members),
    clone: (source: Members): Members => extend({}, source),
  });
  // Many of the platform's strings are Java's, and scripts use their methods.
  define(String.prototype, {
    equals(this: string, other: unknown) { return String(this) === text(other); },
    equalsIgnoreCase(this: string, other: unknown) { return this.toLowerCase() === text(other).toLowerCase(); },
    contains(this: string, part: unknown) { return this.includes(text(part)); },
    isEmpty(this: string) { return this.length === 0; },
  });

  Math.random = () => call('random');
  const NativeDate = Date;
  NativeDate.now = () => call('now');
  globals.Date = NativeDate.prototype.constructor = new Proxy(NativeDate, {
    construct: (target, values, made) => Reflect.construct(target, values.length === 0 ? [call('now')] : values, made),
    apply: () => new NativeDate(call('now')).toString(),
  });
}
