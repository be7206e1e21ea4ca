import { sum } from '../../core/collections.js';
import { FROM_HISTORY } from '../../core/guesses.js';
import { stableId } from '../../core/ids.js';
import {
  makePrediction,
  type Cause,
  type Change,
  type Difference,
  type Prediction,
} from '../../core/prediction.js';
import type { PredictionRequest, Predictor, ToolRequest } from '../../core/predictor.js';
import type { ToolCall, ToolStep, Training } from '../../core/transition.js';
import type { Episode } from '../../learning/induction/episode.js';
import { followPath, pathsBetween, referencesOf } from '../../learning/induction/paths.js';
import {
  columnOfField,
  DELETED,
  SimulatedTransaction,
  YES,
  type Entity,
} from '../../learning/induction/simulated-transaction.js';
import { episodesOf, settingOf, tablesOf } from '../../learning/transitions.js';
import { echoPredictor } from '../echo.js';
import { NO_RULES_READ } from './learned.js';

const COPIED: Cause = { kind: 'history', name: 'the most similar past write' };

const copied = (difference: Difference, label: string): Change => ({
  ...difference,
  basis: 'history',
  certain: false,
  uncertain_because: FROM_HISTORY,
  cause: [COPIED],
  confidence: 0.5,
  evidence: [label],
});

const mostAlike = <T>(
  candidates: readonly T[],
  likeness: (candidate: T) => number,
): T | undefined =>
  candidates
    .map((candidate) => ({ candidate, score: likeness(candidate) }))
    .sort((a, b) => b.score - a.score)[0]?.candidate;

/** Giving the same fields counts most, then giving the same values. */
function likenessOfValues(
  a: Readonly<Record<string, unknown>>,
  b: Readonly<Record<string, unknown>>,
): number {
  const fields = [...new Set([...Object.keys(a), ...Object.keys(b)])];
  return sum(
    fields.map((field) => {
      if (!(field in a && field in b)) return -2;
      return JSON.stringify(a[field]) === JSON.stringify(b[field]) ? 1 : 0;
    }),
  );
}

function likenessOfWrites(
  {
    setting: {
      requests: [past],
      records,
    },
  }: Episode,
  { root }: SimulatedTransaction,
): number {
  const before = Object.entries(records.get(past!.id)?.row ?? {});
  return (
    likenessOfValues(past!.values, root.given) +
    before.filter(([field, value]) => root.old(field) === value).length / (before.length + 1)
  );
}

/**
 * Repeats a past write's changes on the records that stand in the same relation to the present one.
 */
function transfer({ setting, observations }: Episode, simulated: SimulatedTransaction): void {
  const past = new SimulatedTransaction(setting);
  const counterparts = (entity: Entity) =>
    followPath(
      simulated,
      simulated.root,
      pathsBetween(past, past.root, entity, (other) => referencesOf(past, other))[0]!,
    );
  const swaps = new Map([
    [setting.now, simulated.setting.now],
    [past.root.id, simulated.root.id],
  ]);
  for (const [field, value] of Object.entries(past.root.given)) {
    if (value.length > 2) swaps.set(value, simulated.root.value(field));
  }
  for (const [field, parent] of referencesOf(past, past.root)) {
    swaps.set(parent.id, simulated.root.value(field));
  }
  for (const { id, op } of observations) {
    if (op === 'insert' && id !== past.root.id) swaps.set(id, stableId(simulated.root.id, id));
  }
  for (const { id, op, table, facts } of observations) {
    for (const target of past.get(id)
      ? counterparts(past.get(id)!)
      : [simulated.insert(table, swaps.get(id) ?? id)]) {
      if (op === 'delete') simulated.write(target, DELETED, YES);
      for (const [field, { value }] of facts) {
        if (!Object.hasOwn(target.given, field)) {
          simulated.write(target, field, swaps.get(value) ?? value);
        }
      }
    }
  }
}

function differencesOf({ touched }: SimulatedTransaction): Difference[] {
  return touched.flatMap((entity) => {
    const record = { op: entity.op!, table: entity.table, sys_id: entity.id, generated: false };
    if (entity.op === 'delete') return [{ ...record, field: '', old: '', new: '' }];
    return [...entity.written]
      .filter(([field]) => entity.changed(field))
      .map(([field, value]) => ({
        ...record,
        field: columnOfField(field),
        old: entity.old(field),
        new: value,
      }));
  });
}

async function predictFrom(
  episodes: readonly Episode[],
  tables: readonly string[],
  request: PredictionRequest,
): Promise<Prediction> {
  const { action, reader, step, user, now = '' } = request;
  const simulated = new SimulatedTransaction(
    await settingOf(reader, tables, action, stableId('nearest', step, JSON.stringify(action)), {
      now,
      user,
    }),
  );
  const rivals = episodes.filter(
    ({
      setting: {
        requests: [past],
      },
    }) => past!.op === action.op && past!.table === action.table,
  );
  const episode = mostAlike(rivals, (rival) => likenessOfWrites(rival, simulated));
  if (!episode) return echoPredictor.predict(request);
  if (episode.refused.length > 0) {
    return makePrediction({ outcome: 'aborted', gaps: [NO_RULES_READ] });
  }
  transfer(episode, simulated);
  return makePrediction({
    changes: differencesOf(simulated).map((difference) => copied(difference, episode.label)),
    gaps: [NO_RULES_READ],
  });
}

async function predictToolFrom(
  steps: readonly ToolStep[],
  request: ToolRequest,
): Promise<Prediction> {
  const { call, earlier } = request;
  const given = ({ parameters }: ToolCall) =>
    Object.fromEntries(Object.entries(parameters).filter(([, value]) => value !== null));
  const step = mostAlike(
    [...earlier, ...steps].filter(({ tool }) => tool === call.tool),
    (rival) => likenessOfValues(given(rival), given(call)),
  );
  if (!step) return echoPredictor.predictTool!(request);
  const swaps = new Map(
    Object.entries(given(step)).map(([name, value]) => [value, call.parameters[name]]),
  );
  const changes = step.changes.map((change) =>
    copied(
      { ...change, new: String(swaps.get(change.new) ?? change.new) },
      `a past call of ${step.tool}`,
    ),
  );
  return makePrediction({ changes, gaps: [NO_RULES_READ] });
}

async function fit({ transitions, trajectories }: Training): Promise<Predictor> {
  const tables = tablesOf(transitions);
  return predictorWith(await episodesOf(transitions, tables), tables, trajectories.flat());
}

const predictorWith = (
  episodes: readonly Episode[],
  tables: readonly string[],
  steps: readonly ToolStep[],
): Predictor => ({
  name: 'nearest',
  sees: 'records',
  fit,
  predict: (request) => predictFrom(episodes, tables, request),
  predictTool: (request) => predictToolFrom(steps, request),
});

/** The baseline for `learned`: it repeats what the most similar past write did. */
export const nearestPredictor: Predictor = predictorWith([], [], []);
