// What each predictor is fitted on. Nothing is ever fitted on the case that it is about to predict.
import { isDeepStrictEqual } from 'node:util';
import type { Benchmark, Case, World } from '../../bench/benchmark.js';
import { getOrCreate } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import type { Difference } from '../../core/prediction.js';
import type { Predictor } from '../../core/predictor.js';
import type { ToolStep, Training, Transition } from '../../core/transition.js';
import { applyChanges } from '../../store/apply-changes.js';
import { OverlayReader } from '../../store/overlay-reader.js';
import { Secrets } from '../../store/secrets/known-secrets.js';
import { secretsOfHistory, secretsOfToolSteps } from '../../store/secrets/secret-search.js';
import { withVisibility } from '../../store/visibility.js';

/** Fits a predictor on one body of training data, once. */
export type Fitter = (predictor: Predictor) => Promise<Predictor>;

const NOTHING: Training = { transitions: [], trajectories: [] };

/** Leaves out the rule path, which the audit log does not hold. */
const bare = ({
  op,
  table,
  sys_id,
  field,
  old,
  new: value,
  generated,
}: Difference): Difference => ({ op, table, sys_id, field, old, new: value, generated });

function seenBy({ sees }: Predictor, { transitions, trajectories }: Training): Training {
  return {
    trajectories,
    transitions: transitions.map((past) => ({
      action: structuredClone(past.action),
      now: past.now,
      user: past.user,
      outcome: past.outcome,
      changes: past.changes.map(bare),
      writtenSince: past.writtenSince?.slice(),
      before: () => withVisibility(past.before(), sees, past.action),
    })),
  };
}

export async function transitionsOfCase(world: World, of: Case): Promise<Transition[]> {
  const transitions: Transition[] = [];
  let state = world.reader(of, 'instance');
  for (const step of of.steps) {
    const before = state;
    const after = new OverlayReader(state);
    transitions.push({ ...step, before: () => before });
    await applyChanges(after, step.changes, step);
    state = after;
  }
  return transitions;
}

/**
 * A world's training part, or its cases when it has none, by the name of the case that each came
 * from.
 */
async function trainingDataOf(
  benchmark: Benchmark,
): Promise<{ from?: string; transitions: readonly Transition[] }[]> {
  const trainingData = [];
  for (const entry of benchmark.worlds) {
    const world = await entry.load();
    const transitions = await world.training();
    if (transitions.length > 0) trainingData.push({ transitions });
    else {
      for (const of of world.cases) {
        trainingData.push({
          from: signatureOf(of),
          transitions: await transitionsOfCase(world, of),
        });
      }
    }
  }
  return trainingData;
}

const signatureOf = ({ steps }: Case): string => JSON.stringify(steps);

export class Trainer {
  private trainingData: ReturnType<typeof trainingDataOf> | undefined;
  private readonly secrets = new WeakMap<World | Benchmark, Promise<Secrets>>();
  /** How many past transitions each world has. */
  private readonly histories = new WeakMap<World, Promise<number>>();
  private whole: Fitter | undefined;

  /** @param onEmpty Told of a predictor that learns, and has nothing to learn from. */
  constructor(
    private readonly data: Benchmark,
    private readonly train: Benchmark | undefined,
    private readonly onEmpty: (predictor: Predictor) => void,
  ) {
    if (!train || train.trajectories.length > 0 === data.trajectories.length > 0) return;
    const kind = (benchmark: Benchmark) =>
      benchmark.trajectories.length > 0 ? 'tool trajectories' : 'actions on an instance';
    throw new InputError(
      'WRONG_TRAINING',
      `--train holds ${kind(train)}, but the cases are ${kind(data)}. Train on data of the same kind.`,
    );
  }

  /** A trajectory that `--train` also holds, under any name, is left out of its own training. */
  forTrajectory(scored: readonly ToolStep[]): Fitter {
    const all = this.train?.trajectories.map(({ steps }) => steps) ?? [];
    const others = all.filter((steps) => !isDeepStrictEqual(steps, scored));
    const fitter = this.fitter(async () => ({ ...NOTHING, trajectories: others }));
    return others.length < all.length ? fitter : (this.whole ??= fitter);
  }

  /** The fitter for each of a world's cases. */
  async forWorld(world: World): Promise<(of: Case) => Fitter> {
    const { train } = this;
    if (!train || (await this.learnsFromItself(world))) {
      const own = this.fitter(async () => ({ ...NOTHING, transitions: await world.training() }));
      return () => own;
    }
    const trainingData = await (this.trainingData ??= trainingDataOf(train));
    return (of) => {
      const scored = signatureOf(of);
      const others = trainingData.filter(({ from }) => from !== scored);
      const fitter = this.fitter(async () => ({
        ...NOTHING,
        transitions: others.flatMap(({ transitions }) => transitions),
      }));
      return others.length < trainingData.length ? fitter : (this.whole ??= fitter);
    };
  }

  /**
   * The secrets in what a predictor is fitted on. It also reads that data, so a fault in it stops
   * the run and is not scored.
   */
  async secretsFor(predictor: Predictor, world?: World): Promise<Secrets> {
    const { train } = this;
    if (!predictor.fit) return new Secrets();
    if (world && (await this.learnsFromItself(world))) {
      return getOrCreate(this.secrets, world, async () => secretsOfHistory(await world.training()));
    }
    if (!train) return new Secrets();
    return getOrCreate(this.secrets, train, async () => {
      const secrets = secretsOfToolSteps(train.trajectories.flatMap(({ steps }) => steps));
      for (const { transitions } of await (this.trainingData ??= trainingDataOf(train))) {
        await secretsOfHistory(transitions, secrets);
      }
      return secrets;
    });
  }

  private async learnsFromItself(world: World): Promise<boolean> {
    return (
      !this.train ||
      (this.train.fingerprint === this.data.fingerprint &&
        (await getOrCreate(this.histories, world, async () => (await world.training()).length)) > 0)
    );
  }

  private fitter(load: () => Promise<Training>): Fitter {
    const fitted = new Map<Predictor, Promise<Predictor>>();
    let loading: Promise<Training> | undefined;
    return (predictor) =>
      getOrCreate(fitted, predictor, async () => {
        if (!predictor.fit) return predictor;
        const training = await (loading ??= load());
        if (training.transitions.length + training.trajectories.length === 0) {
          this.onEmpty(predictor);
        }
        return predictor.fit(seenBy(predictor, training));
      });
  }
}
