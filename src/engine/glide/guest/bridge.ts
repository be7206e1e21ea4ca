import { lineIn, moduleIn, scopeIn } from '../../sandbox/stack.js';
import type { HOST_CALLS } from '../host/calls.js';

type Calls = typeof HOST_CALLS;
type ArgumentsOf<Name extends keyof Calls> = Calls[Name] extends (
  tx: never,
  ...values: infer Values
) => unknown
  ? Values
  : never;

/** The sandbox's global object, which scripts share. */
export const globals = globalThis as unknown as Record<string, unknown>;

// Scripts may replace any of these, so the originals are kept, and the door is taken out of their
// reach.
const { stringify, parse } = JSON;
const NativeError = Error;
const host = globals.__host as (request: string) => string;
delete globals.__host;

export const state = {
  /** The host has stopped the running script, which must unwind without running its handlers. */
  halted: false,
  /** The name of the running script's scope; empty when the sources do not say. */
  namespace: 'global',
  /** Counts the scripts that have started. */
  entries: 0,
  /** A module, or a script outside the global scope, has run. Until then no stack need be read. */
  hasScopes: false,
};

let firstHalt: Error | undefined;

/** Always the error from where the script stopped: a handler's line would hide the lines before it. */
export const halt = (): Error => (firstHalt ??= new NativeError('The script was stopped.'));

function send(request: unknown[]): unknown {
  const { current, previous, event, answer } = globals;
  const { entries, namespace } = state;
  const reply = host(stringify(request));
  // Other scripts ran during the call, each with records of its own.
  if (state.entries !== entries) {
    globals.current = current;
    globals.previous = previous;
    globals.event = event;
    globals.answer = answer;
    state.namespace = namespace;
  }
  if (!state.halted) firstHalt = undefined;
  state.halted = reply === '!';
  if (state.halted) throw halt();
  return parse(reply);
}

export const call = <Name extends keyof Calls>(
  name: Name,
  ...values: ArgumentsOf<Name>
): ReturnType<Calls[Name]> => send([name, 0, ...values]) as ReturnType<Calls[Name]>;

/** A call that changes something, and so says which line of the rule made it. */
export function act<Name extends keyof Calls>(
  name: Name,
  ...values: ArgumentsOf<Name>
): ReturnType<Calls[Name]> {
  const { stack = '' } = new NativeError();
  const line = lineIn(stack);
  const origin = state.hasScopes
    ? { line, scope: scopeIn(stack, state.namespace), module: moduleIn(stack) }
    : line;
  return send([name, origin, ...values]) as ReturnType<Calls[Name]>;
}

/** The scope of the nearest script that is running, which an include brings with it. */
export const callerScope = (): string =>
  state.hasScopes ? scopeIn(new NativeError().stack ?? '', state.namespace) : state.namespace;

export const toJson = (value: unknown): string => stringify(value);
