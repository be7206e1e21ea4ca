import { act, call, state } from './bridge.js';
import { platformObject, stored, text } from './platform-object.js';
import { handleOf } from './record.js';
import { include } from './runtime.js';
import { base64Decode, base64Encode } from './stock/text.js';
import { DATE_FUNCTIONS } from './system-dates.js';
import { GlideUser, roleList, session } from './user.js';

/** The log is no part of the prediction. */
const log = (): void => {};

function queueEvent(name: unknown, record: unknown, first?: unknown, second?: unknown): void {
  act('event', text(name), handleOf(record), text(first), text(second));
}

export const gs = platformObject('gs', {
  ...DATE_FUNCTIONS,

  log, info: log, warn: log, error: log, debug: log, print: log, logError: log, logWarning: log,
  isDebugging: (): boolean => false,
  addInfoMessage: (message: unknown): void => act('message', 'info', text(message)),
  addErrorMessage: (message: unknown): void => act('message', 'error', text(message)),

  getMessage(message: unknown, ...values: unknown[]): string {
    const parts = values.flat();
    return text(message).replace(/\{(\d+)\}/g, (slot, at: string) => stored(parts[Number(at)]) ?? slot);
  },

  nil: (value: unknown): boolean => text(value) === '' && !(typeof value === 'object' && handleOf(value) !== null),
  getProperty: (name: unknown, fallback?: unknown): string | null => call('property', text(name)) ?? stored(fallback),
  setProperty: (name: unknown, value: unknown): void => act('setProperty', text(name), text(value)),
  generateGUID: (): string => call('newId'),
  tableExists: (name: unknown): boolean => call('describeTable', text(name)).exists,
  getCurrentScopeName: (): string => (state.namespace === 'global' ? 'rhino.global' : state.namespace),

  include(name: unknown): boolean {
    const [first = '', second] = text(name).split('.');
    if (!((second ?? first) in globalThis)) include(second ?? first, state.namespace, second === undefined ? null : first);
    return true;
  },

  eventQueue: queueEvent,

  /** One for a later time is listed, and its script actions are left to that time. */
  eventQueueScheduled(name: unknown, record: unknown, first: unknown, second: unknown, time: unknown): void {
    if (text(time) <= DATE_FUNCTIONS.nowNoTZ()) queueEvent(name, record, first, second);
    else act('effect', 'event', `The event ${text(name)} is scheduled for ${text(time)}.`, text(name));
  },

  getUser: (): GlideUser => new GlideUser(),
  getUserID: (): string => new GlideUser().getID(),
  userID: (): string => new GlideUser().getID(),
  getUserName: (): string => call('userName'),
  getUserDisplayName: (): string => new GlideUser().getDisplayName(),
  getPreference: (name: unknown, fallback?: unknown): string | null => new GlideUser().getPreference(name) ?? stored(fallback),
  hasRole: (roles: unknown): boolean => call('hasRole', roleList(roles), false),
  hasRoleExactly: (roles: unknown): boolean => call('hasRole', roleList(roles), true),
  getSession: (): typeof session => session,
  isInteractive: session.isInteractive,
  isLoggedIn: session.isLoggedIn,
  isMobile: (): boolean => false,
  getImpersonatingUserName: (): null => null,

  /** These steer the browser of a user who saves a form; a caller of the API has none. */
  setRedirect: log,
  setReturn: log,

  base64Encode,
  base64Decode,
  urlEncode: (value: unknown): string => encodeURIComponent(text(value)).replace(/[!'()~]/g, (found) => `%${found.charCodeAt(0).toString(16).toUpperCase()}`).replaceAll('%20', '+'),
  urlDecode: (value: unknown): string => decodeURIComponent(text(value).replaceAll('+', ' ')),
});
