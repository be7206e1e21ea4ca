// From what the user asked for to a journal that holds every result.
import { resolve } from 'node:path';
import type { Benchmark } from '../bench/benchmark.js';
import { openBenchmark } from '../bench/open.js';
import { DEFAULT_SUITE, readSuite, type Suite } from '../bench/suite.js';
import { unique } from '../core/collections.js';
import { packageVersion } from '../instance/package-files.js';
import { PREDICTOR_NAMES } from '../predictors/registry.js';
import { playAll } from './harness.js';
import { Journal, readResults } from './journal.js';
import { lineUp } from './line-up.js';
import { METRICS_VERSION } from './metrics/scores.js';
import { planCases, shardOf, stepsIn, type Shard } from './plan.js';
import type { Rollout } from './play.js';
import { progressSoFar } from './progress-so-far.js';
import { openModelSession, type ModelOptions } from './reliability/session.js';
import { systemOf } from './result.js';
import { claimFolder, defaultFolder } from './run-folder.js';
import type { Run } from './run.schema.js';
import { caseSliceNamed } from './slices.js';
import { Trainer } from './training.js';

export interface EvalOptions extends ModelOptions {
  suite?: string;
  data?: string;
  train?: string;
  predictor?: readonly string[];
  predictions?: readonly string[];
  steps?: number;
  rollout?: Rollout;
  trials?: number;
  slice?: readonly string[];
  limit?: number;
  shard?: Shard;
  concurrency?: number;
  out?: string;
}

export interface Observer {
  started?(folder: string, done: number, total: number): void;
  advanced?(failed: boolean): void;
  note?(message: string): void;
}

const DEFAULT_CONCURRENCY = 4;

async function openData({ suite: named, data, train }: EvalOptions): Promise<{ suite: Partial<Suite>; benchmark: Benchmark; training?: Benchmark }> {
  const suite = named === undefined && data !== undefined ? undefined : await readSuite(named ?? DEFAULT_SUITE);
  const benchmark = data === undefined ? await suite!.open() : await openBenchmark(data);
  const trainPath = train ?? suite?.train;
  if (trainPath === undefined) return { suite: suite ?? {}, benchmark };
  return { suite: suite ?? {}, benchmark, training: data !== undefined && resolve(trainPath) === resolve(data) ? benchmark : await openBenchmark(trainPath) };
}

/** Runs whatever the folder's journal still lacks, and returns the folder. */
export async function evaluate(options: EvalOptions, observer: Observer = {}): Promise<string> {
  const slices = options.slice && unique(options.slice.map(caseSliceNamed)).toSorted();
  const session = await openModelSession(options, (message) => observer.note?.(message));
  const { suite, benchmark, training } = await openData(options);
  const { steps = suite.steps, limit = suite.limit, trials = suite.trials ?? 1, predictions = [], shard, concurrency = DEFAULT_CONCURRENCY } = options;
  // A recorded tool call is defined by the true steps before it.
  const rollout = options.rollout ?? suite.rollout ?? (benchmark.trajectories.length > 0 ? 'grounded' : 'open');
  const everyCase = await planCases(benchmark, { slices, steps, limit });
  const cases = shard ? shardOf(everyCase, shard) : everyCase;
  const trainer = new Trainer(benchmark, training, ({ name }) => observer.note?.(`${name} has no past transitions to learn from. Give it some with --train.`));
  const predictors = options.predictor ?? (predictions.length > 0 ? [] : (suite.predictors ?? PREDICTOR_NAMES));
  const { contenders, skipped, files } = await lineUp({ predictors, predictions }, benchmark, session.contenders);

  const run: Run = {
    format: 1,
    versions: { cascade: packageVersion(), metrics: METRICS_VERSION },
    name: benchmark.name,
    truth: benchmark.truth,
    clusters: unique(everyCase.map((planned) => ('world' in planned ? planned.world : undefined))).length > 1 ? 'world' : 'case',
    settings: {
      data: benchmark.fingerprint,
      train: training?.fingerprint ?? null,
      steps: steps ?? null,
      rollout,
      trials,
      slice: slices,
      limit: limit ?? null,
      shard: shard ? `${shard.index}/${shard.of}` : null,
      files,
      model: session.settings,
    },
    systems: contenders.map(systemOf),
    skipped,
    cases: everyCase.length,
    steps: stepsIn(everyCase),
  };
  const folder = options.out ?? defaultFolder(run);
  await claimFolder(folder, run);
  await session.resume(readResults(folder));
  const soFar = await progressSoFar(readResults(folder), cases);
  const journal = await Journal.open(folder);
  observer.started?.(folder, soFar.results, stepsIn(cases) * contenders.length * trials);
  try {
    await playAll({ cases, contenders, trainer, rollout, trials, concurrency, soFar }, (result) => {
      journal.append(result);
      observer.advanced?.(result.error !== undefined);
    });
  } finally {
    journal.close();
  }
  return folder;
}
