import { execFile } from 'node:child_process';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { cascade, cleanEnvironment, COMMAND, scratchFolder } from './support/cli.js';

const pages = ['README.md', ...readdirSync('docs').filter((name) => name.endsWith('.md')).map((name) => `docs/${name}`)]
  .map((path) => ({ path, text: readFileSync(path, 'utf8').replaceAll('\r\n', '\n') }));

// A block fenced as `sh` needs no instance or model. One fenced as `console` does, and is not run.
const runnable = pages
  .map(({ path, text }) => ({ path, commands: [...text.matchAll(/^```sh\n([^]*?)^```/gm)].map(([, block]) => block).join('') }))
  .filter(({ commands }) => commands !== '');

describe.skipIf(process.platform === 'win32')('documented commands', () => {
  test.each(runnable)('$path', async ({ commands }) => {
    const cwd = scratchFolder();
    const env = cleanEnvironment({ CASCADE_CACHE_DIR: join(cwd, 'cache'), NODE: process.execPath, COMMAND });
    const { stdout, stderr } = await promisify(execFile)('sh', ['-ec', `cascade() { "$NODE" "$COMMAND" "$@"; }\n${commands}`], { cwd, env, maxBuffer: 1 << 26 });
    expect(stdout + stderr).not.toBe('');
  });
});

const anchorsOf = (text) => [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) => title.toLowerCase().replace(/[^\w\- ]/g, '').replaceAll(' ', '-'));

test.each(pages)('every link in $path leads somewhere', ({ path, text }) => {
  const links = [...text.replace(/^```[^]*?^```/gm, '').matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)];
  const broken = links.filter(([, file, anchor]) => {
    const target = file ? join(dirname(path), file) : path;
    return !existsSync(target) || (anchor && !anchorsOf(readFileSync(target, 'utf8')).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the README lists every page', () => {
  expect(pages.slice(1).map(({ path }) => path).filter((path) => !pages[0].text.includes(`(${path})`))).toEqual([]);
});

test("the README's prediction is what the command prints", async () => {
  const { stdout } = await cascade(['predict', 'update', 'incident', 'INC0010001', 'state=6', '--instance', 'demo', '--now', '2026-03-02 09:00:00']);
  expect(pages[0].text).toContain(`\`\`\`text\n${stdout}\`\`\``);
});
