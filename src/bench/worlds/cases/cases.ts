import { getExisting } from '../../../core/collections.js';
import { formatTime, MINUTE } from '../../../core/time.js';
import { USERS } from '../../catalog/stock.js';
import type { ChainLink } from '../apps/composer.js';
import { TEST_CLUSTERS } from '../apps/seed-records.js';
import { tookPartIn } from '../apps/trial.js';
import { CASES_START } from '../calendar.js';
import type { TrueStep } from '../folder/stored.js';
import type { WorldSize } from '../settings.js';
import { drawAction, type Intent } from './actions.js';
import { play, type Played } from './case-run.js';
import { rollOut } from './rollouts.js';
import { drawWeightedAction, type WeightedAction } from './workload.js';
import type { WorldDraft } from './world-draft.js';

/** An unshifted case with full access, from which the others are made. */
export interface BaseCase {
  number: number;
  first: Played;
  steps: readonly TrueStep[];
}

interface Drawn {
  played: Played;
  cluster: number;
}

/** The shares of a world's cases. Level 1 is the first three, and level 2 the next two. */
const SHARES = { no_op: 0.05, plain_insert: 0.1, plain: 0.05, abort: 0.05, race: 0.25 } as const;

type Sort = keyof typeof SHARES | 'cascade';

/** Every third case that changes something is a rollout, of these lengths in turn. */
const ROLLOUT_LENGTHS = [5, 5, 3, 5, 2, 4];
const DRAWS_PER_CASE = 8;
const MOST_MISSES = 4;
const REQUIRED_DRAWS = 20;
/** A large world's cases at level 2 are those that set a cascade going, and not one rule. */
const FEWEST_CHANGES: Readonly<Record<WorldSize, number>> = { small: 1, large: 12 };

function sortOf({ level, outcome, changes, action }: TrueStep): Sort {
  if (level === 3) return 'race';
  if (outcome === 'aborted') return 'abort';
  if (changes.length === 0) return 'no_op';
  if (level === 2) return 'cascade';
  return action.op === 'insert' ? 'plain_insert' : 'plain';
}

function quotas(count: number): Map<Sort, number> {
  const fixed = Object.entries(SHARES).map(
    ([sort, share]) => [sort as Sort, Math.max(1, Math.round(count * share))] as const,
  );
  return new Map([...fixed, ['cascade', fixed.reduce((left, [, quota]) => left - quota, count)]]);
}

async function drawFirstSteps(
  draft: WorldDraft,
  count: number,
  required: readonly ChainLink[],
): Promise<Drawn[]> {
  const { app, state, order, weightedActions, settings, random } = draft;
  const room = quotas(count);
  const kept: Drawn[] = [];
  const seen = new Set<string>();
  const draw = async (intent: Intent): Promise<Drawn | undefined> => {
    const context = {
      app,
      state,
      cluster: random.pick(TEST_CLUSTERS),
      now: CASES_START + seen.size * MINUTE,
    };
    const action = await drawAction(context, intent, random);
    if (!action || seen.has(JSON.stringify(action))) return undefined;
    seen.add(JSON.stringify(action));
    const played = await play(
      state,
      { action, now: formatTime(context.now), user: random.pick(USERS) },
      order,
    );
    return played && { played, cluster: context.cluster };
  };
  const isWanted = ({ played: { step } }: Drawn) => {
    const sort = sortOf(step);
    return (
      getExisting(room, sort) > 0 &&
      (sort !== 'cascade' || step.changes.length >= FEWEST_CHANGES[settings.size])
    );
  };
  const keep = (drawn: Drawn) => {
    const sort = sortOf(drawn.played.step);
    room.set(sort, room.get(sort)! - 1);
    kept.push(drawn);
  };

  for (const { root, index } of required) {
    const acted = tookPartIn(app, index);
    for (let draws = 0; draws < REQUIRED_DRAWS; draws++) {
      const drawn = await draw(root);
      if (!drawn || !acted(drawn.played.execution)) continue;
      keep(drawn);
      break;
    }
  }
  // An action that keeps giving cases of which there are enough is set aside, so that the rare
  // sorts get their turn.
  const misses = new Map<WeightedAction, number>();
  for (
    let draws = 0;
    draws < count * DRAWS_PER_CASE && [...room.values()].some((left) => left > 0);
    draws++
  ) {
    const useful = weightedActions.filter(
      (weighted) => (misses.get(weighted) ?? 0) < Math.min(MOST_MISSES, weighted.weight),
    );
    if (useful.length === 0) misses.clear();
    const weighted = drawWeightedAction(useful.length > 0 ? useful : weightedActions, random);
    const drawn = await draw(weighted.intent);
    if (drawn && isWanted(drawn)) keep(drawn);
    else misses.set(weighted, (misses.get(weighted) ?? 0) + 1);
  }
  return kept;
}

/**
 * Draws cases from the world's workload until each sort has its share. Each of the `required` links
 * acts in one of them, if it can.
 */
export async function drawCases(
  draft: WorldDraft,
  required: readonly ChainLink[],
): Promise<BaseCase[]> {
  const cases: BaseCase[] = [];
  let changing = 0;
  for (const { played, cluster } of draft.random.shuffle(
    await drawFirstSteps(draft, draft.settings.cases, required),
  )) {
    const turn = played.step.changes.length > 0 ? changing++ / 3 : undefined;
    const length = turn === undefined ? undefined : ROLLOUT_LENGTHS[turn % ROLLOUT_LENGTHS.length];
    cases.push({
      number: cases.length + 1,
      first: played,
      steps: length ? await rollOut(draft, played, cluster, length) : [played.step],
    });
  }
  return cases;
}
