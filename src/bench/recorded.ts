import { existsSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { compareText, isObject } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { stableId } from '../core/ids.js';
import type { Notice, Prediction } from '../core/prediction.js';
import type { AggregateResult, Aggregation, Read, Reader, ReadResult } from '../core/reader.js';
import { checkFormat } from '../instance/check-format.js';
import { readJson } from '../instance/files/text.js';
import { RelayReader } from '../instance/relay-reader.js';
import { withPartialTables } from '../instance/snapshot-partial.js';
import type { Snapshot } from '../instance/snapshot.js';
import { RowStore } from '../instance/store.js';
import type { Benchmark, Step, World, WorldEntry } from './benchmark.js';

/** The list stands at the top of a recorded folder; the others are in each case's own. */
export const RECORDED_FILES = { watched: 'watched.json', case: 'case.json', before: 'before.json', answers: 'answers.json' } as const;

/** `case.json`. Its schema describes each part. */
export interface RecordedCase extends Step {
  format: 1;
  instance: string;
  messages: Notice[];
  unobserved: Notice[];
  watched: string[];
  predictor: string;
  prediction: Prediction;
}

/** What the instance answered to the prediction's own questions, by `questionKey`. */
export interface RecordedAnswers {
  format: 1;
  reads: Record<string, ReadResult>;
  aggregates: Record<string, AggregateResult>;
}

const withSortedKeys = (_: string, value: unknown): unknown =>
  isObject(value) ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => compareText(a, b))) : value;

export const questionKey = (question: Read | Aggregation): string => stableId(JSON.stringify(question, withSortedKeys));

/** A snapshot is bounded, so alone it would turn many a query on a large table into a gap. A question that was put to the instance gets its answer. */
class ReplayReader extends RelayReader {
  constructor(snapshot: Snapshot, private readonly answers: RecordedAnswers) {
    super(withPartialTables(new RowStore(snapshot), snapshot.partial ?? {}));
  }

  override async read(reads: readonly Read[]): Promise<ReadResult[]> {
    return Promise.all(reads.map(async (read) => this.answers.reads[questionKey(read)] ?? (await super.read([read]))[0]!));
  }

  override async aggregate(aggregation: Aggregation): Promise<AggregateResult> {
    return this.answers.aggregates[questionKey(aggregation)] ?? super.aggregate(aggregation);
  }
}

const holdsCase = (folder: string): boolean => existsSync(join(folder, RECORDED_FILES.case));

function caseFolders(folder: string): string[] {
  if (holdsCase(folder)) return [folder];
  return readdirSync(folder).filter((name) => !name.startsWith('.')).toSorted(compareText).map((name) => join(folder, name)).filter(holdsCase);
}

/** What `cascade record` wrote, or one case of it. */
export const isRecordedFolder = (folder: string): boolean => existsSync(join(folder, RECORDED_FILES.watched)) || caseFolders(folder).length > 0;

async function readChecked<T>(format: string, path: string): Promise<T> {
  return checkFormat<T>(format, await readJson(path), path);
}

/** Each case is a world of its own, since each has the instance as it was just before that write. */
async function loadWorld(folder: string, name: string, { action, now, user, outcome, changes }: RecordedCase): Promise<World> {
  const reader: Reader = new ReplayReader(
    await readChecked<Snapshot>('snapshot', join(folder, RECORDED_FILES.before)),
    await readChecked<RecordedAnswers>('recorded-answers', join(folder, RECORDED_FILES.answers)),
  );
  return { cases: [{ name, steps: [{ action, now, user, outcome, changes }] }], reader: () => reader, training: async () => [] };
}

export async function openRecorded(folder: string): Promise<Benchmark> {
  const worlds: WorldEntry[] = [];
  const marks: string[] = [];
  for (const path of caseFolders(folder)) {
    const name = basename(resolve(path));
    const recorded = await readChecked<RecordedCase>('recorded-case', join(path, RECORDED_FILES.case));
    marks.push(stableId(name, JSON.stringify(recorded)));
    worlds.push({ name, cases: [{ name, steps: 1 }], load: () => loadWorld(path, name, recorded) });
  }
  if (worlds.length === 0) throw new InputError('NO_CASES', `${folder} holds no recorded case yet. Make one with "cascade record".`);
  return { name: basename(resolve(folder)), truth: 'recorded', fingerprint: stableId(marks.join()), worlds, trajectories: [] };
}
