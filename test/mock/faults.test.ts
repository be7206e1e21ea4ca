import { expect, test } from 'vitest';
import { parseFault } from '../../src/mock/faults.js';
import { serveTables } from '../support/mock-server.js';
import { batchOf, idsIn, query, WORKSHOP } from './fixture.js';

const faulty = (...faults) => serveTables(WORKSHOP, { faults: faults.map(parseFault) });

test.each([
  ['accepted', 202, /^$/, {}],
  ['rate-limit=7', 429, /Rate limit exceeded/, { 'retry-after': '7' }],
  ['queue-full', 429, /failure/, { 'retry-after': null }],
  ['server-error=503', 503, /failure/, {}],
  ['bad-gateway', 502, /^<!DOCTYPE/, {}],
  ['hibernating', 200, /^<!DOCTYPE[^]*hibernating/, {}],
  ['redirect', 302, /^$/, { location: '/login.do' }],
  ['url-limit=10', 400, /^<!DOCTYPE/, {}],
  ['mfa-required', 401, /User Not Authenticated/, { 'x-mfa_token': 'invalid' }],
  ['api-refused', 403, /Failed API level ACL Validation/, {}],
  ['damaged-json=3', 200, /^\{"result":\[\{.*[^\]]{2}$/, {}],
  ['cancelled', 200, /"j2".*,""\],"error":\{"message":"Transaction cancelled.*"status":"failure"/, {}],
  ['empty-page', 200, /^\{"result":\[\]\}$/, { 'x-total-count': '4' }],
  ['no-count', 200, /"j4"/, { 'x-total-count': null }],
])('%s', async (fault, status, text, headers) => {
  const { get } = await faulty(`${fault},times=1`);
  const reply = await get('table/u_job');
  expect([reply.status, reply.text]).toEqual([status, expect.stringMatching(text)]);
  expect(Object.fromEntries(Object.keys(headers).map((name) => [name, reply.headers.get(name)]))).toEqual(headers);
  expect(idsIn(await get('table/u_job'))).toBe('j1 j2 j3 j4');
});

test.each([
  ['short-pages=3', '', 'j1 j2 j3'],
  ['damaged-json=4', '', 'j1 j2 j3 j4'],
  ['dropped-conditions', 'u_state=3', 'j1 j2 j3 j4'],
  ['dropped-conditions=u_crew+u_due', 'u_state=1^u_crew=c2', 'j1 j3 j4'],
  ['no-range-queries', 'u_state=1^sys_id>j3^ORDERBYDESCsys_id', 'j1 j3 j4'],
  ['no-caret-escape', 'u_name=a^^b', ''],
  ['unstable-order', 'ORDERBYsys_id', 'j1 j2 j3 j4'],
  ['time-zone=-8', 'u_due=2026-01-15 10:01:12', 'j1'],
])('%s on the query "%s"', async (fault, text, ids) => {
  expect(idsIn(await (await faulty(fault)).get(query('u_job', text)))).toBe(ids);
});

test('an unstable order shuffles only ties', async () => {
  const { get } = await faulty('unstable-order');
  const orders = await Promise.all(Array.from({ length: 20 }, async () => idsIn(await get(query('u_job', 'ORDERBYDESCu_state')))));
  expect(new Set(orders).size).toBeGreaterThan(1);
  expect(new Set(orders.map((ids) => ids.slice(0, 2)))).toEqual(new Set(['j2']));
});

test('a zone and a local format change display values only', async () => {
  const { get } = await faulty('local-dates', 'time-zone=5.5');
  expect((await get('table/u_job/j1?sysparm_display_value=all')).json.result.u_due).toEqual({ value: '2026-01-15 18:01:12', display_value: '15-01-2026 23:31:12' });
});

test('after, times and match choose the requests', async () => {
  const { get, requests } = await faulty('accepted,after=1,times=2,match=u_name=Fix pump');
  for (const text of ['u_name=Fix pump', 'u_name=Paint', 'u_name=Fix pump', 'u_name=Fix pump', 'u_name=Fix pump']) await get(query('u_job', text));
  expect(requests.map(({ status }) => status)).toEqual([200, 200, 202, 202, 200]);
});

test('requests past the concurrency limit get 202, and a reset drops the connection', async () => {
  const { get, faults } = await faulty('max-concurrent=2', 'latency=300');
  expect((await Promise.all([1, 2, 3].map(() => get('table/u_job')))).map(({ status }) => status).toSorted()).toEqual([200, 200, 202]);
  faults.splice(0, 2, { kind: 'reset' });
  await expect(get('table/u_job')).rejects.toThrow('fetch failed');
});

test('faults of the Batch and Aggregate APIs', async () => {
  const { send, get } = await faulty('batch-refused=400,times=1', 'unserviced=2', 'server-error,match=u_crew', 'aggregate-refused');
  const batch = () => send('POST', 'v1/batch', batchOf('table/u_job', 'table/u_crew', 'table/u_job'));
  expect((await batch()).status).toBe(400);
  expect((await batch()).json).toMatchObject({ serviced_requests: [{ status_code: 200 }, { status_code: 500 }], unserviced_requests: ['r2'] });
  expect((await get('stats/u_job?sysparm_count=true')).status).toBe(401);
});

test.each([
  ['hibernate', 'Did you mean "hibernating"?'],
  ['accepted=3', 'takes no value'],
  ['server-error=200', 'from 400 to 599'],
  ['latency=soon', 'not a number'],
  ['discarded-fields=a,b', 'Join several fields with +'],
])('the fault "%s" is refused', (text, message) => {
  expect(() => parseFault(text)).toThrow(message);
});
