import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { NOW } from '../mock/fixture.js';
import { FINISH, linesOf, onRecord, recorderOn, rule } from './support.js';

const FINISHED = 'update u_job j1 u_state: 1 > 3';
const hidden = { hiddenRows: { sys_script: ['unseen'] } };
const kindsOf = ({ unobserved }) => unobserved.map(({ kind }) => kind).toSorted();
const many = (prefix, row) => Array.from({ length: 30 }, (_, at) => ({ sys_id: `${prefix}${String(at).padStart(2, '0')}`, ...row }));

test('what a hidden rule does is found, though nothing predicted it, with or without a stamp or an audit row', async () => {
  const script = [
    onRecord('u_crew', 'c1', 'gr.u_rate = 41; gr.setWorkflow(false); gr.autoSysFields(false); gr.update();'),
    onRecord('u_repair', 'j4', "gr.u_part = 'valve'; gr.u_notes = 'Swapped'; gr.update();"),
    onRecord('u_job', 'j2', 'gr.setWorkflow(false); gr.deleteRecord();'),
    "gr = new GlideRecord('u_crew'); gr.u_name = 'Relief'; gr.insert();",
  ].join('\n');
  const { record } = await recorderOn({ sys_script: [rule('unseen', script, { filter_condition: 'u_state=3' })] }, { access: hidden });
  const recorded = await record();
  expect(linesOf(recorded.prediction.changes)).toEqual([FINISHED]);
  expect(linesOf(recorded.changes)).toEqual([
    'delete u_job j2 :  > ',
    'insert u_crew new u_name:  > Relief',
    'update u_crew c1 u_rate: 40 > 41',
    FINISHED,
    'update u_repair j4 u_notes:  > Swapped',
    'update u_repair j4 u_part: seal > valve',
  ]);
  expect(recorded).toMatchObject({ outcome: 'committed', now: NOW, unobserved: [], watched: ['u_crew', 'u_job'] });
});

test('in a large table, stamps, audit rows and logged deletes tell; where they cannot, it says so', async () => {
  const script = [
    onRecord('u_job', 'x28', "gr.u_urgent = true; gr.u_name = 'Once'; gr.update(); gr.u_name = 'Twice'; gr.update();"),
    onRecord('u_job', 'x29', 'gr.deleteRecord();'),
    onRecord('u_crew', 'y29', 'gr.u_rate = 2; gr.update();'),
  ].join('\n');
  const rows = { sys_script: [rule('unseen', script, { filter_condition: 'u_state=3' })], u_job: many('x', { u_name: 'Old' }), u_crew: many('y', { u_rate: '1' }) };
  const { record, requests } = await recorderOn(rows, { access: hidden });
  const recorded = await record();
  expect(linesOf(recorded.changes)).toEqual(['delete u_job x29 :  > ', FINISHED, 'update u_job x28 u_name: Old > Twice', 'update u_job x28 u_urgent: false > true']);
  expect(kindsOf(recorded)).toEqual(['old_values', 'unaudited_fields']);
  const auditQueries = requests.flatMap((request) => request.items ?? [request]).filter(({ url }) => url.includes('/sys_audit?'));
  expect(new Set(auditQueries.map(({ url }) => /sysparm_query=[a-z]+/.exec(url)?.[0]))).toEqual(new Set(['sysparm_query=documentkey']));
});

test("an earlier write in the same second is not taken for this one's", async () => {
  const { record, send } = await recorderOn();
  await send('PATCH', 'table/u_job/j1', { u_notes: 'Earlier', u_name: 'Renamed' });
  await send('DELETE', 'table/u_job/j3');
  await send('POST', 'table/u_crew', { u_name: 'Earlier' });
  expect(linesOf((await record({ ...FINISH, values: { u_notes: 'Now' } })).changes)).toEqual(['update u_job j1 u_notes:  > Now']);
});

test("it waits for late work by the system, and leaves out another user's", async () => {
  const edit = (id, user) => server.mock.perform({ op: 'update', table: 'u_crew', sys_id: id, values: { u_rate: '1' } }, { now: NOW, user });
  const runJob = async () => {
    await Promise.all([edit('c1', 'system'), edit('c2', 'someone.else')]);
    server.state.remove('sys_trigger', 't1');
  };
  const onStage = (stage) => {
    if (!stage.startsWith('Waiting')) return;
    server.state.put('sys_trigger', { sys_id: 't1', name: 'ASYNC: Late rule', sys_created_on: NOW });
    setTimeout(runJob, 600);
  };
  const server = await recorderOn({}, { settings: { onStage, patience: { quietMs: 50, longestMs: 60_000 } } });
  const recorded = await server.record();
  expect(linesOf(recorded.changes)).toEqual(['update u_crew c1 u_rate: 40 > 1', FINISHED]);
  expect(recorded.unobserved).toMatchObject([{ kind: 'other_user', message: expect.stringContaining('someone.else') }]);
});

test('a queue that never empties, hidden rows and hidden columns are named', async () => {
  const access = { hiddenColumns: { u_job: ['u_due'] }, refusedTables: ['u_crew', 'sys_audit_delete'] };
  const { record } = await recorderOn({ sysevent: [{ sys_id: 'e1', state: 'ready', sys_created_on: NOW }] }, { access });
  const recorded = await record();
  expect(linesOf(recorded.changes)).toEqual([FINISHED]);
  expect(kindsOf(recorded)).toEqual(['deletes', 'hidden_columns', 'hidden_rows', 'unsettled']);
});

test('an abort is an outcome, and what was written before it is kept', async () => {
  const script = `${onRecord('u_crew', 'c1', 'gr.u_rate = 0; gr.update();')} current.setAbortAction(true);`;
  const recorded = await (await recorderOn({ sys_script: [rule('Refuse', script, { when: 'before' })] })).record();
  expect(recorded).toMatchObject({ outcome: 'aborted', messages: [{ message: expect.stringContaining("Business Rule 'Refuse'") }] });
  expect(linesOf(recorded.changes)).toEqual(['update u_crew c1 u_rate: 40 > 0']);
});

test('a field that the instance discards is reported', async () => {
  const { record } = await recorderOn({}, { faults: [{ kind: 'discarded-fields', fields: ['u_hours'] }] });
  const recorded = await record({ ...FINISH, values: { u_state: '3', u_hours: '9' } });
  expect(linesOf(recorded.changes)).toEqual([FINISHED]);
  expect(recorded.messages).toMatchObject([{ kind: 'not_stored', message: 'u_hours was sent as "9", and the instance stored "2".' }]);
});

test('new ids, numbers and times are marked generated, and values that were sent or copied are not', async () => {
  const script = `current.u_due = gs.daysAgo(-3); current.u_name = 'Job ' + current.number;
    var gr = new GlideRecord('u_crew'); gr.u_name = 'Own crew'; current.u_crew = gr.insert();`;
  const { record } = await recorderOn({
    sys_dictionary: [{ name: 'u_job', element: 'number', default_value: 'javascript:getNextObjNumberPadded();' }],
    sys_number: [{ category: 'u_job', prefix: 'JOB' }],
    sys_script: [rule('Prepare', script, { when: 'before', action_insert: 'true' })],
  });
  const { changes } = await record({ op: 'insert', table: 'u_job', values: { u_hours: '2' } });
  const fields = (generated) => changes.filter((change) => change.generated === generated).map(({ table, field }) => `${table}.${field}`).toSorted();
  expect(fields(true)).toEqual(['u_job.number', 'u_job.u_crew', 'u_job.u_due', 'u_job.u_name']);
  expect(fields(false)).toEqual(['u_crew.u_name', 'u_job.u_hours', 'u_job.u_state', 'u_job.u_urgent']);
});

test('the list of watched tables is saved, and obeyed once edited', async () => {
  const { record, out } = await recorderOn();
  await record();
  const path = join(out, 'watched.json');
  const saved = JSON.parse(readFileSync(path, 'utf8'));
  expect(saved.tables).toEqual(['u_crew', 'u_job']);
  writeFileSync(path, JSON.stringify({ ...saved, tables: ['u_job'] }));
  expect(await record()).toMatchObject({ changes: [], watched: ['u_job'], unobserved: [{ kind: 'unwatched', message: expect.stringContaining('u_crew') }] });
});
