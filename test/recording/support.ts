import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { BULK_READING } from '../../src/cli/remote-progress.js';
import { connect } from '../../src/instance/remote/connection.js';
import { remoteSource } from '../../src/instance/remote/open.js';
import { executePredictor } from '../../src/predictors/execute.js';
import { RecordingFolder } from '../../src/recording/folder.js';
import { Recorder } from '../../src/recording/recorder.js';
import { NOW, withRows } from '../mock/fixture.js';
import { scratchFolder } from '../support/cli.js';
import { serveTables } from '../support/mock-server.js';

export const FINISH = { op: 'update', table: 'u_job', sys_id: 'j1', values: { u_state: '3' } };

export const rule = (sys_id, script, more = {}) => ({ sys_id, name: sys_id, collection: 'u_job', when: 'after', action_update: 'true', advanced: 'true', script, ...more });

/** Script that opens a record as `gr`, and goes on. */
export const onRecord = (table, id, then) => `var gr = new GlideRecord('${table}'); gr.get('${id}'); ${then}`;

export const linesOf = (changes) => changes.map(({ op, table, sys_id, field, old, new: fresh }) => `${op} ${table} ${op === 'insert' ? 'new' : sys_id} ${field}: ${old} > ${fresh}`).toSorted();

export const writesIn = (requests) => requests.flatMap((request) => request.items ?? [request]).filter(({ method }) => method !== 'GET');

export const textOfFolder = (folder) =>
  readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.json')).map((name) => readFileSync(join(folder, name), 'utf8')).join('\n');

/** The workshop with more rows, served with a frozen clock, and a recorder on it that does not wait. */
export async function recorderOn(more = {}, { settings = {}, ...serverOptions } = {}) {
  const server = await serveTables(withRows(more), { now: NOW, ...serverOptions });
  const connection = await connect(server.url, { environment: {}, retryDelayMs: 1 });
  const source = await remoteSource(connection, { ...BULK_READING, cache: false });
  onTestFinished(() => source.close());
  const out = join(scratchFolder(), 'recorded');
  const defaults = { predictor: executePredictor, user: 'admin', watch: [], records: 20, patience: { quietMs: 0, longestMs: 0 } };
  const recorder = new Recorder(connection.transport, source, new RecordingFolder(out), { ...defaults, ...settings });
  return { ...server, source, out, record: async (action = FINISH) => (await recorder.record(action)).recorded };
}
