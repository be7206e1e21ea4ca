// Plays a file of recorded tool calls. A predictor is handed copies of the call and of the earlier steps, and nothing else.
import type { Change } from '../core/prediction.js';
import type { ToolCall, ToolStep } from '../core/transition.js';
import { attempt, penalised } from './attempt.js';
import { scoreToolStep } from './metrics/scores.js';
import { missesByRow } from './misses.js';
import { headingOf, type Play } from './play.js';
import type { Result } from './result.js';

export async function* playTrajectory(play: Play, trajectory: readonly ToolStep[]): AsyncGenerator<Result> {
  const earlier: ToolStep[] = [];
  for (const [at, step] of trajectory.slice(0, play.steps).entries()) {
    const { tool, parameters, writes } = step;
    const call: ToolCall = structuredClone({ tool, parameters, writes });
    let changes: Change[] | undefined = play.journalled.get(at + 1);
    if (!changes) {
      const request = { call, earlier: [...earlier], step: at + 1, trial: play.trial, case: play.name };
      const made = await attempt(play.fit(play.contender.predictor), (fitted) => fitted.predictTool!(request));
      changes = made.changes;
      yield {
        ...headingOf(play, play.name, at + 1, step.changes),
        call: { tool, parameters },
        scores: penalised(scoreToolStep(changes, step, trajectory.slice(0, at)), made),
        ...made,
        truth: { outcome: 'committed', changes: step.changes },
        misses: missesByRow(changes, step.changes),
      };
    }
    earlier.push(play.rollout === 'grounded' ? structuredClone(step) : { ...call, response: '', changes });
  }
}
