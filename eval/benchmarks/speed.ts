// Speed and memory against their targets. Usage: npm run bench [-- speed NAME…]
import { availableParallelism, cpus, loadavg } from 'node:os';
import { firstOf, getExisting } from '../../src/core/collections.js';
import { didYouMean } from '../../src/core/nearest.js';
import { bulkFix } from './speed/bulk.js';
import { twoCores } from './speed/cores.js';
import { largeEvaluation } from './speed/evaluating.js';
import { largeWorlds } from './speed/generating.js';
import { growth } from './speed/growth.js';
import type { Finding } from './speed/measure.js';
import { largeCascade, largeInstance, longLived, startUp, warm } from './speed/predicting.js';
import { longSeries } from './speed/series.js';
import { worldGrowth } from './speed/world-growth.js';

const BENCHMARKS = new Map<string, () => Promise<Finding[]>>(
  Object.entries({
    'start-up': startUp,
    warm,
    'large-cascade': largeCascade,
    'long-series': longSeries,
    'bulk-fix': bulkFix,
    growth,
    'world-growth': worldGrowth,
    'large-instance': largeInstance,
    'long-lived': longLived,
    'large-evaluation': largeEvaluation,
    'large-worlds': largeWorlds,
    'two-cores': twoCores,
  }),
);

const chosen = process.argv.length > 2 ? process.argv.slice(2) : [...BENCHMARKS.keys()];
const unknown = chosen.find((name) => !BENCHMARKS.has(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}".${didYouMean(unknown, BENCHMARKS.keys())}`);
  process.exit(2);
}

console.log(
  `Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model.trim()}, load ${firstOf(loadavg()).toFixed(1)}\n`,
);
console.log('| What | Measured | Target | Met |\n| --- | --- | --- | --- |');
for (const name of chosen) {
  for (const { what, measured, target, met } of await getExisting(BENCHMARKS, name)()) {
    console.log(`| ${what} | ${measured} | ${target} | ${met ? 'yes' : 'no'} |`);
  }
}
