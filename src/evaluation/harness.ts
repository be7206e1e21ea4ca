// Plays every case with every contender, a few at a time. It knows nothing of files or terminals.
import { setImmediate } from 'node:timers/promises';
import type { WorldEntry } from '../bench/benchmark.js';
import { groupBy } from '../core/collections.js';
import type { PlannedCase } from './plan.js';
import { playCase } from './play-case.js';
import { playTrajectory } from './play-trajectory.js';
import type { Play, Rollout } from './play.js';
import type { ProgressSoFar } from './progress-so-far.js';
import { playKey, systemOf, type Contender, type Result } from './result.js';
import { RuleWatch } from './rule-watch.js';
import type { Trainer } from './training.js';

export interface Contest {
  cases: readonly PlannedCase[];
  contenders: readonly Contender[];
  trainer: Trainer;
  rollout: Rollout;
  trials: number;
  concurrency: number;
  soFar: ProgressSoFar;
}

function playsLeft({ trials, rollout, soFar }: Contest, contender: Contender, { name, steps }: PlannedCase): Omit<Play, 'fit'>[] {
  return Array.from({ length: trials }, (_, at) => at + 1).flatMap((trial) => {
    const key = playKey(systemOf(contender), name, trial);
    return soFar.finished.has(key) ? [] : [{ contender, name, trial, steps, rollout, journalled: soFar.unfinished.get(key) ?? new Map() }];
  });
}

/** A world is loaded when its first play is due, and let go after its last. */
async function* playsIn(contest: Contest, entry: WorldEntry, cases: readonly PlannedCase[]): AsyncGenerator<AsyncIterable<Result>> {
  const plays = contest.contenders.flatMap((contender) => cases.flatMap((planned) => playsLeft(contest, contender, planned)));
  if (plays.length === 0) return;
  const stage = { name: entry.name, world: await entry.load(), rules: new RuleWatch() };
  const byName = new Map(stage.world.cases.map((of) => [of.name, of]));
  const fitterFor = await contest.trainer.forWorld(stage.world);
  for (const play of plays) {
    const of = byName.get(play.name)!;
    yield playCase({ ...play, fit: fitterFor(of) }, of, stage);
  }
}

/** Contenders take turns, so that a quick one's times do not include waiting for a slow one. */
async function* allPlays(contest: Contest): AsyncGenerator<AsyncIterable<Result>> {
  for (const contender of contest.contenders) {
    for (const planned of contest.cases.filter((found) => 'trajectory' in found)) {
      const fit = contest.trainer.forTrajectory(planned.trajectory);
      for (const play of playsLeft(contest, contender, planned)) yield playTrajectory({ ...play, fit }, planned.trajectory);
    }
  }
  for (const [entry, cases] of groupBy(contest.cases.filter((found) => 'world' in found), ({ world }) => world)) yield* playsIn(contest, entry, cases);
}

/** After a failure nothing new starts, but steps under way are finished and kept, since a model has been paid for them. */
export async function playAll(contest: Contest, keep: (result: Result) => void): Promise<void> {
  const plays = allPlays(contest);
  const failures: unknown[] = [];
  async function work(): Promise<void> {
    for await (const play of plays) {
      if (failures.length > 0) return;
      for await (const result of play) {
        keep(result);
        // Predictors that never wait would otherwise keep Ctrl-C and the progress bar from being served.
        await setImmediate();
        if (failures.length > 0) return;
      }
    }
  }
  await Promise.all(Array.from({ length: contest.concurrency }, () => work().catch((error: unknown) => failures.push(error))));
  if (failures.length > 0) throw failures[0];
}
