import { readdir, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { compareText } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { unreadable } from '../instance/files/text.js';
import type { Benchmark } from './benchmark.js';
import { openTrajectories } from './importers/wow.js';

async function openFolder(name: string, folder: string): Promise<Benchmark> {
  const entries = await readdir(folder, { recursive: true });
  const files = entries.filter((entry) => /\.json$/i.test(entry) && !basename(entry).startsWith('.')).toSorted(compareText);
  if (files.length === 0) throw new InputError('NO_CASES', `${folder} holds no cases.`);
  return openTrajectories(name, files.map((file) => join(folder, file)));
}

/** Opens whatever `--data` or `--train` may name. */
export async function openBenchmark(path: string): Promise<Benchmark> {
  const stats = await stat(path).catch((error: unknown) => Promise.reject(unreadable(path, error)));
  const name = basename(resolve(path)).replace(/\.jsonl?$/i, '');
  return stats.isDirectory() ? openFolder(name, path) : openTrajectories(name, [path]);
}
