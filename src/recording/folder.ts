import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { RECORDED_FILES, type RecordedAnswers, type RecordedCase } from '../bench/recorded.js';
import type { WatchedTables } from '../bench/recorded.schema.js';
import type { Action } from '../core/action.js';
import { InputError, messageOf } from '../core/errors.js';
import { checkFormat } from '../instance/check-format.js';
import { readJson } from '../instance/files/text.js';
import type { Snapshot } from '../instance/snapshot.js';

/** There from just before a write is sent until its fate is known, so that neither a lost reply nor Ctrl-C leads to a second one. */
const UNCONFIRMED = 'unconfirmed-write.json';

/** The files hold an instance's records, so they are private to the user. */
const writeJson = (path: string, value: unknown, flag = 'w'): Promise<void> => writeFile(path, `${JSON.stringify(value, null, 1)}\n`, { mode: 0o600, flag });

/** The folder that cases are recorded into. It only ever grows. */
export class RecordingFolder {
  readonly unconfirmedPath: string;

  constructor(private readonly path: string) {
    this.unconfirmedPath = join(path, UNCONFIRMED);
  }

  demandNoUnconfirmedWrite(): void {
    if (!existsSync(this.unconfirmedPath)) return;
    throw new InputError('UNCONFIRMED_WRITE', `An earlier write may or may not have been made: see ${this.unconfirmedPath}. Look at that record on the instance, then delete the file to record again.`);
  }

  async watched(): Promise<WatchedTables> {
    const path = join(this.path, RECORDED_FILES.watched);
    return existsSync(path) ? checkFormat<WatchedTables>('watched-tables', await readJson(path), path) : { format: 1, tables: [] };
  }

  /** It comes before any write, so a folder that cannot be written costs nothing. */
  async saveWatched(watched: WatchedTables): Promise<void> {
    try {
      await mkdir(this.path, { recursive: true });
      await writeJson(join(this.path, RECORDED_FILES.watched), watched);
    } catch (error) {
      throw new InputError('BAD_DESTINATION', `Cannot write to ${this.path}: ${messageOf(error)}. Give --out another folder.`);
    }
  }

  /** Fails if another run is writing into the folder at this moment. */
  markUnconfirmed(instance: string, { op, table, sys_id: id }: Action, sent: string): Promise<void> {
    return writeJson(this.unconfirmedPath, { format: 1, instance, op, table, sys_id: id, sent }, 'wx');
  }

  confirm(): Promise<void> {
    return rm(this.unconfirmedPath, { force: true });
  }

  /** Whole or not at all. Gives the case's folder. */
  async save(recorded: RecordedCase, before: Snapshot, answers: RecordedAnswers): Promise<string> {
    const last = (await readdir(this.path)).reduce((highest, name) => Math.max(highest, Number(/^\d+(?=-)/.exec(name) ?? 0)), 0);
    const name = `${String(last + 1).padStart(4, '0')}-${recorded.action.op}-${recorded.action.table}`;
    const draft = join(this.path, `.${name}`);
    await mkdir(draft, { recursive: true });
    await writeJson(join(draft, RECORDED_FILES.before), before);
    await writeJson(join(draft, RECORDED_FILES.answers), answers);
    await writeJson(join(draft, RECORDED_FILES.case), recorded);
    await rename(draft, join(this.path, name));
    return join(this.path, name);
  }
}
