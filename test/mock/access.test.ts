import { describe, expect, test } from 'vitest';
import { RowStore } from '../../src/instance/store.js';
import { restrictedReader } from '../../src/mock/access.js';
import { serveTables } from '../support/mock-server.js';
import { boundRead, CONTRACT_TABLES, readerContract } from '../support/reader-contract.js';
import { idsIn, query, withRows } from './fixture.js';

const TABLES = withRows({ sys_script: [{ sys_id: 'r1', name: 'Secret', script: 'the text' }, { sys_id: 'r2', name: 'Open', script: 'other text' }] });

readerContract('restricted', () => restrictedReader(new RowStore({ tables: CONTRACT_TABLES }), { refusedTables: ['u_other'] }));

describe('a restricted reader', () => {
  async function read(limits, table, text = '', more = {}) {
    const store = new RowStore({ tables: TABLES });
    const [result] = await restrictedReader(store, limits).read([{ ...(await boundRead(store, table, text)), ...more }]);
    return { ...result, ids: result.rows.map((row) => row.sys_id).join(' ') };
  }

  test.each([
    ['hidden rows do not use up the limit', { hiddenRows: { u_job: ['j1'] } }, '', 2, 'j2 j3', true],
    ['a hidden row past the limit is no gap', { hiddenRows: { u_job: ['j3'] } }, '', 2, 'j1 j2', false],
    ['nor is one that does not match', { hiddenRows: { u_job: ['j1'] } }, 'u_state=3', undefined, 'j2', false],
    ['a refused child hides its rows in the parent', { refusedTables: ['u_repair'] }, 'u_crew=c1', undefined, 'j1', true],
    ['a refused table', { refusedTables: ['u_job'] }, 'u_state=9', undefined, '', true],
    ['a filter on a hidden column', { hiddenColumns: { u_job: ['u_state'] } }, 'u_state=3', undefined, '', true],
    ['a dot-walk to a hidden column', { hiddenColumns: { u_crew: ['u_rate'] } }, 'u_crew.u_rate>50', undefined, '', true],
  ])('%s', async (_, limits, text, limit, ids, hiddenRows) => {
    expect(await read(limits, 'u_job', text, { limit })).toMatchObject({ ids, hiddenRows });
  });

  test("a parent's hidden column is withheld from a child, and named when it was asked for", async () => {
    const limits = { hiddenColumns: { u_job: ['u_hours'] } };
    const { rows, hiddenColumns } = await read(limits, 'u_repair');
    expect(['u_hours' in rows[0], hiddenColumns]).toEqual([false, ['u_hours']]);
    expect((await read(limits, 'u_repair', '', { fields: ['u_name'] })).hiddenColumns).toEqual([]);
  });

  test('a protected script is blank, and says so', async () => {
    expect((await read({ protectedScripts: ['r1'] }, 'sys_script')).rows).toMatchObject([{ script: '', sys_policy: 'protected' }, { script: 'other text' }]);
  });

  test('an aggregate gives nothing away', async () => {
    const grouped = (limits) => restrictedReader(new RowStore({ tables: TABLES }), limits).aggregate({ table: 'sys_script', groupBy: ['script'] });
    expect(await grouped({ hiddenRows: { sys_script: ['r1'] } })).toMatchObject({ groups: [{ key: ['other text'] }], hiddenRows: true });
    expect((await grouped({ protectedScripts: ['r1'] })).groups.map(({ key }) => key[0])).toEqual(['', 'other text']);
    expect(await grouped({ hiddenColumns: { sys_script: ['script'] } })).toMatchObject({ groups: [], hiddenRows: true });
  });

  test('its token follows the limits and the configuration, and it cannot write', () => {
    const store = new RowStore({ tables: TABLES });
    const token = (id) => restrictedReader(store, { protectedScripts: [id] }).configurationToken;
    const first = token('r1');
    expect(new Set([first, token('r1'), token('r2'), store.configurationToken]).size).toBe(3);
    store.remove('sys_script', 'r2');
    expect(token('r1')).not.toBe(first);
    expect('put' in restrictedReader(store)).toBe(false);
  });
});

describe('limits over HTTP', () => {
  test('the limit is cut and the rows are counted before any is hidden', async () => {
    const { get } = await serveTables(TABLES, { access: { hiddenRows: { u_job: ['j1', 'j2'], sys_script: 'all' } } });
    const page = await get('table/u_job?sysparm_limit=2');
    expect([idsIn(page), page.headers.get('X-Total-Count')]).toEqual(['', '4']);
    expect(idsIn(await get('table/u_job?sysparm_limit=2&sysparm_offset=1'))).toBe('j3');
    expect((await get('stats/u_job?sysparm_count=true')).json.result.stats.count).toBe('4');
    expect((await get('table/u_job/j1')).status).toBe(404);
    expect((await get('table/sys_script')).headers.get('X-Cascade-Empty-Table')).toBeNull();
  });

  test('hidden columns, references and scripts', async () => {
    const access = { hiddenColumns: { u_job: ['u_hours'], u_crew: ['u_rate'] }, hiddenRows: { u_crew: ['c2'] }, protectedScripts: ['r1'] };
    const { get } = await serveTables(TABLES, { access });
    const walked = await get(query('u_job', 'sys_idINj1,j3', '&sysparm_fields=u_hours,u_crew.u_name,u_crew.u_rate'));
    expect(walked.json.result).toEqual([{ 'u_crew.u_name': 'Day shift' }, { 'u_crew.u_name': '' }]);
    for (const path of [query('u_job', 'u_hours>1'), 'stats/u_job?sysparm_sum_fields=u_hours']) {
      expect((await get(path)).json.error.message).toBe('Insufficient rights to query records');
    }
    expect((await get('table/sys_script/r1')).json.result).toMatchObject({ script: '', sys_policy: 'protected' });
    expect((await get('stats/sys_script?sysparm_group_by=script')).text).not.toContain('the text');
  });

  test('refused and read-only tables', async () => {
    const { get, send } = await serveTables(TABLES, { access: { refusedTables: ['u_job'], readOnlyTables: ['u_crew'] } });
    const refused = await get('table/u_repair');
    expect([refused.status, refused.json.error]).toEqual([403, { message: 'User Not Authorized', detail: 'User is unauthorized to access table: u_repair' }]);
    const denied = await send('POST', 'table/u_crew', {});
    expect([denied.status, denied.json.error.detail]).toEqual([403, 'ACL Exception Insert Failed due to security constraints']);
  });
});
