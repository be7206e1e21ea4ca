import { deepStrictEqual } from 'node:assert';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Prediction } from '../../../src/core/prediction.js';
import { probed, probedMemory, runNode, scratch, type Finding } from './measure.js';
import { CLOSE_OLD, tickets } from './tickets.js';

const FEW = 1000;
const MANY = 10_000;

async function measure(
  words: readonly string[],
  matched: number,
): Promise<{ ms: number; mb: number }> {
  const tables = tickets(Math.floor((matched * 4) / 3));
  writeFileSync(join(scratch, 'tickets.json'), JSON.stringify({ format: 1, tables }));

  const output = await runNode(probed('predict', ...words, '--instance', 'tickets.json', '--json'));

  const { changes, gaps }: Prediction = JSON.parse(output);
  // Each ticket changes in two fields and its step in one; and then there is the counter.
  deepStrictEqual([gaps, changes.filter(({ certain }) => certain).length], [[], 3 * matched + 1]);
  const { processorMs, peak } = probedMemory();
  return { ms: processorMs, mb: peak };
}

export async function bulkFix(): Promise<Finding[]> {
  writeFileSync(join(scratch, 'close.js'), CLOSE_OLD);
  const jobs = {
    '--where': ['update', 'u_ticket', '--where', 'queue=old', 'state=3'],
    '--script': ['--script', 'close.js'],
  };
  const findings: Finding[] = [];
  for (const [name, words] of Object.entries(jobs)) {
    const few = await measure(words, FEW);
    const many = await measure(words, MANY);
    const text = ({ ms, mb }: typeof few) => `${(ms / 1000).toFixed(1)} s, ${mb.toFixed(0)} MB`;
    const growth = MANY / FEW;
    findings.push({
      what: `${name} on 10,000 records with three rules, processor time`,
      measured: `${text(many)}; on 1,000: ${text(few)}`,
      target: `${growth} times that on 1,000`,
      met: many.ms <= growth * few.ms && many.mb <= growth * few.mb,
    });
  }
  return findings;
}
