import type { MessagePort } from 'node:worker_threads';
import type { Request } from '../../core/reading.js';
import { isBulk, type AnyJob } from '../execution.js';
import { BULK_LIMITS, LIMITS, type Limits } from '../limits.js';

/**
 * Slots of the memory that both threads share. The worker cannot send a message while it is stuck,
 * but these can be read.
 */
export const Slot = {
  answered: 0,
  heartbeat: 1,
  script: 2,
  calls: 3,
  elapsedMs: 4,
  run: 5,
  done: 6,
  total: 7,
} as const;
export const SLOT_COUNT = Object.keys(Slot).length;

export interface WorkerSetup {
  shared: SharedArrayBuffer;
  /** Answers to reads arrive here, where the worker can take them without its event loop. */
  answers: MessagePort;
  wasmPath: string;
  imagePath: string;
  /** It starts before it has a job. */
  isAhead: boolean;
}

/**
 * A script that took a worker down with it. On the next try it is stopped after the calls that it
 * had made.
 */
export interface CrashedScript {
  script: number;
  calls: number;
  limit: 'time' | 'memory';
}

export type Work = { job: AnyJob } | { rulesOf: string | undefined };

export const limitsOf = (work: Work): Limits =>
  'job' in work && isBulk(work.job) ? BULK_LIMITS : LIMITS;

export interface WorkerTask {
  work: Work;
  configurationToken: string | undefined;
  remote: boolean;
  crashedScripts: readonly CrashedScript[];
  /** Time used by earlier tries. */
  spentMs: number;
}

export type WorkerMessage =
  | { request: Request }
  /**
   * `retire` asks for a new worker next time, because this one's sandbox has grown and cannot
   * shrink.
   */
  | { result: unknown; retire: boolean }
  | { outOfMemory: true };
