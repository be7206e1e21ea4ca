import { expect, test } from 'vitest';
import { loadLayers } from '../../src/instance/sources.js';
import { RowStore } from '../../src/instance/store.js';
import { servedState } from '../../src/mock/served-state.js';
import { executePredictor } from '../../src/predictors/execute.js';
import { open } from '../remote/support.js';
import { serveTables } from '../support/mock-server.js';
import { idsIn, NOW, query } from './fixture.js';

const predict = async (reader, action) => {
  const { outcome, changes, gaps, messages } = await executePredictor.predict({ action, reader, user: 'admin', now: NOW, step: 1, trial: 1 });
  return { outcome, changes, gaps, messages };
};

/** Gives the predictions, once they have proved the same from the layers and over HTTP, and have left the mock as it was. */
async function predictedBothWays(layers, actions) {
  const { url, state } = await serveTables(servedState(layers).toTables());
  const [source, before] = [await open(url), state.toTables()];
  const predictions = await Promise.all(actions.map((action) => predict(source.reader(), action)));
  expect(predictions).toEqual(await Promise.all(actions.map((action) => predict(new RowStore(...layers), action))));
  expect(state.toTables()).toEqual(before);
  return predictions;
}

test.each(['update-set.xml', 'studio-app', 'list-export.xml'])('%s predicts the same over HTTP as from its files', async (name) => {
  const layers = await loadLayers([`fixtures/tool-loans/${name}`, 'fixtures/tool-loans/records.xml']);
  const loan = (tool, quantity) => ({ op: 'insert', table: 'x_acme_loan_loan', values: { tool: tool.repeat(32), quantity } });
  const [lent, refused] = await predictedBothWays(layers, [loan('a', '2'), loan('b', '3')]);
  expect(lent.changes.map(({ field, new: value }) => `${field}=${value}`)).toEqual(expect.arrayContaining(['note=Loan of Drill', 'stock=0', 'available=false']));
  expect(refused).toMatchObject({ outcome: 'aborted', changes: [] });
});

test('so does an export whose tables are built in, inferred, or children by name', async () => {
  const script = "var log = new GlideRecord('u_log'); log.get('g1'); log.u_last = current.short_description + log.u_unset; log.update();";
  const tables = {
    sys_db_object: [{ name: 'u_visit', super_class: 'incident' }],
    sys_script: [{ name: 'Log', collection: 'task', when: 'after', action_update: 'true', advanced: 'true', script }],
    u_visit: [{ sys_id: 'v1', short_description: 'Old' }],
    u_log: [{ sys_id: 'g1' }],
  };
  const [{ changes }] = await predictedBothWays([{ tables }], [{ op: 'update', table: 'u_visit', sys_id: 'v1', values: { short_description: 'New' } }]);
  expect(changes).toContainEqual(expect.objectContaining({ table: 'u_log', field: 'u_last', new: 'New' }));
});

test('a parent that is given by name can be dot-walked, and the sources outrank the default of not being production', async () => {
  const production = (value) => ({ name: 'glide.installation.production', value });
  const sys_db_object = [{ sys_id: 'o1', name: 'u_base' }, { sys_id: 'o2', name: 'u_child', super_class: 'u_base' }];
  const { get } = await serveTables(servedState([{ tables: { sys_db_object } }]).toTables());
  expect(idsIn(await get(query('sys_db_object', 'super_class.name=u_base')))).toBe('o2');
  expect((await get('table/sys_properties')).json.result).toMatchObject([production('false')]);
  expect(servedState([{ tables: { sys_properties: [production('true')] } }]).toTables().sys_properties).toMatchObject([production('true')]);
});
