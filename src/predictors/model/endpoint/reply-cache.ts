import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Reply } from './wire.js';

/** Replies on disk, one file each. A cache that cannot be read or written only costs the request again. */
export class ReplyCache {
  constructor(private readonly folder: string) {}

  async get(key: object): Promise<Reply | undefined> {
    try {
      const { format, reply } = JSON.parse(await readFile(this.fileOf(key), 'utf8')) as { format: number; reply: Reply };
      return format === 1 ? reply : undefined;
    } catch {
      return undefined;
    }
  }

  async put(key: object, reply: Reply): Promise<void> {
    const file = this.fileOf(key);
    const partial = `${file}.${randomUUID()}`;
    try {
      // Replies quote the instance's records, so only their owner may read them.
      await mkdir(dirname(file), { recursive: true, mode: 0o700 });
      await writeFile(partial, JSON.stringify({ format: 1, reply }), { mode: 0o600 });
      await rename(partial, file);
    } catch {
      // See above.
    }
  }

  private fileOf(key: object): string {
    const hash = createHash('sha256').update(JSON.stringify(key)).digest('hex');
    return join(this.folder, hash.slice(0, 2), `${hash.slice(2)}.json`);
  }
}
