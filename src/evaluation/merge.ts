import { join } from 'node:path';
import { uniqueBy } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { stableId } from '../core/ids.js';
import { Journal, readResults } from './journal.js';
import { resultKey, systemKey } from './result.js';
import { claimFolder, differencesBetween, readRun } from './run-folder.js';
import type { Run } from './run.schema.js';

/** Runs may differ in their shard and their predictors. One predictor must be the same in all that have it. */
function mergedRun(folders: readonly string[], runs: readonly Run[]): Run {
  const systems = uniqueBy(runs.flatMap((run) => run.systems), systemKey);
  const files = Object.assign({}, ...runs.map(({ settings }) => settings.files));
  const model = Object.assign({}, ...runs.map(({ settings }) => settings.model));
  const widened = runs.map((run): Run => ({
    ...run,
    systems,
    settings: { ...run.settings, shard: null, files: { ...files, ...run.settings.files }, model: { ...model, ...run.settings.model } },
  }));
  for (const [at, run] of widened.entries()) {
    const differences = differencesBetween(widened[0]!, run, ['is', 'in the other']);
    if (differences.length > 0) throw new InputError('OTHER_SETTINGS', `${folders[0]} and ${folders[at]} cannot be merged: ${differences.join('; ')}. Report them one at a time.`);
  }
  const skipped = uniqueBy(runs.flatMap((run) => run.skipped), ({ predictor }) => predictor);
  return { ...widened[0]!, skipped: skipped.filter(({ predictor }) => !systems.some((system) => system.predictor === predictor)) };
}

/** Joins shards, or runs of several predictors on the same cases, into one run folder, and returns it. */
export async function mergeRuns(folders: readonly string[], out?: string): Promise<string> {
  const runs = await Promise.all(folders.map(readRun));
  const run = mergedRun(folders, runs);
  // The default folder is named after the very results that go into it, so it never holds older ones.
  const folder = out ?? join('runs', `merged-${await fingerprintOf(folders)}`);
  await claimFolder(folder, run);
  const present = new Set<string>();
  for await (const result of readResults(folder)) present.add(resultKey(result));
  const journal = await Journal.open(folder);
  try {
    for await (const result of readResults(...folders)) if (!present.has(resultKey(result))) journal.append(result);
  } finally {
    journal.close();
  }
  return folder;
}

async function fingerprintOf(folders: readonly string[]): Promise<string> {
  let fingerprint = '';
  for await (const result of readResults(...folders)) fingerprint = stableId(fingerprint, JSON.stringify(result));
  return fingerprint.slice(0, 8);
}
