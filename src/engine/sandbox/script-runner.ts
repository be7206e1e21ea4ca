import { getOrCreate } from '../../core/collections.js';
import { compile, type Script } from '../../scripts/compile.js';
import { GLOBAL } from '../configuration/script-includes.js';
import { SCOPE_ERROR } from '../glide/global-only.js';
import { Stopped, type Frame } from '../transaction/frame.js';
import type { RecordState } from '../transaction/record-state.js';
import type { Transaction } from '../transaction/transaction.js';
import { Coverage } from './coverage.js';
import { GlobalVariables } from './global-variables.js';
import { type Completion, type Sandbox, type SandboxHost } from './sandbox.js';
import { ScriptLimits } from './script-limits.js';
import { RULE_FILE, type FileLine } from './stack.js';

/** The reply that tells the guest to unwind. */
const HALT = '!';
/** Errors that the language raises, which may be our fault as easily as the script's. */
const ACCIDENTS = new Set(['TypeError', 'ReferenceError', 'SyntaxError', 'RangeError']);

const guestGlobals = new Map<string, boolean>();

/** Where in a script a call was made. */
interface Origin {
  line: number;
  scope?: string;
  module?: FileLine;
}

/** The functions that a script may call, by name. */
export type HostCalls = Readonly<Record<string, (tx: Transaction, ...values: never[]) => unknown>>;

/**
 * Runs scripts in the sandbox for the running actor, within the limits, and answers their calls.
 */
export class ScriptRunner implements SandboxHost {
  /** The includes that are loaded, by sys_id. */
  readonly loaded = new Set<string>();
  readonly coverage = new Coverage();
  readonly limits: ScriptLimits;
  /**
   * At the start of a call that changes something: the scope of the script that made it, where that
   * may differ from the actor's. An include runs in its own.
   */
  callerScope: string | undefined;
  private readonly globals: GlobalVariables;
  private readonly records: RecordState[] = [];

  private readonly seen = new Set<Script>();

  constructor(
    private readonly tx: Transaction,
    private readonly sandbox: Sandbox,
    private readonly hostCalls: HostCalls,
  ) {
    this.limits = new ScriptLimits(tx);
    this.globals = new GlobalVariables(tx);
    this.reset();
  }

  /** Starts a new context. No script may be running. */
  reset(): void {
    this.sandbox.reset(this);
    this.loaded.clear();
    this.globals.clear();
  }

  /** Whether the Glide API has a global of this name. */
  provides(name: string): boolean {
    return getOrCreate(
      guestGlobals,
      name,
      () => this.sandbox.evaluate(`__provides(${JSON.stringify(name)})`, 'support.js').truthy,
    );
  }

  /**
   * Whether any script so far calls a method of this name, which tells a missing method from a
   * missing field.
   */
  isCalled(name: string): boolean {
    return this.some((script) => script.analysis.called.has(name));
  }

  /** Whether any script so far passes a test. */
  some(test: (script: Script) => boolean): boolean {
    return [...this.seen].some((script) => !script.fault && test(script));
  }

  /** The rule's script that has left a variable or a function of this name for later ones. */
  declaring(name: string): Script | undefined {
    return this.globals.declaring(name);
  }

  handleOf(record: RecordState): number {
    const most = this.tx.link.limits.records;
    if (record.handle === 0 && this.records.length >= most) {
      this.tx.stop('limit', `Scripts opened ${most} records.`);
    }
    return (record.handle ||= this.records.push(record));
  }

  record(handle: number): RecordState {
    return (
      this.records[handle - 1] ??
      this.tx.stop('script_error', 'A GlideRecord method was called on something else.')
    );
  }

  /** Runs an actor's main script: the one whose lines its causes name. */
  runMain(source: string): void {
    const { frame } = this.tx;
    const script = compile(source);
    this.globals.note(script, frame);
    frame.inMainScript = true;
    const isCounted = this.tx.job.coverage && !script.fault;
    try {
      this.run(script, isCounted ? this.coverage.start(script, frame) : script.code, RULE_FILE);
    } finally {
      if (isCounted) this.coverage.end(frame);
      this.globals.markWrites(script, frame);
    }
  }

  /** Runs a condition, a default or a value, as part of the running actor's turn. */
  evaluate(source: string): Completion {
    const script = compile(source);
    return this.run(script, script.code, 'expression.js');
  }

  /**
   * Runs a filter's value or a dynamic default. Its text may be another scope's, so nothing is
   * refused to it.
   */
  evaluateValue(source: string): Completion {
    const script = compile(source);
    return this.run(script, script.code, 'expression.js', false);
  }

  /** Takes note of code that a script has asked for, and that is about to run. */
  admit(script: Script): void {
    this.seen.add(script);
    this.tx.configuration.includes.expect([script.source], [], this.tx.configuration.remote);
  }

  /** Runs code that a script has asked for. An exception is that script's to catch. */
  evaluateNested(script: Script, code: string, name: string, file: string): Completion {
    if (script.fault) {
      this.tx.stop('unreadable_script', `${name} cannot be run: ${script.fault}.`, name);
    }
    this.admit(script);
    const completion = this.sandbox.evaluate(code, file);
    if (completion.error?.name === 'InternalError') {
      this.limits.endOnInternalError(completion.error.message);
    }
    if (this.tx.frame.stop) throw new Stopped();
    return completion;
  }

  call(request: string): string {
    const { tx } = this;
    if (!this.limits.admitCall(request)) return HALT;
    let reply: unknown;
    try {
      const [name, given, ...values] = JSON.parse(request) as [string, number | Origin, ...never[]];
      const { line, scope, module }: Origin = typeof given === 'number' ? { line: given } : given;
      if (line > 0 && tx.frame.inMainScript) {
        tx.frame.line = line;
        tx.frame.module = module;
      }
      this.callerScope = scope;
      reply = this.hostCalls[name]?.(tx, ...values);
    } catch (error) {
      // A script can pass anything, and what breaks a call must not end the prediction.
      if (error instanceof TypeError || error instanceof RangeError) {
        tx.halt('script_error', `A Glide API call failed: ${error.message}`);
      } else if (!(error instanceof Stopped)) throw error;
    }
    this.limits.countCall();
    return tx.frame.stop ? HALT : JSON.stringify(reply ?? null);
  }

  shouldInterrupt(): boolean {
    return this.limits.shouldInterrupt();
  }

  private run(script: Script, code: string, file: string, inScope = true): Completion {
    const { tx } = this;
    const { frame } = tx;
    if (script.fault) {
      tx.stop('unreadable_script', `Its script cannot be run: ${script.fault}.`, frame.ruleName);
    }
    if (this.limits.wasPassedBy(script)) {
      tx.stop('limit', 'It passed a limit earlier, and was not run again.');
    }
    this.seen.add(script);
    this.globals.checkReads(script);
    const prelude = this.prelude(frame, inScope);
    const isRule = file === RULE_FILE;
    const completion = this.limits.within(script, () =>
      this.sandbox.evaluate(prelude + code, file, isRule),
    );
    const error = completion?.error;
    if (error && isRule && frame.inMainScript && error.line > 0) {
      Object.assign(frame, { line: error.line, module: error.module });
    }
    if (frame.stop) Object.assign(frame.stop, frame.position);
    if (frame.stop || !completion) throw new Stopped();
    if (error) this.fail(frame, error);
    return completion;
  }

  /**
   * Sets `current` and its kin. It shares the first line with the script, so that line numbers stay
   * right.
   */
  private prelude({ actor }: Frame, inScope: boolean): string {
    const handle = (record: RecordState | undefined) =>
      record ? `[${this.handleOf(record)},${JSON.stringify(record.table.name)}]` : 'null';
    const namespace = actor.scope
      ? (this.tx.link.run(this.tx.configuration.includes.namespaceOf(actor.scope)) ?? '')
      : GLOBAL;
    const { current, event } = actor;
    const scope = inScope || namespace === GLOBAL ? namespace : '';
    return `__enter(${handle(current)},${handle(current?.writing?.previous)},${handle(event)},${JSON.stringify(scope)});`;
  }

  private fail(frame: Frame, { name, message }: NonNullable<Completion['error']>): never {
    const { tx } = this;
    frame.thrown = name ? `${name}: ${message}` : message;

    if (ACCIDENTS.has(name)) {
      tx.stop('script_error', `Its script failed with ${frame.thrown}`, name);
    }
    // A refusal has its message already.
    if (name !== SCOPE_ERROR) tx.report.messages.add(tx.notice('exception', frame.thrown));
    throw new Stopped();
  }
}
