import { is, where } from './query/filter.js';
import type { AggregateResult, Aggregation, Read, Reader, ReadResult, Row } from './reader.js';

export type Request = { reads: readonly Read[] } | { aggregation: Aggregation };
export type Answer = readonly ReadResult[] | AggregateResult;

/**
 * Work that needs to read an instance, written once for two kinds of caller. The engine must block,
 * because rule scripts are synchronous; everything else awaits. Run one with `runOn` or `runNow`,
 * and call one from another with `yield*`.
 */
export type Reading<T> = Generator<Request, T, Answer>;

export function* readAll(reads: readonly Read[]): Reading<readonly ReadResult[]> {
  return reads.length === 0 ? [] : ((yield { reads }) as readonly ReadResult[]);
}

export function* readOne(read: Read): Reading<ReadResult> {
  return (yield* readAll([read]))[0]!;
}

export function* readRow(table: string, id: string): Reading<Row | undefined> {
  return (yield* readOne({ table, filter: where(is('sys_id', id)) })).rows[0];
}

export function* aggregate(aggregation: Aggregation): Reading<AggregateResult> {
  return (yield { aggregation }) as AggregateResult;
}

type Results<T extends readonly Reading<unknown>[]> = {
  -readonly [K in keyof T]: T[K] extends Reading<infer R> ? R : never;
};

/**
 * Like `Promise.all`: runs readings side by side, so that each round of their reads is one round
 * trip.
 */
export function* together<const T extends readonly Reading<unknown>[]>(
  readings: T,
): Reading<Results<T>> {
  const steps = readings.map((reading) => reading.next());
  while (steps.some((step) => !step.done)) {
    const reads: Read[] = [];
    for (const { done, value } of steps) {
      if (!done && 'reads' in value) for (const read of value.reads) reads.push(read);
    }
    const results = yield* readAll(reads);
    let taken = 0;
    for (const [index, step] of steps.entries()) {
      if (step.done) continue;
      const answer =
        'reads' in step.value
          ? results.slice(taken, (taken += step.value.reads.length))
          : yield step.value;
      steps[index] = readings[index]!.next(answer);
    }
  }
  return steps.map((step) => step.value) as Results<T>;
}

export const ask = (reader: Reader, request: Request): Promise<Answer> =>
  'reads' in request ? reader.read(request.reads) : reader.aggregate(request.aggregation);

export async function runOn<T>(reader: Reader, reading: Reading<T>): Promise<T> {
  let step = reading.next();
  while (!step.done) step = reading.next(await ask(reader, step.value));
  return step.value;
}

export function runNow<T>(answer: (request: Request) => Answer, reading: Reading<T>): T {
  let step = reading.next();
  while (!step.done) step = reading.next(answer(step.value));
  return step.value;
}
