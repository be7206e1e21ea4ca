import { parse } from 'node:path';
import { InputError } from '../../core/errors.js';
import { didYouMean } from '../../core/nearest.js';
import { checkExamples } from '../catalog/check.js';
import { loadCatalog, type Problem } from '../catalog/load.js';

export interface CatalogCheck {
  patterns: number;
  examples: number;
  problems: Problem[];
}

/** Checks the built-in patterns and those in the folders, or only the ones named. */
export async function checkCatalog(folders: readonly string[] = [], names: readonly string[] = []): Promise<CatalogCheck> {
  const catalog = await loadCatalog(folders);
  const nameOf = (file: string) => parse(file).name;
  const known = [...catalog.patterns, ...catalog.problems].map(({ file }) => nameOf(file));
  const wanted = names.map(nameOf);
  const unknown = wanted.find((name) => !known.includes(name));
  if (unknown) throw new InputError('UNKNOWN_PATTERN', `There is no pattern "${unknown}".${didYouMean(unknown, known)} For one of your own, add --catalog DIR.`);
  const chosen = <T extends { file: string }>(all: T[]) => all.filter(({ file }) => wanted.length === 0 || wanted.includes(nameOf(file)));
  const [patterns, unreadable] = [chosen(catalog.patterns), chosen(catalog.problems)];
  const failures = await Promise.all(patterns.map(async (pattern) => (await checkExamples(pattern)) ?? []));
  return {
    patterns: patterns.length + unreadable.length,
    examples: patterns.reduce((total, { spec }) => total + spec.examples.length, 0),
    problems: [...unreadable, ...failures.flat()],
  };
}
