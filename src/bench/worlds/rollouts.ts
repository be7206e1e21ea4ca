import type { Action } from '../../core/action.js';
import { formatTime, MINUTE, parseTime } from '../../core/time.js';
import { USERS } from '../catalog/stock.js';
import { drawAction, revision, type Scene } from './actions.js';
import { Episode, findRow, play, type Played } from './episode.js';
import type { Workshop } from './history.js';
import { recordIds } from './records.js';
import type { TrueStep } from './stored.js';
import { drawHabit } from './workload.js';

const FREE_DRAWS = 2;
const DRAWS = 6;

/** It changes a field or a record that an earlier step wrote, so a wrong earlier prediction makes this one wrong too. */
export function dependsOn(step: Pick<TrueStep, 'changes'>, earlier: readonly Pick<TrueStep, 'changes'>[]): boolean {
  const written = earlier.flatMap(({ changes }) => changes);
  return step.changes.some((change) => written.some((past) =>
    past.sys_id === change.sys_id && (past.op === 'insert' || (past.field === change.field && change.old !== ''))));
}

/** Changes again something that the rollout has changed, most likely a field that sets rules off. */
async function followUp({ habits, random }: Workshop, scene: Scene, steps: readonly TrueStep[]): Promise<Action | undefined> {
  const { app, state, cluster } = scene;
  // A record that a rule made has an id that no predictor can know, so no action names one.
  const nameable = new Set([...app.blueprint.tables.flatMap(({ key }) => recordIds(app, key, cluster)), ...steps.map(({ action }) => action.sys_id)]);
  const options = steps.flatMap(({ changes }) => changes).filter((change) => nameable.has(change.sys_id)).flatMap((change) =>
    app.blueprint.fields
      .filter(({ key, table, role }) => app.table(table).name === change.table && !role.calculation && (change.op === 'insert' || app.column(key).name === change.field))
      .map((field) => ({ change, field, weight: habits.find(({ intent }) => intent.field === field.key)?.weight ?? 0.1 })));
  const [choice] = random.shuffle(options, ({ weight }) => weight);
  const row = choice && (await findRow(state, choice.change.table, choice.change.sys_id));
  return row && revision(scene, choice.field, row, random);
}

/** Continues a first step with steps that each depend on the ones before. It ends early when none can be found. */
export async function rollOut(workshop: Workshop, first: Played, cluster: number, length: number): Promise<TrueStep[]> {
  const { app, state, secret, habits, random } = workshop;
  const episode = new Episode(state, secret);
  await episode.take(first);
  for (let draws = 0; episode.steps.length < length && draws < DRAWS; draws++) {
    const scene = { app, state: episode.state, cluster, now: parseTime(episode.steps.at(-1)!.now)! + 5 * MINUTE };
    const action = draws < FREE_DRAWS ? await drawAction(scene, drawHabit(habits, random).intent, random) : await followUp(workshop, scene, episode.steps);
    const played = action && (await play(episode.state, { action, now: formatTime(scene.now), user: random.pick(USERS) }, secret));
    if (!played || !dependsOn(played.step, episode.steps)) continue;
    await episode.take(played);
    draws = -1;
  }
  return episode.steps;
}
