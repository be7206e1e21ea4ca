import { mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { Benchmark } from '../bench/benchmark.js';
import { openBenchmark } from '../bench/open.js';
import { CascadeError, InputError, messageOf } from '../core/errors.js';
import type { Message } from '../predictors/model/endpoint/wire.js';
import { exampleOf, exampleOfStep, type ExampleOptions } from '../predictors/model/examples.js';
import { transitionsOfCase } from './training.js';

export interface ExportOptions extends ExampleOptions {
  data: string;
  out: string;
}

export interface Exported {
  examples: number;
  /** Those that are the data's own cases, since it has no training part. A model tuned on them must be scored on other data. */
  from_cases: number;
}

async function* examplesIn(benchmark: Benchmark, options: ExampleOptions): AsyncGenerator<{ messages: Message[]; isCase: boolean }> {
  for (const entry of benchmark.worlds) {
    const world = await entry.load();
    const training = await world.training();
    for (const transition of training) yield { messages: await exampleOf(transition, options), isCase: false };
    for (const of of training.length > 0 ? [] : world.cases) {
      for (const transition of await transitionsOfCase(world, of)) yield { messages: await exampleOf(transition, options), isCase: true };
    }
  }
  for (const { steps } of benchmark.trajectories) {
    for (const [at, step] of steps.entries()) yield { messages: exampleOfStep(step, steps.slice(0, at), options), isCase: true };
  }
}

/** Writes chat JSON Lines, a world at a time. The file appears only when it is whole. */
export async function exportExamples(options: ExportOptions): Promise<Exported> {
  const { data, out } = options;
  if (resolve(out) === resolve(data)) throw new InputError('BAD_OUT', `--out would replace ${data}. Name another file.`);
  const benchmark = await openBenchmark(data);
  const draft = `${out}.${process.pid}.partial`;
  const counts: Exported = { examples: 0, from_cases: 0 };
  try {
    await mkdir(dirname(out), { recursive: true });
    const file = await open(draft, 'w');
    try {
      for await (const { messages, isCase } of examplesIn(benchmark, options)) {
        await file.appendFile(`${JSON.stringify({ messages })}\n`);
        counts.examples++;
        counts.from_cases += Number(isCase);
      }
    } finally {
      await file.close();
    }
    if (counts.examples === 0) throw new InputError('NO_CASES', `${data} holds no transitions to export.`);
    await rename(draft, out);
    return counts;
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    if (error instanceof CascadeError || !(error as NodeJS.ErrnoException).syscall) throw error;
    throw new InputError('BAD_OUT', `Cannot write ${out}: ${messageOf(error)}. Give --out a file that you may write.`);
  }
}
