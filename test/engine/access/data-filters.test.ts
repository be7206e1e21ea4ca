// Expected from "Security data filters" and "Default security filters" in ServiceNow's documentation.
import { expect, test } from 'vitest';
import { kinds, rule, run, SCHEMA } from '../support.js';

// The writer is admin, so the attribute Impersonating is false and HasAdminRole true.
const FILTER = { table_name: 'u_ticket', filter: 'u_count=2', security_attribute: 'Impersonating' };
const filtered = (more) => ({ sys_security_data_filter: [{ ...FILTER, ...more }] });
const schema = { u_base: {}, u_ticket: { ...SCHEMA.u_ticket, extends: 'u_base' } };

test.each([
  ['leaves the record out', {}, true],
  ['applies if its attribute holds', { mode: 'if', security_attribute: 'HasAdminRole' }, true],
  ['is on the parent', { table_name: 'u_base' }, true],
  ['tests a value that only the write sets', { filter: 'u_state=done' }, true],
  ['keeps the record', { filter: 'u_state=NEW' }, false],
  ['is lifted by its attribute', { security_attribute: 'HasAdminRole' }, false],
  ['needs an attribute that does not hold', { mode: 'if' }, false],
  ['is inactive', { active: 'false' }, false],
  ['is on another table', { table_name: 'u_owner' }, false],
])('an update under a data filter that %s', async (_, more, isGap) => {
  const result = await run({ schema, rows: filtered(more) });
  expect([kinds(result.gaps), result.uncertain, result.outcomeCertain]).toEqual(
    isGap ? [['automation'], ['u_state'], false] : [[], [], true],
  );
});

test('an insert makes no query', async () => {
  const action = { op: 'insert', table: 'u_ticket', values: { u_count: '1' } };
  expect(await run({ rows: filtered(), action })).toMatchObject({ gaps: [], uncertain: [] });
});

test.each([
  ['GlideRecord', [], []],
  ['GlideRecordSecure', ['automation'], ['u_a']],
])('a count by %s of a filtered table', async (api, gaps, uncertain) => {
  const result = await run({
    rows: filtered({ table_name: 'u_owner', filter: 'u_score>10' }),
    rules: [rule(`var o = new ${api}('u_owner'); o.query(); current.u_a = o.getRowCount();`)],
  });
  expect([kinds(result.gaps), result.uncertain]).toEqual([gaps, uncertain]);
});
