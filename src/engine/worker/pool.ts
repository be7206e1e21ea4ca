import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { MessageChannel, Worker } from 'node:worker_threads';
import { CascadeError } from '../../core/errors.js';
import type { Reader } from '../../core/reader.js';
import { ask } from '../../core/reading.js';
import { packageFile } from '../../io/package-files.js';
import type { JobProgress } from '../execution.js';
import { LIMITS } from '../limits.js';
import {
  limitsOf,
  Slot,
  SLOT_COUNT,
  type CrashedScript,
  type WorkerTask,
  type Work,
  type WorkerMessage,
  type WorkerSetup,
} from './protocol.js';
import { WorkClock } from './work-clock.js';

const WATCH_MS = 100;
/** A worker that waits on a remote instance uses no core, so there are always at least two. */
const MOST_WORKERS = Math.min(Math.max(availableParallelism(), 2), 8);

/** What a caller may ask of a job that takes long. */
export interface JobWatch {
  onProgress?(progress: JobProgress): void;
  signal?: AbortSignal;
}

type Ending = { result: unknown } | { crashedScript: CrashedScript; spentMs: number };

/**
 * One worker thread, and the watchdog that ends it when a script is stuck where the sandbox cannot
 * interrupt it.
 */
class Thread {
  alive = true;
  private readonly slots = new Int32Array(
    new SharedArrayBuffer(SLOT_COUNT * Int32Array.BYTES_PER_ELEMENT),
  );
  private readonly channel = new MessageChannel();
  private readonly worker: Worker;
  private onMessage: ((message: WorkerMessage) => void) | undefined;
  private onError: ((error: NodeJS.ErrnoException) => void) | undefined;

  constructor(
    readonly heapMb: number,
    isAhead = false,
  ) {
    const workerData: WorkerSetup = {
      shared: this.slots.buffer,
      answers: this.channel.port2,
      wasmPath: createRequire(import.meta.url).resolve('@jitl/quickjs-wasmfile-release-sync/wasm'),
      imagePath: packageFile('dist', 'sandbox.bin'),
      isAhead,
    };
    this.worker = new Worker(packageFile('dist', 'worker.cjs'), {
      workerData,
      transferList: [this.channel.port2],
      env: {},
      execArgv: [],
      resourceLimits: {
        maxOldGenerationSizeMb: heapMb,
        maxYoungGenerationSizeMb: 24,
        stackSizeMb: 64,
      },
    });
    this.worker.on('message', (message: WorkerMessage) => this.onMessage?.(message));
    this.worker.on('error', (error: Error) => {
      this.alive = false;
      this.onError?.(error);
    });
    this.worker.unref();
  }

  async run(reader: Reader, task: WorkerTask, { onProgress, signal }: JobWatch): Promise<Ending> {
    const { totalMs } = limitsOf(task.work);
    let watchdog: NodeJS.Timeout | undefined;
    try {
      return await new Promise<Ending>((resolve, reject) => {
        let reading = false;
        // Most jobs end before the watchdog first looks.
        let clock: WorkClock | undefined;
        let lastBeat = -1;
        let movedAt = 0;
        let stuckMs = 0;
        const lose = (limit: CrashedScript['limit']) => {
          const crashedScript = { script: this.slot('script'), calls: this.slot('calls'), limit };
          void this.end().then(() =>
            resolve({ crashedScript, spentMs: this.slot('elapsedMs') + stuckMs }),
          );
        };
        const fail = (error: unknown) => void this.end().then(() => reject(error));

        watchdog = setInterval(() => {
          if (signal?.aborted) return fail(signal.reason);
          onProgress?.({
            run: this.slot('run'),
            done: this.slot('done'),
            total: this.slot('total'),
          });
          clock ??= new WorkClock();
          const beat = this.slot('heartbeat');
          if (reading || beat !== lastBeat || this.slot('script') === 0) {
            movedAt = clock.elapsedMs();
          }
          stuckMs = clock.elapsedMs() - movedAt;
          lastBeat = beat;
          const allowance = Math.min(
            LIMITS.scriptMs,
            Math.max((totalMs - this.slot('elapsedMs')) / 3, 5 * WATCH_MS),
          );
          if (stuckMs >= allowance && this.alive) lose('time');
        }, WATCH_MS);
        this.onError = (error) =>
          error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? lose('memory') : fail(error);
        this.onMessage = (message) => {
          if (!this.alive) return;
          if ('outOfMemory' in message) lose('memory');
          else if ('result' in message) {
            if (message.retire) void this.end();
            resolve(message);
          } else {
            reading = true;
            ask(reader, message.request)
              .then((answer) => {
                reading = false;
                this.channel.port1.postMessage(answer);
                Atomics.store(this.slots, Slot.answered, 1);
                Atomics.notify(this.slots, Slot.answered);
              })
              .catch(fail);
          }
        };
        this.worker.postMessage(task);
      });
    } finally {
      clearInterval(watchdog);
      this.onMessage = this.onError = undefined;
    }
  }

  private slot(name: keyof typeof Slot): number {
    return Atomics.load(this.slots, Slot[name]);
  }

  private async end(): Promise<void> {
    this.alive = false;
    this.channel.port1.close();
    await this.worker.terminate();
  }
}

const idle: Thread[] = [];
const waiting: (() => void)[] = [];
let busy = 0;

export function startWorker(heapMb: number): void {
  if (idle.length + busy === 0) idle.push(new Thread(heapMb, true));
}

function takeThread(heapMb: number): Thread {
  const index = idle.findLastIndex((thread) => thread.heapMb === heapMb);
  const [thread] = index < 0 ? [] : idle.splice(index, 1);
  return thread?.alive ? thread : new Thread(heapMb);
}

/**
 * Does the work on a worker. If a script takes the worker down, starts again on another with that
 * script stopped.
 */
export async function runOnWorker(
  reader: Reader,
  work: Work,
  watch: JobWatch = {},
): Promise<unknown> {
  const { workerHeapMb } = limitsOf(work);
  if (busy < MOST_WORKERS) busy += 1;
  else await new Promise<void>((resolve) => waiting.push(resolve));
  try {
    const crashedScripts: CrashedScript[] = [];
    for (let spentMs = 0; ;) {
      const thread = takeThread(workerHeapMb);
      const ending = await thread.run(
        reader,
        {
          work,
          configurationToken: reader.configurationToken,
          remote: reader.remote === true,
          crashedScripts,
          spentMs,
        },
        watch,
      );
      if (thread.alive) idle.push(thread);
      if ('result' in ending) return ending.result;
      const { script } = ending.crashedScript;
      const earlier = crashedScripts.findLast((crashedScript) => crashedScript.script === script);
      if (script === 0 || earlier?.calls === 0) {
        throw new CascadeError(
          'ENGINE_LIMIT',
          `The transaction needs more than ${workerHeapMb} MB outside any script. Predict a smaller action.`,
        );
      }
      // A script that fails again where it was stopped is not run at all.
      crashedScripts.push(earlier ? { ...ending.crashedScript, calls: 0 } : ending.crashedScript);
      spentMs = ending.spentMs;
    }
  } finally {
    const next = waiting.shift();
    if (next) next();
    else busy -= 1;
  }
}
