// Calling a predictor that may be anyone's: whatever it returns or throws becomes a line that can be scored and read back.
import { messageOf } from '../core/errors.js';
import { makePrediction, type Change, type Prediction } from '../core/prediction.js';
import type { Predictor } from '../core/predictor.js';
import { checkFormat } from '../instance/check-format.js';
import { METRICS, type Scores } from './metrics/scores.js';
import type { Result } from './result.js';

export type Attempt = Pick<Result, 'outcome' | 'changes' | 'gaps' | 'usage' | 'error' | 'detail'>;

/** The keys of a prediction's `detail` that are saved with the run. */
const SAVED_DETAIL = ['transcript', 'agent', 'model', 'discovered'];

const CHANGE_DEFAULTS = { op: 'update', sys_id: '', old: '', new: '', generated: false, basis: 'model', certain: false, cause: [] };

/** Such as a wrong key: every other case would fail in the same way, so none is counted. */
const stopsRun = (error: unknown): boolean => (error as { stopsRun?: unknown } | null)?.stopsRun === true;

async function checked(answer: Partial<Prediction> | undefined): Promise<Prediction> {
  if (!Array.isArray(answer?.changes)) throw new Error('The predictor returned no "changes" array.');
  const changes = answer.changes.map((change): Change => ({ ...CHANGE_DEFAULTS, ...change }));
  return checkFormat<Prediction>('prediction', makePrediction({ ...answer, changes }), 'The prediction');
}

function kept({ outcome, changes, gaps, usage, detail = {} }: Prediction, started: number): Attempt {
  const saved = Object.entries(detail).filter(([key]) => SAVED_DETAIL.includes(key));
  const ms = usage.ms || Math.round((performance.now() - started) * 100) / 100;
  return { outcome, changes, gaps, usage: { ...usage, ms }, ...(saved.length > 0 && { detail: Object.fromEntries(saved) }) };
}

/** Fitting is not timed, but fails a case as predicting does. */
export async function attempt(fitting: Promise<Predictor>, predict: (predictor: Predictor) => Promise<Prediction>): Promise<Attempt> {
  let started = performance.now();
  try {
    const predictor = await fitting;
    started = performance.now();
    return kept(await checked(await predict(predictor)), started);
  } catch (error) {
    if (stopsRun(error)) throw error;
    const { usage, detail } = (error ?? {}) as Partial<Prediction>;
    return { ...kept(makePrediction({ usage, detail }), started), error: messageOf(error) || 'The predictor failed without a message.' };
  }
}

/** An error scores 0, even where predicting nothing would have been right. */
export const penalised = (scores: Scores, { error }: Attempt): Scores =>
  error === undefined ? scores : (Object.fromEntries(METRICS.map((metric) => [metric, scores[metric] === null ? null : 0])) as Scores);
