import { CascadeError } from '../core/errors.js';
import type { Reader } from '../core/reader.js';
import type { Execution, Job, RuleListing } from './execution.js';

const missing = () => new CascadeError('NO_ENGINE', 'The engine has not landed yet.');

/** Runs one transaction over a reader, which it never changes. Calls may overlap: each takes a worker from a shared pool. */
export async function execute(_reader: Reader, _job: Job): Promise<Execution> {
  throw missing();
}

/** The active rules of a table and its ancestors, or of every table, in running order. */
export async function listRules(_reader: Reader, _table?: string): Promise<RuleListing> {
  throw missing();
}

/** Starts a worker ahead of its first job, so that it loads while the caller does. */
export function warmUp(): void {}
