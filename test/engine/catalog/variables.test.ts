import { expect, test } from 'vitest';
import { readAction } from '../../../src/platform/resolve-action.js';
import { instanceOf, kinds, run } from '../support.js';

const columns = (...names) => ({ fields: Object.fromEntries(names.map((n) => [n, 'string'])) });
const ITEM = { sc_req_item: columns('cat_item', 'u_out', 'u_more') };
const CATALOG = {
  schema: {
    ...ITEM,
    sc_item_option_mtom: columns('request_item', 'sc_item_option'),
    sc_item_option: columns('item_option_new', 'value'),
    item_option_new: columns('name', 'type', 'reference', 'cat_item', 'default_value'),
    question_choice: columns('question', 'value', 'text'),
  },
  rows: {
    item_option_new: [
      { sys_id: '@model', name: 'model', type: '5', cat_item: 'laptop' },
      { sys_id: '@owner', name: 'owner', type: '8', reference: 'u_owner', cat_item: 'laptop' },
      { sys_id: '@memory', name: 'memory', type: '6', cat_item: 'laptop', default_value: '16' },
    ],
    question_choice: [{ question: '@model', value: 'mac', text: 'MacBook' }],
    sc_req_item: [{ sys_id: '@r1', cat_item: 'laptop' }],
    sc_item_option: [{ sys_id: '@v1', item_option_new: '@model', value: 'pc' }],
    sc_item_option_mtom: [{ request_item: '@r1', sc_item_option: '@v1' }],
  },
};
const onItem = (script, more) => ({
  collection: 'sc_req_item',
  action_insert: 'true',
  script,
  ...more,
});
const order = (values) => ({
  op: 'insert',
  table: 'sc_req_item',
  values: { cat_item: 'laptop', ...values },
});
const answers = ({ changes }) =>
  changes.filter(({ field }) => field === 'value').map((change) => change.new);

test('an order’s rules read its variables, and the answers are stored with the defaults', async () => {
  const result = await run({
    ...CATALOG,
    rules: [
      onItem(
        'var v = current.variables; current.u_out = [v.model.getDisplayValue(), v.owner.u_name, v.memory].join();',
      ),
    ],
    action: order({ 'variables.model': 'mac', 'variables.owner': '@o1' }),
  });
  expect(result).toMatchObject({ values: { u_out: 'MacBook,North,16' }, gaps: [], uncertain: [] });
  expect(answers(result)).toEqual(['mac', expect.any(String), '16']);
});

test.each([
  ['variables.model=mac', 'yes'],
  ['variables.@{model}=mac', 'yes'],
  ['variables.model=pc', undefined],
  ['variables.modelCHANGESFROMpc', 'yes'],
])('the filter %s, when only a variable is updated', async (filter, expected) => {
  const result = await run({
    ...CATALOG,
    rules: [onItem("current.u_out = 'yes';", { filter_condition: filter })],
    action: {
      op: 'update',
      table: 'sc_req_item',
      sys_id: '@r1',
      values: { 'variables.model': 'mac' },
    },
  });
  expect([result.values.u_out, answers(result), result.gaps]).toEqual([expected, ['mac'], []]);
});

test('a refused order stores no answers', async () => {
  const rules = [onItem('current.setAbortAction(true);')];
  const result = await run({ ...CATALOG, rules, action: order({ 'variables.model': 'mac' }) });
  expect(result).toMatchObject({ outcome: 'aborted', changes: [] });
});

test('a variable that no source describes is text', async () => {
  const setting = {
    schema: ITEM,
    rules: [onItem('current.u_out = current.variables.model;')],
    action: order({ 'variables.model': 'mac' }),
  };
  const { store, action } = instanceOf(setting);
  expect(kinds((await readAction(store, action)).warnings)).toEqual(['input']);
  expect(await run(setting)).toMatchObject({ values: { u_out: 'mac' }, gaps: [], uncertain: [] });
});

test('typed variables are looked up, and a misspelt name is refused', async () => {
  const { store, action } = instanceOf({ ...CATALOG, action: order({ 'variables.owner': '@o1' }) });
  const typed = order({ 'variables.model': 'macbook', 'variables.owner': 'North' });
  expect((await readAction(store, typed)).action.values).toEqual({
    ...action.values,
    'variables.model': 'mac',
  });
  await expect(readAction(store, order({ 'variables.modle': 'mac' }))).rejects.toThrow(
    'Did you mean "model"?',
  );
});

test.each([
  ['disks', ['unsupported_api'], undefined],
  ['colour', [], 'none'],
])('a rule asks for %s, beside a multi-row set of disks', async (name, gaps, expected) => {
  const result = await run({
    schema: CATALOG.schema,
    rows: {
      ...CATALOG.rows,
      item_option_new_set: [{ internal_name: 'disks', type: 'one_to_many' }],
    },
    rules: [onItem(`current.u_out = current.variables.${name} ? 'some' : 'none';`)],
    action: { op: 'update', table: 'sc_req_item', sys_id: '@r1', values: { u_more: 'x' } },
  });
  expect([kinds(result.gaps), result.values.u_out]).toEqual([gaps, expected]);
});
