import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openBenchmark } from '../../src/bench/open.js';
import { withSight } from '../../src/instance/sight.js';
import { echoPredictor } from '../../src/predictors/echo.js';
import { executePredictor } from '../../src/predictors/execute.js';
import { scratchFolder } from '../support/cli.js';
import { linesOf, recorderOn, rule } from './support.js';

const SAMPLE = 'fixtures/formats/recorded';

async function replay(folder) {
  const benchmark = await openBenchmark(folder);
  const world = await benchmark.worlds[0].load();
  const [step] = world.cases[0].steps;
  const reader = withSight(world.reader(world.cases[0], 'instance'), 'instance', step.action);
  return { truth: benchmark.truth, step, prediction: await executePredictor.predict({ ...step, reader, step: 1, trial: 1 }) };
}

test('a case replays with no instance, though its rules query a table too large for its snapshot and another predictor was shown', async () => {
  const script = `var busy = new GlideRecord('u_crew'); busy.addQuery('u_rate', '>', 127); busy.query();
    while (busy.next()) { busy.u_name = 'Dear'; busy.update(); }
    var all = new GlideAggregate('u_crew'); all.addAggregate('COUNT'); all.query(); all.next(); current.u_hours = all.getAggregate('COUNT');`;
  const u_crew = Array.from({ length: 30 }, (_, at) => ({ sys_id: `y${100 + at}`, u_rate: String(100 + at) }));
  const server = await recorderOn({ u_crew, sys_script: [rule('Count', script, { when: 'before' })] }, { settings: { predictor: echoPredictor } });
  await server.record();
  await server.close();

  const expected = ['update u_crew y128 u_name:  > Dear', 'update u_crew y129 u_name:  > Dear', 'update u_job j1 u_hours: 2 > 32', 'update u_job j1 u_state: 1 > 3'];
  const { truth, step, prediction } = await replay(server.out);
  expect([truth, linesOf(step.changes), linesOf(prediction.changes), prediction.gaps]).toEqual(['recorded', expected, expected, []]);
});

test('a rule that was hidden when the case was recorded is a gap in its replay', async () => {
  const server = await recorderOn({ sys_script: [rule('unseen', '')] }, { access: { hiddenRows: { sys_script: ['unseen'] } } });
  await server.record();
  expect((await replay(server.out)).prediction.complete).toBe(false);
});

test('the stored sample opens, and a newer format is refused', async () => {
  const { step, prediction } = await replay(SAMPLE);
  const expected = ['update u_lamp l1 u_lit: false > true', 'update u_lamp l1 u_switched: 0 > 1'];
  expect([linesOf(step.changes), linesOf(prediction.changes)]).toEqual([expected, expected]);

  const copy = scratchFolder();
  cpSync(join(SAMPLE, '0001-update-u_lamp'), copy, { recursive: true });
  writeFileSync(join(copy, 'case.json'), readFileSync(join(copy, 'case.json'), 'utf8').replace('"format": 1', '"format": 2'));
  await expect(openBenchmark(copy)).rejects.toThrow('has format 2');
});
