// `generate` and `eval` on two cores, against one. It needs Linux's `taskset`.
import { strictEqual } from 'node:assert';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stableId } from '../../../src/core/ids.js';
import { alternate, COMMAND, runProgram, scratch, type Finding } from './measure.js';

/** Each step's prediction and scores, whatever order they were made in. */
function outcomesIn(run: string): string {
  return readFileSync(join(scratch, run, 'results.jsonl'), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.stringify({ ...JSON.parse(line), usage: undefined }))
    .toSorted()
    .join('\n');
}

function filesIn(folder: string): string {
  const files = readdirSync(join(scratch, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.json'))
    .toSorted();
  return stableId(...files.map((name) => readFileSync(join(scratch, folder, name), 'utf8')));
}

interface Size {
  worlds: number;
  rounds: number;
}

/** Each thread compiles the program for itself, which weighs more in a short run. */
const SIZES: readonly Size[] = [
  { worlds: 4, rounds: 3 },
  { worlds: 16, rounds: 1 },
];

/** Its runs write to the folders `NAME-WORLDS-1`, `NAME-WORLDS-2` and so on. */
async function onCores(
  name: string,
  words: readonly string[],
  resultIn: (folder: string) => string,
  { worlds, rounds }: Size,
): Promise<Finding> {
  const folders: string[] = [];
  const runOn = (cores: string) => () => {
    const out = `${name}-${worlds}-${folders.length + 1}`;
    folders.push(out);
    const command = [process.execPath, COMMAND, name, ...words, '--out', out];
    return runProgram('taskset', ['--cpu-list', cores, ...command]);
  };
  const [one = 0, two = 0] = await alternate(rounds, runOn('0'), runOn('0,1'));
  strictEqual(new Set(folders.map(resultIn)).size, 1, 'The results depend on the number of cores.');
  return {
    what: `${name} of ${worlds} worlds on two cores, against one`,
    measured: `${(one / two).toFixed(2)} times as fast, with the same results`,
    target: '1.7 times',
    met: one >= 1.7 * two,
  };
}

export async function twoCores(): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const size of SIZES) {
    const evaluating = ['--data', `generate-${size.worlds}-1`, '--predictor', 'execute'];
    findings.push(
      await onCores('generate', ['--worlds', String(size.worlds)], filesIn, size),
      await onCores('eval', evaluating, outcomesIn, size),
    );
  }
  return findings;
}
