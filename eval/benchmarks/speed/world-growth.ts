// The commands that work on one world, at its usual size, with ten times the cases, and with ten
// times the history.
import { probed, probedMemory, runNode, type Finding } from './measure.js';

const WORLDS = {
  usual: ['--cases', '20', '--training', '200'],
  cases: ['--cases', '200', '--training', '200'],
  history: ['--cases', '20', '--training', '2000'],
};

type World = keyof typeof WORLDS;

const evaluating = (predictor: string) => (world: World) =>
  `eval --data ${world} --predictor ${predictor} --out ${world}-${predictor}`.split(' ');

/** Later ones use what earlier ones wrote. */
const JOBS: Readonly<Record<string, (world: World) => string[]>> = {
  generate: (world) => ['generate', '--worlds', '1', ...WORLDS[world], '--out', world],
  'eval with execute': evaluating('execute'),
  'eval with hybrid': evaluating('hybrid'),
  'eval with learned': evaluating('learned'),
  report: (world) => ['report', `${world}-execute`],
  export: (world) => ['export', '--data', world, '--out', `${world}.jsonl`],
};

export async function worldGrowth(): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const [name, words] of Object.entries(JOBS)) {
    const measure = async (world: World) => {
      await runNode(probed(...words(world)));
      return probedMemory();
    };
    const usual = await measure('usual');
    for (const world of ['cases', 'history'] as const) {
      const { processorMs, peak } = await measure(world);
      const [time, memory] = [processorMs / usual.processorMs, peak / usual.peak];
      findings.push({
        what: `${name}, ten times the ${world}`,
        measured: `${(processorMs / 1000).toFixed(1)} s of processor time, ${time.toFixed(1)} times; ${peak.toFixed(0)} MB, ${memory.toFixed(1)} times`,
        target: '10 times',
        met: time <= 10 && memory <= 10,
      });
    }
  }
  return findings;
}
