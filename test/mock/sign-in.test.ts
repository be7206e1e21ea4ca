import { get as secureGet } from 'node:https';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serveTables } from '../support/mock-server.js';
import { WORKSHOP } from './fixture.js';

const credentials = { username: 'admin', password: 'pass:word', clientId: 'app', clientSecret: 'hush', bearerToken: 'fixed', apiKey: 'key' };
const basic = (text) => ({ Authorization: `Basic ${Buffer.from(text).toString('base64')}` });

test.each([
  [basic('admin:pass:word'), 200],
  [{ Authorization: 'Bearer fixed' }, 200],
  [{ 'x-sn-apikey': 'key' }, 200],
  [basic('admin:pass'), 401],
  [{ Authorization: 'Bearer other' }, 401],
  [{ 'x-sn-apikey': 'other' }, 401],
  [{}, 401],
])('%j gets %i when credentials are set, and 200 when none are', async (headers, status) => {
  expect((await (await serveTables(WORKSHOP, { credentials })).get('table/u_job', headers)).status).toBe(status);
  expect((await (await serveTables(WORKSHOP)).get('table/u_job', headers)).status).toBe(200);
});

test('one kind of credentials opens no other', async () => {
  const { get, send } = await serveTables(WORKSHOP, { credentials: { apiKey: 'key' } });
  expect((await get('table/u_job', basic(':'))).status).toBe(401);
  expect((await send('POST', '/oauth_token.do', 'grant_type=client_credentials')).status).toBe(401);
});

test('OAuth tokens are granted, lapse and are refreshed', async () => {
  const { send, get, faults } = await serveTables(WORKSHOP, { credentials, tokenSeconds: 60 });
  const grant = (form) => send('POST', '/oauth_token.do', new URLSearchParams({ client_id: 'app', client_secret: 'hush', ...form }).toString());
  const statusWith = async (token) => (await get('table/u_job', { Authorization: `Bearer ${token}` })).status;

  const refused = await grant({ grant_type: 'password', username: 'admin', password: 'wrong' });
  expect([refused.status, refused.json]).toEqual([401, { error: 'server_error', error_description: 'access_denied' }]);
  expect((await grant({ grant_type: 'client_credentials', client_secret: 'wrong' })).status).toBe(401);
  expect(await statusWith((await grant({ grant_type: 'client_credentials' })).json.access_token)).toBe(200);

  const first = (await grant({ grant_type: 'password', username: 'admin', password: 'pass:word' })).json;
  expect([first.expires_in, await statusWith(first.access_token), await statusWith(first.refresh_token)]).toEqual([60, 200, 401]);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 61_000 });
  onTestFinished(() => void vi.useRealTimers());
  expect(await statusWith(first.access_token)).toBe(401);

  const second = (await grant({ grant_type: 'refresh_token', refresh_token: first.refresh_token })).json;
  expect(await statusWith(second.access_token)).toBe(200);
  faults.push({ kind: 'token-expired', times: 1 });
  expect([await statusWith(second.access_token), await statusWith(second.access_token)]).toEqual([401, 401]);
});

test('HTTPS, for a client that trusts the certificate', async () => {
  const { url, certificate } = await serveTables(WORKSHOP, { https: true });
  const status = (ca) => new Promise((done, fail) => secureGet(`${url}/api/now/table/u_job`, { ca }, (reply) => done(reply.resume().statusCode)).on('error', fail));
  expect(await status(certificate)).toBe(200);
  await expect(status(undefined)).rejects.toThrow(/self-signed/);
});
