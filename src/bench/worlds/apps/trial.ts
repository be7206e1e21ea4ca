import type { Action } from '../../../core/action.js';
import { stableId } from '../../../core/ids.js';
import { idOf, type Reader } from '../../../core/reader.js';
import { formatTime } from '../../../core/time.js';
import { execute } from '../../../engine/engine.js';
import type { Execution } from '../../../engine/execution.js';
import type { Stamp } from '../../../store/apply-changes.js';
import type { Tables } from '../../../store/layer.js';
import { RowStore } from '../../../store/row-store.js';
import type { App } from '../../catalog/app.js';
import { behaviourRows } from '../../catalog/behaviour.js';
import { occurs } from '../../catalog/check.js';
import { configurationOf } from '../../catalog/configuration.js';
import { USERS } from '../../catalog/stock.js';
import { CASES_START } from '../calendar.js';
import { drawAction, type Intent } from '../cases/actions.js';
import { Random } from '../random.js';
import { seedRecords, TEST_CLUSTERS } from './seed-records.js';

/** What a script leaves behind when it is fed a value that its author did not foresee. */
const NONSENSE = /NaN|undefined|Infinity|\[object |^null$/;
/** Of one cascade. An action may set off several. */
const MOST_TRIAL_CHANGES = 60;
const MOST_CHANGES = 250;
const MOST_DEPTH = 7;
const TRIAL_CLUSTERS = TEST_CLUSTERS.slice(0, 2);

/** Quicker than loading layers, which looks for a row to replace for each row. */
export function storeOf(...parts: readonly Tables[]): RowStore {
  const store = new RowStore();
  for (const [table, rows] of parts.flatMap((part) => Object.entries(part))) {
    for (const row of rows) store.put(table, row);
  }
  return store;
}

/** Why an execution cannot serve as truth, if it cannot. */
export function flawOf(
  { gaps, changes, path }: Pick<Execution, 'gaps' | 'changes' | 'path'>,
  mostChanges = MOST_CHANGES,
): string | undefined {
  const nonsense = changes.find((change) => NONSENSE.test(change.new));
  if (nonsense) return `it wrote "${nonsense.new}" to ${nonsense.field}`;
  if (changes.length > mostChanges) return `it made more than ${mostChanges} changes`;
  if (path!.depth > MOST_DEPTH) return `it ran more than ${MOST_DEPTH} rules deep`;
  return gaps.find(({ kind }) => kind !== 'order')?.message;
}

/** What the mock would do, with nothing stored yet. */
export const rehearse = (
  state: Reader,
  action: Action,
  { now, user }: Stamp,
  secret: string,
  explore = true,
): Promise<Execution> =>
  execute(state, {
    action,
    now,
    user,
    secret,
    explore,
    record: true,
    seed: stableId(secret, now, JSON.stringify(action)),
  });

/** Tells, of an execution, whether the placement took part in it and had one of its effects. */
export function tookPartIn(app: App, index: number): (execution: Execution) => boolean {
  const placement = app.blueprint.placements[index]!;
  const { sys_properties: _settings, ...acting } = behaviourRows(app, index);
  const ids = new Set(Object.values(acting).flat().map(idOf));
  return ({ path, changes, outcome, abort }) => {
    const tookPart =
      ids.size === 0 ||
      ids.has(abort?.sys_id ?? '') ||
      path!.configuration.some((row) => ids.has(row.sys_id));
    if (outcome === 'aborted') {
      return placement.pattern.aborts && (tookPart || abort?.kind === 'restrict');
    }
    return (
      tookPart &&
      placement.pattern.effects.some((effect) => occurs(app, placement, effect, changes))
    );
  };
}

export interface Trial {
  /** The executions in which the placement acted. */
  hits: Execution[];
  flaw?: string;
}

/**
 * Tries actions of one sort on the test records, until the newest placement has acted `wanted`
 * times or something goes wrong.
 */
export async function tryNewest(
  app: App,
  seed: string,
  intent: Intent,
  { wanted, tries }: { wanted: number; tries: number },
): Promise<Trial> {
  const state = storeOf(configurationOf(app), seedRecords(app, seed, TRIAL_CLUSTERS));
  const acted = tookPartIn(app, app.blueprint.placements.length - 1);
  const random = new Random(seed, 'trial');
  const hits: Execution[] = [];
  for (let index = 0; hits.length < wanted && hits.length + tries - index >= wanted; index++) {
    const action = await drawAction(
      { app, state, cluster: TRIAL_CLUSTERS[index % TRIAL_CLUSTERS.length]!, now: CASES_START },
      intent,
      random,
    );
    if (!action) continue;
    const execution = await rehearse(
      state,
      action,
      { now: formatTime(CASES_START), user: USERS[index % USERS.length]! },
      seed,
      false,
    );
    const flaw = flawOf(execution, MOST_TRIAL_CHANGES);
    if (flaw) return { hits: [], flaw };
    if (acted(execution)) hits.push(execution);
  }
  return { hits };
}
