// `results.jsonl` is only ever appended to, a whole line at a time, so a run that is killed loses at most the line that it was writing.
import { appendFileSync, closeSync, existsSync, openSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { linesOf, type Line } from '../bench/json-lines.js';
import { InputError } from '../core/errors.js';
import { checkFormat } from '../instance/check-format.js';
import { resultKey, type Result } from './result.js';

export const journalPath = (folder: string): string => join(folder, 'results.jsonl');

function parsed({ text }: Line): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Streams the results of one or more run folders, leaving out a torn last line and any repeat. */
export async function* readResults(...folders: readonly string[]): AsyncGenerator<Result> {
  const seen = new Set<string>();
  for (const path of folders.map(journalPath).filter((file) => existsSync(file))) {
    for await (const line of linesOf(path)) {
      const value = parsed(line);
      if (value === undefined && !line.ended) break;
      if (value === undefined) {
        throw new InputError('BAD_JOURNAL', `${path}, line ${line.line}: not valid JSON. Delete that line, and cascade eval will run its step again.`);
      }
      const result = await checkFormat<Result>('result', value, `${path}, line ${line.line}`);
      if (seen.size < seen.add(resultKey(result)).size) yield result;
    }
  }
}

export class Journal {
  private constructor(private readonly descriptor: number) {}

  /** Opens a folder's journal for appending, first mending a last line that was cut short. */
  static async open(folder: string): Promise<Journal> {
    const path = journalPath(folder);
    for await (const line of existsSync(path) ? linesOf(path) : []) {
      if (line.ended) continue;
      if (parsed(line) === undefined) truncateSync(path, line.offset);
      else appendFileSync(path, '\n');
    }
    return new Journal(openSync(path, 'a'));
  }

  /** Synchronous, so that the process may be ended between any two calls. */
  append(result: Result): void {
    appendFileSync(this.descriptor, `${JSON.stringify(result)}\n`);
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
