import { parentPort, receiveMessageOnPort } from 'node:worker_threads';
import { getOrCreate } from '../../core/collections.js';
import type { AggregateResult, ReadResult } from '../../core/reader.js';
import { runNow, type Answer, type Reading, type Request } from '../../core/reading.js';
import { SiblingReads } from '../bulk/sibling-reads.js';
import { isBulk } from '../execution.js';
import type { Limits } from '../limits.js';
import {
  limitsOf,
  Slot,
  type CrashedScript,
  type WorkerTask,
  type WorkerMessage,
  type WorkerSetup,
} from './protocol.js';
import { WorkClock } from './work-clock.js';

/**
 * The worker's side of one task: blocking reads, each made once, and the clocks that its limits run
 * on.
 */
export class Link {
  readonly limits: Limits;
  private readonly slots: Int32Array;
  private readonly answers = new Map<string, ReadResult | AggregateResult>();
  private readonly clock = new WorkClock();
  private readonly siblings: SiblingReads | undefined;
  private unchargedWaitMs = 0;

  constructor(
    private readonly setup: WorkerSetup,
    private readonly task: WorkerTask,
  ) {
    this.slots = new Int32Array(setup.shared);
    const { work } = task;
    this.limits = limitsOf(work);
    this.siblings = 'job' in work && isBulk(work.job) ? new SiblingReads() : undefined;
    this.slots[Slot.run] = 0;
    this.report(0, 0);
    this.beat();
  }

  run<T>(reading: Reading<T>): T {
    const { siblings } = this;
    const answer = (request: Request) => this.answer(request);
    return runNow(
      siblings ? (request) => runNow(answer, siblings.answer(request)) : answer,
      reading,
    );
  }

  /** What is left of the task's time. */
  remainingMs(): number {
    return this.limits.totalMs - this.task.spentMs - this.clock.elapsedMs();
  }

  /** The clock for a script's own time: a slow read is not the script's fault. */
  scriptClock(): number {
    return this.clock.elapsedMs() - this.unchargedWaitMs;
  }

  /** Tells the watchdog that the thread is not stuck. Returns what is left of the task's time. */
  beat(): number {
    const remainingMs = this.remainingMs();
    this.slots[Slot.heartbeat]! += 1;
    this.slots[Slot.elapsedMs] = this.limits.totalMs - remainingMs;
    return remainingMs;
  }

  /** Tells the watchdog whom to blame; 0 is no script. */
  report(script: number, calls: number): void {
    this.slots[Slot.script] = script;
    this.slots[Slot.calls] = calls;
  }

  startRun(): void {
    Atomics.add(this.slots, Slot.run, 1);
    this.showProgress(0);
  }

  showProgress(done: number, total = 0): void {
    this.slots[Slot.done] = done;
    this.slots[Slot.total] = total;
  }

  crashedScript(script: number): CrashedScript | undefined {
    return this.task.crashedScripts.findLast((crashedScript) => crashedScript.script === script);
  }

  private answer(request: Request): Answer {
    if ('aggregation' in request) {
      return getOrCreate(
        this.answers,
        JSON.stringify(request),
        () => this.send(request) as AggregateResult,
      ) as AggregateResult;
    }
    const keys = request.reads.map((read) => JSON.stringify(read));
    const fresh = new Map(
      request.reads
        .map((read, index) => [keys[index]!, read] as const)
        .filter(([key]) => !this.answers.has(key)),
    );
    if (fresh.size > 0) {
      const results = this.send({ reads: [...fresh.values()] }) as readonly ReadResult[];
      for (const [index, key] of [...fresh.keys()].entries()) {
        this.answers.set(key, results[index]!);
      }
    }
    return keys.map((key) => this.answers.get(key) as ReadResult);
  }

  private send(request: Request): Answer {
    const sentAt = this.clock.elapsedMs();
    Atomics.store(this.slots, Slot.answered, 0);
    parentPort!.postMessage({ request } satisfies WorkerMessage);
    while (Atomics.load(this.slots, Slot.answered) === 0) {
      Atomics.wait(this.slots, Slot.answered, 0);
    }
    if (this.task.remote) this.clock.rewindTo(sentAt);
    // A local read is charged a little, so that an endless loop of them still ends.
    else this.unchargedWaitMs += Math.max(0, this.clock.elapsedMs() - sentAt - 1);
    this.beat();
    return receiveMessageOnPort(this.setup.answers)!.message as Answer;
  }
}
