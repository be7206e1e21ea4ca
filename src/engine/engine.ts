import type { Reader } from '../core/reader.js';
import type { Execution, Job, RuleListing } from './execution.js';
import { runOnWorker, startWorker } from './worker/pool.js';

/** Runs one transaction over a reader, which it never changes. Calls may overlap: each takes a worker from a shared pool. */
export async function execute(reader: Reader, job: Job): Promise<Execution> {
  const execution = (await runOnWorker(reader, { job })) as Execution;
  return { ...execution, gaps: [...(reader.gaps ?? []), ...execution.gaps] };
}

/** The active rules of a table and its ancestors, or of every table, in running order. */
export async function listRules(reader: Reader, table?: string): Promise<RuleListing> {
  const listing = (await runOnWorker(reader, { rulesOf: table })) as RuleListing;
  return { ...listing, gaps: [...(reader.gaps ?? []), ...listing.gaps] };
}

/** Starts a worker ahead of its first job, so that it loads while the caller does. */
export function warmUp(): void {
  startWorker();
}
