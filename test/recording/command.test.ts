import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { cascade, cleanEnvironment, COMMAND, scratchFolder } from '../support/cli.js';
import { serveTables } from '../support/mock-server.js';
import { writesIn } from './support.js';

const NEW_ID = 'e'.repeat(32);
const ACTIONS = JSON.stringify([
  { op: 'insert', table: 'incident', sys_id: NEW_ID, values: { short_description: 'No network', category: 'network' } },
  { op: 'update', table: 'incident', sys_id: NEW_ID, values: { state: '6' } },
]);

test('serve, record a file of actions on it, stop it, and evaluate offline', async () => {
  const folder = scratchFolder();
  const [log, out] = [join(folder, 'requests.jsonl'), join(folder, 'recorded')];
  const flags = ['--instance', 'demo', '--port', '0', '--log', log, '--username', 'admin', '--password', 'a password', '--now', '2026-03-02 09:00:00'];
  const server = spawn(process.execPath, [COMMAND, 'serve', ...flags], { cwd: folder, env: cleanEnvironment() });
  onTestFinished(() => void server.kill());
  const [url] = await once(createInterface(server.stdout), 'line');
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);

  const env = { SN_USERNAME: 'admin', SN_PASSWORD: 'a password' };
  const recorded = await cascade(['record', '--instance', url, '--action', '-', '--allow-writes', '--out', out, '--settle', '0'], { input: ACTIONS, env });
  expect(recorded).toMatchObject({ code: 0, stdout: expect.stringMatching(/Predicted for insert[^]*Actual: committed[^]*= state +1 → 6[^]*0002-update-incident/) });
  server.kill();
  await once(server, 'exit');
  const requests = readFileSync(log, 'utf8').trim().split('\n').map((line) => JSON.parse(line));
  expect(writesIn(requests).map(({ method }) => method)).toEqual(['POST', 'PATCH']);

  const summary = JSON.parse((await cascade(['eval', '--data', out, '--predictor', 'execute', '--json'])).stdout);
  expect(summary).toMatchObject({ truth: 'recorded', scores: expect.arrayContaining([expect.objectContaining({ slice: 'all', n: 2, errors: 0, iou_record: 1 })]) });
});

test('without --allow-writes, or on a source that is no URL, nothing is sent', async () => {
  const { url, requests } = await serveTables({});
  const record = (...flags) => cascade(['record', '--action', '-', '--out', 'out', ...flags], { input: ACTIONS });
  expect(await record('--instance', url)).toMatchObject({ code: 2, stderr: expect.stringContaining('--allow-writes') });
  expect(await record('--instance', url, '--instance', 'demo', '--allow-writes')).toMatchObject({ code: 2, stderr: expect.stringContaining('cascade serve') });
  expect(requests).toEqual([]);
});
