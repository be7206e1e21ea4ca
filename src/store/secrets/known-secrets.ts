import type { Action } from '../../core/action.js';
import { isObject, getOrCreate } from '../../core/collections.js';
import { isSysId } from '../../core/ids.js';
import { fieldFromDictionary } from '../../platform/table.js';
import { isSecretField, MASK, SHORTEST_TO_HUNT, spellingsOf } from './secrets.js';

/** Replaces each known secret in a text. */
export type Hide = (text: string) => string;

/** Keys of a prediction or a transcript that hold names and ids, never values. */
const NAMING_KEYS = new Set([
  'op',
  'table',
  'sys_id',
  'field',
  'basis',
  'kind',
  'outcome',
  'rule',
  'when',
  'result',
  'fate',
  'role',
]);

/** Where there is no dictionary, only its name can show that a parameter or a column is secret. */
export const isSecretName = (name: string): boolean =>
  isSecretField(fieldFromDictionary({ element: name }));

/** A copy of a tool call's parameters, at any depth, without their secrets. */
export function maskParameters(value: unknown, hide: Hide, name = ''): unknown {
  if (value && isSecretName(name)) return MASK;
  if (typeof value === 'string') return hide(value);
  if (Array.isArray(value)) return value.map((item) => maskParameters(item, hide));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, maskParameters(item, hide, key)]),
  );
}

/**
 * The secrets that have been found, and the fields that hold them. Whatever is shown, saved or sent
 * to a model is masked by one of these.
 */
export class Secrets {
  /**
   * By their first characters, so that a text is read once however many passwords an instance has.
   */
  private readonly spellings = new Map<string, Set<string>>();
  private readonly fields = new Set<string>();
  private readonly layers: readonly Secrets[];

  /** It knows all that `inherited` know, and adds nothing to them. */
  constructor(...inherited: readonly Secrets[]) {
    this.layers = [this, ...inherited.flatMap(({ layers }) => layers)];
  }

  add(value: string): void {
    if (value === MASK) return;
    for (const spelling of spellingsOf(value)) {
      getOrCreate(this.spellings, spelling.slice(0, SHORTEST_TO_HUNT), () => new Set()).add(
        spelling,
      );
    }
  }

  addField(id: string, field: string): void {
    this.fields.add(`${id} ${field}`);
  }

  readonly hide: Hide = (text) => {
    const layers = this.layers.filter(({ spellings }) => spellings.size > 0);
    if (layers.length === 0) return text;
    function lengthAt(index: number): number {
      let longest = 0;
      for (const { spellings } of layers) {
        for (const spelling of spellings.get(text.slice(index, index + SHORTEST_TO_HUNT)) ?? []) {
          if (text.startsWith(spelling, index)) longest = Math.max(longest, spelling.length);
        }
      }
      return longest;
    }
    // An id holds the digits of a PIN only by chance.
    if (isSysId(text)) return lengthAt(0) === text.length ? MASK : text;
    let hidden = '';
    let end = 0;
    for (let index = 0; index < text.length; index++) {
      const length = lengthAt(index);
      if (length === 0) continue;
      if (index >= end) hidden += text.slice(end, index) + MASK;
      end = Math.max(end, index + length);
    }
    return hidden + text.slice(end);
  };

  /**
   * A prediction, or any part of one, with its secret fields masked, and each secret wherever else
   * it turns up.
   */
  mask<T>(value: T): T {
    return this.layers.some(({ spellings, fields }) => spellings.size + fields.size > 0)
      ? (this.maskDeep(value) as T)
      : value;
  }

  maskAction(action: Action): Action {
    if (!action.values) return action;
    const values = Object.entries(action.values).map(([name, value]) => [
      name,
      value && this.hasField(action.sys_id ?? '', name) ? MASK : this.hide(value),
    ]);
    return { ...action, values: Object.fromEntries(values) };
  }

  private hasField(id: string, field: string): boolean {
    return this.layers.some(({ fields }) => fields.has(`${id} ${field}`));
  }

  private maskDeep(value: unknown): unknown {
    if (typeof value === 'string') return this.hide(value);
    if (Array.isArray(value)) return value.map((item) => this.maskDeep(item));
    if (!isObject(value)) return value;
    const isSecret = this.hasField(String(value.sys_id), String(value.field));
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => {
        if (isSecret && (key === 'old' || key === 'new')) return [key, item && MASK];
        return [key, NAMING_KEYS.has(key) && typeof item === 'string' ? item : this.maskDeep(item)];
      }),
    );
  }
}
