// This checkout's speed against another that is built, taking turns on the same work.
// Usage: npm run bench -- speed-against FOLDER [NAME…]
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { getExisting } from '../../src/core/collections.js';
import { packageFile } from '../../src/io/package-files.js';
import type { ActionInput } from '../../src/preview/library.js';
import { insert, openDemo, README_PREDICTION, update } from './speed/demo.js';
import { alternate, inTurns, processorMs, repeated, runNode } from './speed/measure.js';

const WARM_UP = 400;
const BATCH = 40;

const [folder = '', ...names] = process.argv.slice(2);
const checkouts = [packageFile(), resolve(folder)];
const commandOf = (checkout: string) => resolve(checkout, 'dist', 'cli.js');

async function warm(action: ActionInput): Promise<number[]> {
  const measurements: (() => Promise<number>)[] = [];
  for (const checkout of checkouts) {
    const predict = await openDemo(checkout);
    const once = () => predict([action]);
    await repeated(WARM_UP, once)();
    measurements.push(async () => (await processorMs(repeated(BATCH, once))) / BATCH);
  }
  return inTurns(9, measurements);
}

async function series(): Promise<number[]> {
  const actions = Array.from({ length: 500 }, (_, index) => insert(index));
  const demos = await Promise.all(checkouts.map(openDemo));
  return inTurns(
    1,
    demos.map((predict) => () => processorMs(() => predict(actions))),
  );
}

const wholeCommand = (rounds: number, words: () => readonly string[]) =>
  alternate(
    rounds,
    ...checkouts.map((checkout) => () => runNode([commandOf(checkout), ...words()])),
  );

let runs = 0;

async function evaluation(predictor: string): Promise<number[]> {
  // The other may be older, and unable to read what this one generates.
  if (runs === 0) {
    await runNode([commandOf(folder), 'generate', '--worlds', '2', '--out', 'worlds']);
  }
  const words = ['eval', '--data', 'worlds', '--predictor', predictor, '--out'];
  return wholeCommand(3, () => [...words, `run-${++runs}`]);
}

const WORKS = new Map<string, [what: string, measure: () => Promise<number[]>]>([
  ['edit', ['a warm edit, processor time', () => warm(update({ short_description: 'Edited' }))]],
  ['insert', ['a warm insert, processor time', () => warm(insert(0))]],
  ['resolve', ['a warm resolve, processor time', () => warm(update({ state: '6' }))]],
  ['series', ['a series of 500 inserts, processor time', series]],
  ['start-up', ['the whole predict', () => wholeCommand(21, () => README_PREDICTION)]],
  ['execute', ['the whole eval of two worlds with execute', () => evaluation('execute')]],
  ['hybrid', ['the whole eval of two worlds with hybrid', () => evaluation('hybrid')]],
]);

if (folder === '' || !existsSync(commandOf(folder)) || names.some((name) => !WORKS.has(name))) {
  console.error(`Give a checkout that is built, and any of ${[...WORKS.keys()].join(', ')}.`);
  process.exit(2);
}

console.log('| What | Here, ms | There, ms | Times as long |\n| --- | --- | --- | --- |');
for (const name of names.length > 0 ? names : WORKS.keys()) {
  const [what, measure] = getExisting(WORKS, name);
  const [here = 0, there = 0] = await measure();
  console.log(
    `| ${what} | ${here.toFixed(1)} | ${there.toFixed(1)} | ${(here / there).toFixed(2)} |`,
  );
}
