import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { withFolderLock } from '../../src/io/lock.js';
import { partTables } from '../sources/remote/support.js';
import { cascade, scratchFolder } from '../support/cli.js';
import { serveTables } from '../support/mock-server.js';
import { ending, filesIn, NO_SHELL, ON_FULL_DISK, start } from './support.js';

const onFullDisk = (args, cwd) => ending(start(args, { cwd, shell: ON_FULL_DISK }));
const noRoomFor = (file) => ({
  code: 1,
  stderr: expect.stringMatching(new RegExp(`Cannot write \\S*${file}: .*free some space`)),
});

describe('snapshot', () => {
  const snapshot = (source, out) => ['snapshot', 'incident', '--instance', source, '--out', out];

  test.each([
    ['package.json', '{"name": "mine"}\n'],
    ['by-hand.json', readFileSync('fixtures/formats/snapshot.json', 'utf8')],
  ])('leaves %s alone, and reads nothing', async (name, text) => {
    const server = await serveTables(partTables(1));
    const cwd = scratchFolder();
    writeFileSync(join(cwd, name), text);
    const result = await cascade(['snapshot', 'u_part', '--instance', server.url, '--out', name], {
      cwd,
    });
    expect(filesIn(cwd)).toEqual({ [name]: text });
    expect(result).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`${name} is not a snapshot`),
    });
    expect(server.requests).toEqual([]);
  });

  test('replaces its own file, unless that is a source', async () => {
    const cwd = scratchFolder();
    mkdirSync(join(cwd, 'sets'));
    writeFileSync(
      join(cwd, 'sets/desk.json'),
      JSON.stringify({ format: 1, tables: {}, partial: {} }, null, 1),
    );
    expect((await cascade(snapshot('demo', 'sets/desk.json'), { cwd })).code).toBe(0);
    expect(filesIn(cwd)['sets/desk.json']).toContain('INC0010001');
    for (const source of ['sets/desk.json', 'sets']) {
      expect(await cascade(snapshot(source, 'sets/desk.json'), { cwd })).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('one of the sources'),
      });
    }
  });

  test.skipIf(NO_SHELL)('names its file on a full disk', async () => {
    const cwd = scratchFolder();
    expect(await onFullDisk(snapshot('demo', 'desk.json'), cwd)).toMatchObject(
      noRoomFor('desk.json'),
    );
    expect(filesIn(cwd)).toEqual({});
  });
});

describe('generate', () => {
  const generate = (out, ...more) => [
    'generate',
    '--worlds',
    '1',
    '--cases',
    '10',
    '--training',
    '0',
    '--out',
    out,
    ...more,
  ];
  const MY_ACTIONS =
    '[\n  {\n    "op": "delete",\n    "table": "incident",\n    "sys_id": "mine"\n  }\n]\n';

  function earlierBenchmark() {
    const out = scratchFolder();
    cpSync('fixtures/formats/benchmark', out, { recursive: true });
    return out;
  }

  test("replaces and removes its own files, and keeps the user's among them", async () => {
    const out = earlierBenchmark();
    expect((await cascade(generate(out, '--update-sets'))).code).toBe(0);
    cpSync(resolve('fixtures/formats/benchmark/world-001'), join(out, 'world-099'), {
      recursive: true,
    });
    writeFileSync(join(out, 'world-001/export/notes.txt'), 'mine');
    expect((await cascade(generate(out))).code).toBe(0);
    const world = (name) =>
      ['cases', 'history', 'instance', 'unseen'].map((file) => `${name}/${file}.json`);
    expect(Object.keys(filesIn(out)).toSorted()).toEqual(
      [
        'benchmark.json',
        ...world('world-001'),
        'world-001/export/notes.txt',
        ...world('world-099'),
      ].toSorted(),
    );
  });

  test.each(['world-001/actions.json', 'world-001/history.json', 'world-001/export'])(
    "refuses to start when the user's %s is in the way",
    async (name) => {
      const out = earlierBenchmark();
      writeFileSync(join(out, name), MY_ACTIONS);
      const before = filesIn(out);
      expect(await cascade(generate(out, '--update-sets'))).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(join(out, name)),
      });
      expect(filesIn(out)).toEqual(before);
    },
  );

  test.skipIf(NO_SHELL)('keeps the earlier benchmark whole on a full disk', async () => {
    const out = earlierBenchmark();
    const result = await onFullDisk(generate(out), scratchFolder());
    expect(filesIn(out)).toEqual(filesIn('fixtures/formats/benchmark'));
    expect(readdirSync(out).toSorted()).toEqual(['benchmark.json', 'world-001']);
    expect(result).toMatchObject(noRoomFor('world-001/instance.json'));
  });

  test('does not run in a folder that another command holds', async () => {
    const out = scratchFolder();
    expect(await withFolderLock(out, () => cascade(generate(out)))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('in use'),
    });
  });
});

test.skipIf(NO_SHELL)('catalog new leaves no half pattern on a full disk', async () => {
  const cwd = scratchFolder();
  expect(await onFullDisk(['catalog', 'new', 'mine'], cwd)).toMatchObject(noRoomFor('mine.yaml'));
  expect(filesIn(cwd)).toEqual({});
});
