import { stableId } from '../../core/ids.js';
import { makePrediction, type Notice, type Prediction } from '../../core/prediction.js';
import type { PredictionRequest, Predictor } from '../../core/predictor.js';
import { formatTime } from '../../core/time.js';
import type { Training } from '../../core/transition.js';
import { UNKNOWN } from '../../learning/induction/clauses.js';
import type { Effect } from '../../learning/induction/effect.js';
import { induce } from '../../learning/induction/induce.js';
import { likeliest, Simulation } from '../../learning/induction/simulation.js';
import { episodesOf, settingOf, tablesOf } from '../../learning/transitions.js';
import { TrajectoryLearner } from './trajectories/learner.js';

export const NO_RULES_READ: Notice = {
  kind: 'not_read',
  message:
    'This prediction rests on past writes alone and reads no rules, so whatever they did not show is unknown.',
};

async function predictFrom(
  effects: readonly Effect[],
  tables: readonly string[],
  request: PredictionRequest,
): Promise<Prediction> {
  const { action, reader, step, user, now = formatTime(Date.now()) } = request;
  const seed = stableId('learned', step, JSON.stringify(action));
  const simulation = new Simulation(
    await settingOf(reader, tables, action, seed, { now, user }),
    seed,
  ).run(effects);
  const changes = likeliest(simulation.changes().filter((change) => change.new !== UNKNOWN));
  return makePrediction({
    outcome: simulation.simulated.root.refused ? 'aborted' : 'committed',
    changes,
    gaps: [NO_RULES_READ],
  });
}

async function fit({ transitions, trajectories }: Training): Promise<Predictor> {
  const tables = tablesOf(transitions);
  const episodes = await episodesOf(transitions, tables);
  return predictorWith(induce(episodes), tables, new TrajectoryLearner(trajectories));
}

const predictorWith = (
  effects: readonly Effect[],
  tables: readonly string[],
  tools: TrajectoryLearner,
): Predictor => ({
  name: 'learned',
  sees: 'records',
  fit,
  predict: (request) => predictFrom(effects, tables, request),
  predictTool: async (request) =>
    makePrediction({ changes: tools.predict(request), gaps: [NO_RULES_READ] }),
});

/**
 * A world model induced from past writes. Until it is fitted it knows no effects, and repeats the
 * action.
 */
export const learnedPredictor: Predictor = predictorWith([], [], new TrajectoryLearner([]));
