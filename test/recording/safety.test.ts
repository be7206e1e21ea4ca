import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RowStore } from '../../src/instance/store.js';
import { restrictedReader } from '../../src/mock/access.js';
import { checkActions } from '../../src/recording/check-actions.js';
import { demandPermission } from '../../src/recording/permission.js';
import { WORKSHOP } from '../mock/fixture.js';
import { FINISH, recorderOn, rule, textOfFolder, writesIn } from './support.js';

// No request is made to this address: the reader is in memory.
const ORIGIN = new URL('https://dev12345.service-now.com');

test.each([
  ['false', {}, undefined, 'allowed'],
  ['true', {}, undefined, 'MAY_BE_PRODUCTION'],
  ['', {}, undefined, 'MAY_BE_PRODUCTION'],
  [undefined, {}, undefined, 'MAY_BE_PRODUCTION'],
  ['false', { hiddenRows: { sys_properties: 'all' } }, undefined, 'MAY_BE_PRODUCTION'],
  ['false', { hiddenColumns: { sys_properties: ['value'] } }, undefined, 'MAY_BE_PRODUCTION'],
  ['true', {}, 'dev12345.service-now.com', 'allowed'],
  [undefined, {}, 'dev12345', 'allowed'],
  ['false', {}, 'dev1234', 'WRONG_HOST'],
])('production=%s with limits %j and the host given as %s: %s', async (value, limits, host, expected) => {
  const store = new RowStore({ tables: { sys_properties: value === undefined ? [] : [{ name: 'glide.installation.production', value }] } });
  expect(await demandPermission(ORIGIN, restrictedReader(store, limits), host).then(() => 'allowed', ({ code }) => code)).toBe(expected);
});

test.each([
  [{ kind: 'lost-reply' }, 'Seen since: update of u_job j1'],
  [{ kind: 'lost-reply', value: 504 }, 'Seen since: update of u_job j1'],
  [{ kind: 'accepted', match: 'PATCH' }, 'No change has been seen'],
])('after %j the write is not repeated, then or by a later run', async (fault, seen) => {
  const { record, requests, out, faults } = await recorderOn({}, { faults: [fault] });
  await expect(record()).rejects.toMatchObject({ code: 'WRITE_FATE_UNKNOWN', message: expect.stringContaining(seen) });
  expect(readdirSync(out).toSorted()).toEqual(['unconfirmed-write.json', 'watched.json']);
  faults.length = 0;
  await expect(record()).rejects.toMatchObject({ code: 'UNCONFIRMED_WRITE' });
  expect(writesIn(requests)).toHaveLength(1);
});

test('a write that the account may not make is an error, not an abort', async () => {
  const { record, out } = await recorderOn({}, { access: { readOnlyTables: ['u_job'] } });
  await expect(record()).rejects.toMatchObject({ code: 'WRITE_REFUSED', message: expect.stringContaining('ACL Exception Update Failed') });
  expect(readdirSync(out)).toEqual(['watched.json']);
});

test('an instance that falls asleep after the write: the error says that the write was made', async () => {
  const server = await recorderOn({}, { settings: { onStage: (stage) => stage.startsWith('Waiting') && server.faults.push({ kind: 'hibernating' }) } });
  await expect(server.record()).rejects.toThrow(/^The write was made, but no case was saved.*hibernating/s);
  expect(existsSync(join(server.out, 'unconfirmed-write.json'))).toBe(false);
});

test('secrets are written to the instance, and to no file', async () => {
  const { record, out, state } = await recorderOn({
    sys_dictionary: [{ name: 'u_job', element: 'u_code', internal_type: 'password2' }],
    sys_properties: [{ name: 'shop.api_key', value: 'the-property', type: 'password2' }],
    u_job: [{ sys_id: 'j5', u_code: 'the-old-code' }],
    sys_script: [rule('Leak', "current.u_name = gs.getProperty('shop.api_key') + ' ' + previous.u_code;", { when: 'before' })],
  });
  const recorded = await record({ ...FINISH, sys_id: 'j5', values: { u_code: 'the-new-code' } });
  expect(state.get('u_job', 'j5')).toMatchObject({ u_code: 'the-new-code', u_name: 'the-property the-old-code' });
  expect(recorded.changes.map(({ field }) => field).toSorted()).toEqual(['u_code', 'u_name']);
  expect(textOfFolder(out)).not.toMatch(/the-(property|old-code|new-code)/);
});

test("a file's later mistakes are found first, but for records that an earlier action may make", async () => {
  const check = (...actions) => checkActions(new RowStore({ tables: WORKSHOP }), actions.map((action, at) => ({ action, place: `action ${at + 1}` })));
  await expect(check(FINISH, { ...FINISH, values: { u_stat: '1' } })).rejects.toThrow(/^action 2: .*Did you mean "u_state"/);
  await expect(check({ ...FINISH, sys_id: 'j9' })).rejects.toThrow('There is no u_job record');
  await expect(check({ op: 'insert', table: 'u_job', sys_id: 'j9' }, { ...FINISH, sys_id: 'j9' })).resolves.toBeUndefined();
});
