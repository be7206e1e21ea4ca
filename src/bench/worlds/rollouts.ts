import type { Action } from '../../core/action.js';
import type { Difference } from '../../core/prediction.js';
import { formatTime, MINUTE, parseTime } from '../../core/time.js';
import { USERS } from '../catalog/stock.js';
import { drawAction, revision, type Intent, type Scene } from './actions.js';
import { Episode, findRow, play, type Played } from './episode.js';
import type { Workshop } from './history.js';
import { recordIds } from './records.js';
import { truthsDiffer } from './shifts.js';
import type { TrueStep } from './stored.js';
import { drawHabit, type Habit } from './workload.js';

/** A step is first sought among writes that set rules off. Only then will any change to what was changed before do. */
const CASCADE_DRAWS = 6;
const DRAWS = CASCADE_DRAWS + 3;

/** Whether the step would have gone otherwise without the earlier ones. It is run again only when that is not plain to see. */
async function isDependent({ state, secret }: Workshop, step: TrueStep, earlier: readonly TrueStep[]): Promise<boolean> {
  const written = earlier.flatMap(({ changes }) => changes);
  const overwrites = (past: Difference) => step.changes.some(({ sys_id: id, field, old }) => id === past.sys_id && field === past.field && old !== past.old && old === past.new);
  if (written.some(overwrites)) return true;
  if (!written.some((past) => past.op !== 'update' || step.path.rows.some((row) => row.sys_id === past.sys_id))) return false;
  const alone = await play(state, step, secret);
  return !alone || truthsDiffer(alone.step, step);
}

/** The writes that set rules off. Those whose table and field the rollout has written are the likeliest to meet its traces. */
function cascading({ app, habits }: Workshop, steps: readonly TrueStep[]): Habit[] {
  const written = steps.flatMap(({ changes }) => changes);
  const met = ({ table, field }: Intent) => written.some((change) => change.table === app.table(table).name && (!field || change.field === app.column(field).name));
  return habits.filter(({ setsOff }) => setsOff).map((habit) => ({ ...habit, weight: met(habit.intent) ? habit.weight * 5 : habit.weight }));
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
  const { app, state, secret, random } = workshop;
  const episode = new Episode(state, secret);
  await episode.take(first);
  for (let draws = 0; episode.steps.length < length && draws < DRAWS; draws++) {
    const scene = { app, state: episode.state, cluster, now: parseTime(episode.steps.at(-1)!.now)! + 5 * MINUTE };
    const habit = draws < CASCADE_DRAWS && drawHabit(cascading(workshop, episode.steps), random);
    const action = habit ? await drawAction(scene, habit.intent, random) : await followUp(workshop, scene, episode.steps);
    const played = action && (await play(episode.state, { action, now: formatTime(scene.now), user: random.pick(USERS) }, secret));
    if (!played || (habit && played.step.level === 1) || !(await isDependent(workshop, played.step, episode.steps))) continue;
    await episode.take(played);
    draws = -1;
  }
  return episode.steps;
}
