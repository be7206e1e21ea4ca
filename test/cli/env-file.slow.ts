import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { parseEnvFile } from '../../src/io/env-file.js';
import { loadEnvironment } from '../../src/io/environment.js';
import { settingsFrom } from '../../src/sources/remote/http/settings.js';
import { listen, partTables } from '../sources/remote/support.js';
import { cascade, cleanEnvironment, COMMAND, scratchFolder } from '../support/cli.js';
import { serveTables } from '../support/mock-server.js';

const ACCOUNT = { SN_USERNAME: 'reader', SN_PASSWORD: 'from-the-shell' };
const KEY = { OPENAI_API_KEY: 'sk-from-the-shell' };
const ASK_MODEL = [
  'predict',
  'update',
  'incident',
  'INC0010001',
  'state=6',
  '--instance',
  'demo',
  '--predictor',
  'prompt',
  '--model',
  'any',
];

/** A server that notes who asks, and lets nobody in. */
async function listener() {
  const heard = [];
  const url = await listen(
    createServer((request, response) => {
      heard.push(request.headers.authorization);
      response.writeHead(401).end('{}');
    }),
  );
  return { url, heard };
}

function folderWith(variables) {
  const folder = scratchFolder();
  writeFileSync(
    join(folder, '.env'),
    Object.entries(variables)
      .map(([name, value]) => `${name}=${value}\n`)
      .join(''),
  );
  return folder;
}

const refusal = (setting) => ({
  code: 2,
  stderr: expect.stringContaining(`set ${setting} in the shell too`),
});

describe('a secret from the shell is not sent', () => {
  test.each(['rules', 'doctor', 'mcp'])(
    'by %s to the instance that only .env names',
    async (command) => {
      const { url, heard } = await listener();
      const result = await cascade([command], { cwd: folderWith({ SN_HOST: url }), env: ACCOUNT });
      expect(heard).toEqual([]);
      expect(result).toMatchObject(refusal('SN_HOST'));
      expect(result.stderr).not.toContain(ACCOUNT.SN_PASSWORD);
    },
  );

  test('by the library', async () => {
    const { url, heard } = await listener();
    const program = `import { listRules, openInstance } from '${new URL('index.js', pathToFileURL(COMMAND))}';
      await openInstance().then(listRules).catch((error) => console.log(error.code));`;
    const options = {
      cwd: folderWith({ SN_HOST: url }),
      env: cleanEnvironment({ ...ACCOUNT, CASCADE_CACHE_DIR: scratchFolder() }),
    };
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ['--input-type=module', '-e', program],
      options,
    );
    expect([stdout, heard]).toEqual(['UNTRUSTED_ENV_FILE\n', []]);
  });

  test('to the token server that only .env names', async () => {
    const [instance, other] = await Promise.all([listener(), listener()]);
    const cwd = folderWith({ SERVICENOW_TOKEN_URL: other.url, SERVICENOW_CLIENT_ID: 'any' });
    const result = await cascade(['rules', '--instance', instance.url], {
      cwd,
      env: { SERVICENOW_USERNAME: 'reader', SERVICENOW_PASSWORD: 'from-the-shell' },
    });
    expect(other.heard).toEqual([]);
    expect(result).toMatchObject(refusal('SERVICENOW_TOKEN_URL'));
  });

  test('to the model server that only .env names', async () => {
    const { url, heard } = await listener();
    const result = await cascade(ASK_MODEL, {
      cwd: folderWith({ OPENAI_BASE_URL: url }),
      env: KEY,
    });
    expect(heard).toEqual([]);
    expect(result).toMatchObject(refusal('OPENAI_BASE_URL'));
  });

  test('to a proxy that only .env names', async () => {
    const [instance, proxy] = await Promise.all([listener(), listener()]);
    await cascade(['rules', '--instance', instance.url], {
      cwd: folderWith({ HTTP_PROXY: proxy.url, http_proxy: proxy.url, ALL_PROXY: proxy.url }),
      env: ACCOUNT,
    });
    expect(instance.heard).not.toEqual([]);
    expect(proxy.heard).toEqual([]);
  });

  test.each(['SN_CA_BUNDLE', 'NODE_EXTRA_CA_CERTS'])(
    'to a server that only %s in .env vouches for',
    async (setting) => {
      const server = await serveTables(partTables(1), { https: true });
      const cwd = folderWith({ [setting]: 'authority.pem' });
      writeFileSync(join(cwd, 'authority.pem'), server.certificate);
      const result = await cascade(['rules', '--instance', server.url], {
        cwd,
        env: { ...ACCOUNT, [setting]: '' },
      });
      expect(server.requests).toEqual([]);
      expect(result).toMatchObject(refusal(setting));
    },
  );

  test('while only .env chooses the cache folder', async () => {
    const { url } = await listener();
    const result = await cascade(['rules', '--instance', url], {
      cwd: folderWith({ CASCADE_CACHE_DIR: 'kept' }),
      env: { ...ACCOUNT, CASCADE_CACHE_DIR: '' },
    });
    expect(result).toMatchObject(refusal('CASCADE_CACHE_DIR'));
  });
});

describe('the shell and .env together', () => {
  async function settings(spec, shell, saved) {
    onTestFinished(() => void vi.unstubAllEnvs());
    const clean = cleanEnvironment();
    for (const name of Object.keys(process.env)) if (!(name in clean)) vi.stubEnv(name, '');
    for (const [name, value] of Object.entries(shell)) vi.stubEnv(name, value);
    return settingsFrom(spec, await loadEnvironment(join(folderWith(saved), '.env')));
  }

  const HOSTS = [
    'SN_HOST',
    'SERVICENOW_INSTANCE_URL',
    'SN_SDK_INSTANCE_URL',
    'SNOW_INSTANCE_URL',
    'SNOW_SERVER',
  ];
  test.each([
    ['SN_PASSWORD', { SN_USERNAME: 'u' }],
    ['SN_CLIENT_SECRET', { SN_CLIENT_ID: 'c' }],
    ['SN_REFRESH_TOKEN', { SN_CLIENT_ID: 'c' }],
    ['SN_ACCESS_TOKEN', {}],
    ['SN_API_KEY', {}],
    ['SERVICENOW_API_KEY', {}],
    ['SN_SDK_USER_PWD', { SN_SDK_USER: 'u' }],
    ['SNOW_INSTANCE_PWD', { SNOW_INSTANCE_UNAME: 'u' }],
    ['SNOW_TOKEN', {}],
  ])('keep %s from a host of any family', async (secret, rest) => {
    const { url } = await listener();
    for (const host of HOSTS) {
      await expect(
        settings(undefined, { [secret]: 's' }, { ...rest, [host]: url }),
      ).rejects.toThrow(`${secret} comes from the shell`);
    }
  });

  test.each([
    ['all is in .env', (url) => [undefined, {}, { SN_HOST: url, ...ACCOUNT }]],
    [
      'the shell has the host, and .env the secret',
      (url) => [undefined, { SN_HOST: url }, ACCOUNT],
    ],
    ['--instance names the host', (url) => [url, ACCOUNT, { SN_HOST: url }]],
    [
      'the shell names the same host in another family',
      (url) => [undefined, { ...ACCOUNT, SNOW_SERVER: `${url}/` }, { SN_HOST: url }],
    ],
    [
      "the shell's secret is not the one used",
      (url) => [undefined, ACCOUNT, { SN_HOST: url, SN_ACCESS_TOKEN: 't' }],
    ],
    [
      'the token server is the instance',
      (url) => [
        url,
        { SERVICENOW_CLIENT_SECRET: 's' },
        { SERVICENOW_CLIENT_ID: 'c', SERVICENOW_TOKEN_URL: `${url}/oauth_token.do` },
      ],
    ],
  ])('are accepted when %s', async (_, given) => {
    const { url } = await listener();
    const [spec, shell, saved] = given(url);
    expect((await settings(spec, shell, saved)).origin.origin).toBe(url);
  });

  test("a key in .env goes to that file's model server", async () => {
    const { url, heard } = await listener();
    await cascade(ASK_MODEL, {
      cwd: folderWith({ OPENAI_BASE_URL: url, OPENAI_API_KEY: 'sk-from-the-file' }),
    });
    expect(heard[0]).toBe('Bearer sk-from-the-file');
  });
});

test('an unquoted password with a # is sent whole', async () => {
  const { url, heard } = await listener();
  await cascade(['rules'], {
    cwd: folderWith({ SN_HOST: url, SN_USERNAME: 'reader', SN_PASSWORD: 'ab#cd' }),
  });
  expect(heard[0]).toBe(`Basic ${btoa('reader:ab#cd')}`);
});

test.each([
  ['A=#ab', '#ab'],
  ['A=ab#cd  # a comment', 'ab#cd'],
  ['A= # a comment', ''],
  ["export A = 'a #b' # it's a comment", 'a #b'],
  ["A='it's'", "it's"],
  ['A="ab"cd', '"ab"cd'],
  ['A="a\\nb$c"', 'a\\nb$c'],
])('%s in .env is %s', (line, value) => {
  expect(parseEnvFile(`${line}\r\n`)).toEqual({ A: value });
});
