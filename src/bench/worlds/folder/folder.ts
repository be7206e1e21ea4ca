import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { InputError } from '../../../core/errors.js';
import { readBytes } from '../../../io/bytes.js';
import { checkFormat } from '../../../io/check-format.js';
import { readJson } from '../../../io/json.js';
import type { Benchmark } from '../../benchmark.js';
import type { Manifest, WorldSummary } from './benchmark.schema.js';
import { openWorld, type StoredTransition, type StoredWorld } from './stored.js';

export const MANIFEST = 'benchmark.json';

/** A world's files, and the schema of each. */
const FILES = {
  instance: 'snapshot',
  unseen: 'snapshot',
  cases: 'benchmark-cases',
  history: 'benchmark-history',
} as const;

export const isGeneratedFolder = (path: string): boolean => existsSync(join(path, MANIFEST));

export async function readManifest(folder: string): Promise<Manifest> {
  const file = join(folder, MANIFEST);
  return checkFormat<Manifest>('benchmark', await readJson(file), file);
}

async function readWorld(folder: string): Promise<StoredWorld> {
  const read = async <T>(name: keyof typeof FILES) => {
    const file = join(folder, `${name}.json`);
    return checkFormat<T>(FILES[name], await readJson(file), file);
  };
  let history: Promise<{ transitions: StoredTransition[] }> | undefined;
  return {
    instance: await read('instance'),
    unseen: await read('unseen'),
    cases: await read('cases'),
    history: async () => (await (history ??= read('history'))).transitions,
  };
}

/**
 * A run is planned from the manifest alone, so a world that was edited by hand must still hold what
 * that lists.
 */
async function readListedWorld(
  folder: string,
  { name, cases: listed }: WorldSummary,
): Promise<StoredWorld> {
  const world = await readWorld(join(folder, name));
  const lengths = new Map(world.cases.cases.map((held) => [held.name, held.steps.length]));
  const odd = listed.find((entry) => lengths.get(entry.name) !== entry.steps);
  if (!odd) return world;
  const fault = `${join(folder, name, 'cases.json')} has no case "${odd.name}" with the steps that ${MANIFEST} lists.`;
  throw new InputError(
    'EDITED_BENCHMARK',
    `${fault} Make the two agree, or generate the folder again. To run only some cases, use --slice or --limit.`,
  );
}

/** A generated folder as a benchmark. A world is read only when it is asked for. */
export async function openGenerated(folder: string): Promise<Benchmark> {
  const { worlds } = await readManifest(folder);
  if (worlds.length === 0) {
    throw new InputError(
      'UNFINISHED_BENCHMARK',
      `${folder} has no worlds, because "cascade generate" did not finish there. Run it again.`,
    );
  }
  const hash = createHash('sha256');
  for (const { name } of worlds) {
    for (const file of Object.keys(FILES)) {
      hash.update(await readBytes(join(folder, name, `${file}.json`)));
    }
  }
  return {
    name: basename(resolve(folder)),
    truth: 'mock',
    fingerprint: hash.digest('hex'),
    worlds: worlds.map((world) => ({
      name: world.name,
      cases: world.cases,
      load: async () => openWorld(await readListedWorld(folder, world)),
    })),
    trajectories: [],
  };
}

/**
 * JSON with each row, case or transition on a line of its own: small, yet fit for `grep` and
 * `diff`.
 */
function byLines(value: unknown): string {
  if (Array.isArray(value)) return `[\n${value.map((item) => JSON.stringify(item)).join(',\n')}\n]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  return `{${Object.entries(value)
    .filter(([, inner]) => inner !== undefined)
    .map(([key, inner]) => `${JSON.stringify(key)}:${byLines(inner)}`)
    .join(',\n')}}`;
}

const stored = (content: object): string => `${byLines({ format: 1, ...content })}\n`;

export async function worldFiles({
  instance,
  unseen,
  cases,
  history,
}: StoredWorld): Promise<Record<string, string>> {
  const contents: Record<keyof typeof FILES, object> = {
    instance,
    unseen,
    cases,
    history: { transitions: await history() },
  };
  return Object.fromEntries(
    Object.entries(contents).map(([name, content]) => [`${name}.json`, stored(content)]),
  );
}

export const manifestText = ({ seed, worlds }: Pick<Manifest, 'seed' | 'worlds'>): string =>
  stored({ seed, worlds });
