import { GlideElement } from '../element.js';
import { platformObject, STORED, text } from '../platform-object.js';
import type { GlideRecord } from '../record.js';

const ENTITIES: readonly [string, string][] = [['&', '&amp;'], ['<', '&lt;'], ['>', '&gt;'], ['"', '&quot;'], ["'", '&#39;']];

export const escapeMarkup = (value: unknown, count = ENTITIES.length): string =>
  ENTITIES.slice(0, count).reduce((escaped, [plain, entity]) => escaped.replaceAll(plain, entity), text(value));

export const unescapeMarkup = (value: unknown): string => ENTITIES.reduceRight((plain, [sign, entity]) => plain.replaceAll(entity, sign), text(value));

const has = (value: unknown): boolean => value !== null && value !== undefined;
const nil = (value: unknown): boolean => !has(value) || String(value) === '';
const isJavaObject = (value: unknown): boolean => typeof value === 'object' && value !== null && STORED in value;
const log = (): void => {};

export const JSUtil = platformObject('JSUtil', {
  has,
  nil,
  isJavaObject,
  doesNotHave: (value: unknown): boolean => !has(value),
  notNil: (value: unknown): boolean => !nil(value),
  isEmpty: (value: unknown): boolean => nil(value) || (typeof value === 'object' && !isJavaObject(value) && Object.keys(value!).length === 0),
  type_of: (value: unknown): string => (!has(value) ? 'null' : value instanceof String || value instanceof Number || value instanceof Boolean ? typeof value.valueOf() : typeof value),
  instance_of: (value: unknown, kind: unknown): boolean => typeof kind === 'function' && value instanceof kind,
  toBoolean: (value: unknown): boolean => (typeof value === 'string' || value instanceof GlideElement ? text(value) === 'true' : Boolean(value)),
  getBooleanValue: (record: GlideRecord, field: unknown): boolean => ['1', 'true'].includes(record.getValue(field) ?? ''),
  contains: (container: object, item: unknown): boolean => Object.values(container).includes(item),
  escapeText: (value: unknown): string => escapeMarkup(value, 3),
  escapeAttr: (value: unknown): string => escapeMarkup(value, 4),
  unescapeText: unescapeMarkup,
  unescapeAttr: unescapeMarkup,
  logObject: log,
});

/** The global scope's older JSON include, which scripts construct. It also has the standard functions. */
export class LegacyJson {
  static readonly parse = JSON.parse;
  static readonly stringify = JSON.stringify;

  encode(value: unknown): string { return LegacyJson.stringify(value); }
  stringify(value: unknown): string { return this.encode(value); }
  decode(source: unknown): unknown { return LegacyJson.parse(text(source)); }
  parse(source: unknown): unknown { return this.decode(source); }
}

/** A logger. The log is no part of the prediction. */
export class GSLog {
  static readonly DEBUG = 'debug';
  static readonly INFO = 'info';
  static readonly WARNING = 'warning';
  static readonly ERROR = 'err';

  atLevel(): boolean { return false; }
  debugOn(): boolean { return false; }
}

for (const name of ['log', 'logDebug', 'logInfo', 'logNotice', 'logWarning', 'logErr', 'logCrit', 'logAlert', 'logEmerg', 'debug', 'info', 'warn', 'error', 'setLevel', 'setLog4J', 'includeTimestamp', 'disableDatabaseLogs']) {
  Object.defineProperty(GSLog.prototype, name, { value(this: GSLog) { return this; } });
}

/** The base of client-callable includes. On the server there is no request, so it has no parameters. */
export class AbstractAjaxProcessor {
  getParameter(): undefined { return undefined; }
}
