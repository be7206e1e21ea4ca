import { describe, expect, test } from 'vitest';
import { expand } from '../../conformance/check.mjs';
import { kinds, rule, run, SCHEMA } from '../support.js';

const columns = (...names) => ({ fields: Object.fromEntries(names.map((n) => [n, 'string'])) });
const update = (values) => ({ op: 'update', table: 'u_ticket', sys_id: '@t1', values });
const idOf = (label) => expand({ schema: {}, action: label, expect: {} }).action;

describe('domains', () => {
  const schema = { u_ticket: { fields: { ...SCHEMA.u_ticket.fields, sys_domain: 'domain_id' } } };
  const domain = [{ sys_id: '@acme' }, { sys_id: '@paris', parent: '@acme' }, { sys_id: '@other' }];
  const inDomain = (sys_domain, override = {}, rows = { domain }) =>
    run({
      schema,
      rows: { ...rows, u_ticket: [{ sys_id: '@t1', u_state: 'new', sys_domain }] },
      rules: [
        rule("current.u_a = 'global';", { sys_id: '@original', sys_domain: 'global' }),
        rule("current.u_b = 'acme';", {
          sys_overrides: '@original',
          sys_domain: '@acme',
          ...override,
        }),
      ],
    });

  test.each([
    ['global', {}, { u_a: 'global' }],
    ['@other', {}, { u_a: 'global' }],
    ['@paris', {}, { u_b: 'acme' }],
    ['@acme', { active: 'false' }, {}],
  ])('a record of %s, with the override %j', async (name, override, values) => {
    const result = await inDomain(name, override);
    expect([result.values, result.uncertain, result.gaps]).toEqual([
      { u_state: 'done', ...values },
      [],
      [],
    ]);
  });

  test.each([
    ['', { domain }],
    ['@paris', {}],
  ])('a domain %j that cannot be placed leaves both in doubt', async (name, rows) => {
    const { uncertain, gaps, mayChange } = await inDomain(name, {}, rows);
    expect([uncertain, kinds(gaps)]).toEqual([['u_a'], ['domain', 'domain']]);
    expect(mayChange.map(({ field }) => field)).toContain('u_b');
  });
});

describe('a state model', () => {
  const transitions = [
    { state: '1' },
    { state: '2', enter_condition: 'state=1^u_paid=yes' },
    { state: '3', enter_condition: 'state=2', terminal_state: 'true' },
  ];
  test.each([
    ['1', { state: '2', u_paid: 'yes' }, 'committed'],
    ['1', { state: '2' }, 'aborted'],
    ['1', { state: '3' }, 'aborted'],
    ['3', { state: '1' }, 'aborted'],
    ['3', { u_paid: 'yes' }, 'committed'],
    ['1', { state: '3', u_paid: 'exempt' }, 'committed'],
  ])('from %s with %j: %s', async (state, values, outcome) => {
    const result = await run({
      schema: {
        task: { fields: { state: 'integer' } },
        u_ticket: { extends: 'task', ...columns('u_paid') },
      },
      rows: {
        u_ticket: [{ sys_id: '@t1', state, u_paid: 'no' }],
        sys_state_model: [
          { sys_id: '@model', name: 'Tickets', table: 'u_ticket', condition: 'u_paid!=exempt' },
        ],
        sys_state_transition: transitions.map((row) => ({ state_model: '@model', ...row })),
      },
      action: update(values),
    });
    expect(result).toMatchObject({ outcome, outcomeCertain: true, gaps: [] });
  });
});

describe('inherited roles', () => {
  const schema = {
    sys_user_group: columns('parent'),
    sys_user_grmember: columns('user', 'group'),
    sys_group_has_role: columns('group', 'role', 'inherits'),
    sys_user_role_contains: columns('role', 'contains'),
    sys_user_has_role: columns('user', 'role', 'inherited'),
  };
  const rows = {
    sys_user_group: [{ sys_id: 'it' }, { sys_id: 'desk', parent: 'it' }, { sys_id: 'night' }],
    sys_group_has_role: [
      { group: 'it', role: 'agent', inherits: 'true' },
      { group: 'it', role: 'boss', inherits: 'false' },
      { group: 'night', role: 'reader', inherits: 'true' },
    ],
    sys_user_role_contains: [{ role: 'agent', contains: 'reader' }],
    sys_user_grmember: ['desk', 'night'].map((group) => ({
      sys_id: `in_${group}`,
      user: 'ann',
      group,
    })),
    sys_user_has_role: ['agent', 'reader'].map((role) => ({
      sys_id: role,
      user: 'ann',
      role,
      inherited: 'true',
    })),
  };
  const insert = (table, values) => ({ op: 'insert', table, values });
  test.each([
    [insert('sys_user_grmember', { user: 'bob', group: 'desk' }), ['+agent', '+reader']],
    [insert('sys_user_grmember', { user: 'ann', group: 'it' }), ['+boss']],
    [insert('sys_group_has_role', { group: 'it', role: 'editor', inherits: 'true' }), ['+editor']],
    [insert('sys_user_has_role', { user: 'bob', role: 'agent' }), ['+agent', '+reader']],
    [{ op: 'delete', table: 'sys_user_grmember', sys_id: 'in_desk' }, ['-agent']],
    [{ op: 'update', table: 'sys_user_group', sys_id: 'desk', values: { parent: '' } }, ['-agent']],
  ])('%j', async (action, expected) => {
    const { changes, gaps } = await run({ schema, rows, action });
    const grants = changes.filter(
      ({ table, field }) => table === 'sys_user_has_role' && ['role', ''].includes(field),
    );
    expect(grants.map((change) => (change.new ? `+${change.new}` : `-${change.sys_id}`))).toEqual(
      expected,
    );
    expect(gaps).toEqual([]);
  });
});

test.each([
  ['active', ['automation'], ['u_a']],
  ['off', [], []],
])('a field normalization that is %s', async (mode, gaps, uncertain) => {
  const rows = {
    fn_normalize_config: [{ name: 'Vendors', table: 'u_ticket', field: 'u_a', mode }],
  };
  const result = await run({ rows, action: update({ u_a: 'acme inc', u_state: 'done' }) });
  expect([kinds(result.gaps), result.uncertain]).toEqual([gaps, uncertain]);
});

test('an execution plan is named', async () => {
  const schema = { task: columns('delivery_plan'), u_ticket: { extends: 'task' } };
  const { gaps } = await run({ schema, action: update({ delivery_plan: 'laptop' }) });
  expect(gaps).toMatchObject([{ kind: 'automation', subject: 'execution plan' }]);
});

test.each([
  ['its condition holds', {}, {}, ['automation']],
  ['its condition fails', { condition: 'u_state=new' }, {}, []],
  ['it is inactive', { active: 'false' }, {}, []],
  ['it is for requested items', { parent_table: 'sc_req_item' }, {}, []],
  ['the task has a plan already', {}, { delivery_plan: 'earlier' }, []],
])('an execution plan that no item names, when %s', async (_, plan, stored, gaps) => {
  const result = await run({
    schema: { task: columns('delivery_plan'), u_ticket: { ...SCHEMA.u_ticket, extends: 'task' } },
    rows: {
      u_ticket: [{ sys_id: '@t1', u_state: 'new', ...stored }],
      sc_cat_item_delivery_plan: [{ parent_table: 'u_ticket', condition: 'u_state=done', ...plan }],
    },
  });
  expect(kinds(result.gaps)).toEqual(gaps);
});

test.each([
  ['true', ['automation'], ['u_a']],
  ['false', [], []],
])('with run_old_sla_engine %s, a rule copies sla_due', async (value, gaps, uncertain) => {
  const result = await run({
    schema: { task: columns('sla_due'), u_ticket: { ...SCHEMA.u_ticket, extends: 'task' } },
    rows: { sys_properties: [{ name: 'com.snc.sla.run_old_sla_engine', value }] },
    rules: [rule("current.u_a = 'due ' + current.sla_due;", { order: '2000' })],
  });
  expect([kinds(result.gaps), result.uncertain]).toEqual([gaps, uncertain]);
});

test.each([
  ['', ['@t1', '@file']],
  ['no_attachments=true', ['@t1']],
])('attachments of a table with the attributes %j', async (attributes, deleted) => {
  const { changes } = await run({
    schema: { sys_attachment: columns('table_sys_id') },
    rows: {
      sys_dictionary: [{ name: 'u_ticket', element: '', internal_type: 'collection', attributes }],
      sys_attachment: [{ sys_id: '@file', table_sys_id: '@t1' }, { table_sys_id: '@o1' }],
    },
    action: { op: 'delete', table: 'u_ticket', sys_id: '@t1' },
  });
  expect(changes.map((change) => change.sys_id)).toEqual(deleted.map(idOf));
});
