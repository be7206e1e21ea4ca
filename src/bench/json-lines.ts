import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { InputError } from '../core/errors.js';
import { decodeText, readText, unreadable } from '../instance/files/text.js';

export interface Position {
  /** Counts from 1. */
  line: number;
  offset: number;
}

export interface Line extends Position {
  text: string;
  /** False for a last line with no line break after it. */
  ended: boolean;
}

const NEWLINE = 0x0a;

/** UTF-16 cannot be split at bytes, so such a file is converted whole. Any other is streamed. */
async function chunksOf(path: string, start: number): Promise<AsyncIterable<Buffer> | Buffer[]> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(4), 0, 4, 0).finally(() => file.close());
  return buffer.subarray(0, bytesRead).includes(0) ? [Buffer.from(await readText(path)).subarray(start)] : createReadStream(path, { start });
}

/** The lines of a file that are not blank, without holding the file in memory. `from` is the position of a line read before. */
export async function* linesOf(path: string, from: Position = { line: 1, offset: 0 }): AsyncGenerator<Line> {
  let { line, offset } = from;
  let pieces: Buffer[] = [];
  function* take(ended: boolean): Generator<Line> {
    const bytes = Buffer.concat(pieces);
    const text = decodeText(bytes).trim();
    if (text !== '') yield { text, line, offset, ended };
    [pieces, line, offset] = [[], line + 1, offset + bytes.length + 1];
  }
  try {
    for await (const chunk of await chunksOf(path, offset)) {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, (start = end + 1))) {
        pieces.push(chunk.subarray(start, end));
        yield* take(true);
      }
      pieces.push(chunk.subarray(start));
    }
  } catch (error) {
    throw unreadable(path, error);
  }
  yield* take(false);
}

/** The text of a line that was read before. */
export async function rereadLine(path: string, position: Position): Promise<string> {
  for await (const { text } of linesOf(path, position)) return text;
  throw new InputError('UNREADABLE_FILE', `${path} has become shorter while it was in use. Run the command again.`);
}
