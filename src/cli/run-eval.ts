import { evaluate, type EvalOptions } from '../evaluation/evaluate.js';
import { printable } from '../report/printable.js';
import { RunProgress } from '../report/scores-progress.js';
import { showRun, type ShowOptions } from './show-run.js';

export async function runEval(options: EvalOptions & ShowOptions): Promise<void> {
  const progress = new RunProgress();
  const sayHowToResume = () => progress.folder && console.error(printable(`The results so far are in ${progress.folder}. The same command resumes the run.`));
  process.once('SIGINT', () => {
    progress.stop();
    sayHowToResume();
    process.exit(1);
  });
  const folder = await evaluate(options, progress).finally(() => progress.stop()).catch((error: unknown) => {
    sayHowToResume();
    throw error;
  });
  await showRun(folder, options);
}
