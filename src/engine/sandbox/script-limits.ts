import type { Script } from '../../scripts/compile.js';
import { BULK_LIMITS, LIMITS, OUT_OF_TIME } from '../limits.js';
import type { Transaction } from '../transaction/transaction.js';
import { OutOfMemory, type Completion } from './sandbox.js';

const SHORTEST_ALLOWANCE_MS = 100;

/** One script that is running. */
interface RunningScript {
  script: Script;
  calls: number;
  /** When its own time is up, on the script clock. */
  deadline: number;
}

/** Keeps scripts within their time and memory. */
export class ScriptLimits {
  /** Whether any script ran into a limit, which makes further runs too costly. */
  limited = false;
  private readonly runs: RunningScript[] = [];
  private readonly runaways = new Set<Script>();
  private textPassed = 0;

  constructor(private readonly tx: Transaction) {}

  wasPassedBy(script: Script): boolean {
    return this.runaways.has(script);
  }

  /** Undefined when the script was stopped before it began. */
  within(script: Script, evaluate: () => Completion): Completion | undefined {
    const { link, frame } = this.tx;
    const ownMs =
      frame.actor.cause.kind === 'script' ? BULK_LIMITS.backgroundScriptMs : LIMITS.scriptMs;
    const share = Math.max(link.remainingMs() / 3, SHORTEST_ALLOWANCE_MS);
    return this.uncharged(() => {
      const run = {
        script,
        calls: 0,
        deadline: link.scriptClock() + Math.min(ownMs, share),
      };
      this.runs.push(run);
      this.progress(run, 0);
      const ending = this.shouldInterrupt() ? undefined : evaluate();
      if (ending?.error?.name === 'InternalError') this.endOnInternalError(ending.error.message);
      // Only `OutOfMemory` skips this, and it must leave the blame where it is.
      this.runs.pop();
      link.report(this.runs.at(-1)?.script.hash ?? 0, this.runs.at(-1)?.calls ?? 0);
      return ending;
    });
  }

  /** Whether the running script may make a call. */
  admitCall(request: string): boolean {
    if (this.runs.length === 0 || this.shouldInterrupt()) return false;
    this.textPassed += request.length;
    if (this.textPassed > this.tx.link.limits.text) throw new OutOfMemory();
    return true;
  }

  countCall(): void {
    const run = this.runs.at(-1);
    if (run) this.progress(run, run.calls + 1);
  }

  /**
   * Does work that is not the running script's own, such as a write that it set off, without
   * charging it the time.
   */
  uncharged<T>(work: () => T, creditMs = 0): T {
    const run = this.runs.at(-1);
    if (!run) return work();
    const startedAt = this.tx.link.scriptClock();
    const deadline = run.deadline;
    try {
      return work();
    } finally {
      run.deadline = deadline + creditMs + this.tx.link.scriptClock() - startedAt;
    }
  }

  /** QuickJS reports an exhausted stack or heap as an error that a script could catch. */
  endOnInternalError(message: string): void {
    if (/memory|too long/.test(message)) throw new OutOfMemory();
    if (message.includes('stack overflow')) this.runAway('It recursed without end.');
  }

  shouldInterrupt(): boolean {
    const { link, frame } = this.tx;
    const run = this.runs.at(-1);
    if (!run) return false;
    const remainingMs = link.beat();
    if (link.scriptClock() > run.deadline) this.runAway('It did not end within its time limit.');
    else if (remainingMs < 0) this.runAway(OUT_OF_TIME);
    return frame.stop !== undefined;
  }

  private runAway(message: string): void {
    if (this.tx.frame.stop) return;
    this.limited = true;
    const run = this.runs.at(-1);
    if (run) this.runaways.add(run.script);
    this.tx.halt('limit', message);
  }

  /**
   * Tells the watchdog how far a script has come, and stops it where it took a worker down before.
   */
  private progress(run: RunningScript, calls: number): void {
    const { link } = this.tx;
    run.calls = calls;
    link.report(run.script.hash, calls);
    const crashedScript = link.crashedScript(run.script.hash);
    if (crashedScript && calls >= crashedScript.calls) {
      this.runAway(
        crashedScript.limit === 'time'
          ? 'It did not end within its time limit.'
          : 'It used too much memory.',
      );
    }
  }
}
