import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { readText } from '../files/text.js';

export type Environment = Readonly<Record<string, string | undefined>>;

/** The process's variables over those in the working folder's `.env`. An empty variable counts as unset. */
export async function loadEnvironment(file = '.env'): Promise<Environment> {
  // Python projects often have a folder of that name.
  const text = statSync(file, { throwIfNoEntry: false })?.isFile() ? await readText(file) : '';
  // A line at a time, because Node 20 joins a line of spaces or of prose to the next name.
  const saved = text.split('\n').flatMap((line) => Object.entries(parseEnv(`${line.trim()}\n`) as Environment));
  return Object.fromEntries([...saved, ...Object.entries(process.env)].filter(([, value]) => value));
}

/** `CASCADE_CACHE_DIR`, else our folder in the system's cache folder for this user. */
export function cacheFolder(environment: Environment): string {
  if (environment.CASCADE_CACHE_DIR) return environment.CASCADE_CACHE_DIR;
  if (process.platform === 'win32') return join(environment.LOCALAPPDATA ?? join(homedir(), 'AppData', 'Local'), 'cascade', 'Cache');
  return join(environment.XDG_CACHE_HOME ?? join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache'), 'cascade');
}
