// Reads the trajectories of World of Workflows (Gupta et al., arXiv 2601.22130).
import { basename, dirname, resolve } from 'node:path';
import type { Action, Operation } from '../../core/action.js';
import { InputError } from '../../core/errors.js';
import { stableId } from '../../core/ids.js';
import { idsIn, maskVolatile } from '../../core/placeholders.js';
import type { Difference } from '../../core/prediction.js';
import type { ToolStep } from '../../core/transition.js';
import { checkFormat } from '../../instance/check-format.js';
import { parseJson, readJson } from '../../instance/files/text.js';
import type { Benchmark } from '../benchmark.js';
import { hasInstanceMark } from './wow-marks.js';
import { writesOf } from './wow-writes.js';
import type { WowRow, WowStep } from './wow.schema.js';

const text = (value: unknown): string => String(value ?? '');

async function rowsOf(step: WowStep, place: string): Promise<readonly WowRow[]> {
  // Rows come in no order. A record's checkpoints count its writes, and `>>> 0` puts the -1 of a delete last.
  if (step.audits) return step.audits.toSorted((a, b) => (Number(a.record_checkpoint) >>> 0) - (Number(b.record_checkpoint) >>> 0));
  if (step.ground_truth_state) return step.ground_truth_state.sysauditrecord;
  if (!step.state_diff) throw new InputError('NO_TRUTH', `${place} has no truth. A step needs "audits", "ground_truth_state" or "state_diff".`);
  const state = typeof step.state_diff === 'string' ? parseJson(step.state_diff, `${place}, state_diff`) : step.state_diff;
  const [checked] = await checkFormat<WowStep[]>('wow-trajectory', [{ action: step.action, ground_truth_state: state }], place);
  return checked!.ground_truth_state?.sysauditrecord ?? [];
}

/** Without checkpoints, a table is taken to be inserted into when none of its rows had a value before, and the tool does not update it. */
function operationOf(row: WowRow, updated: ReadonlySet<string>): Operation {
  if (row.fieldname === 'DELETED') return 'delete';
  const inserted = text(row.record_checkpoint) === '' ? !updated.has(row.tablename) : text(row.record_checkpoint) === '0';
  return inserted ? 'insert' : 'update';
}

function changesOf(rows: readonly WowRow[], writes: readonly Action[], given: string, seenIds: ReadonlySet<string>): Difference[] {
  const updated = new Set([
    ...rows.filter((row) => text(row.oldvalue) !== '').map((row) => row.tablename),
    ...writes.filter(({ op }) => op === 'update').map(({ table }) => table),
  ]);
  const isGenerated = (value: string) => !given.includes(value) && maskVolatile(value, (id) => seenIds.has(id) || !hasInstanceMark(id)) !== value;
  return rows.map((row) => ({
    op: operationOf(row, updated),
    table: row.tablename,
    sys_id: text(row.documentkey),
    field: row.fieldname,
    old: text(row.oldvalue),
    new: text(row.newvalue),
    generated: isGenerated(text(row.newvalue)),
  }));
}

async function readTrajectory(file: string): Promise<ToolStep[]> {
  const steps: ToolStep[] = [];
  const seenIds = new Set<string>();
  const see = (value: unknown) => idsIn(JSON.stringify(value)).forEach((id) => seenIds.add(id));
  for (const [at, step] of (await checkFormat<WowStep[]>('wow-trajectory', await readJson(file), file)).entries()) {
    const [tool, parameters] = [step.action.tool_name, step.action.parameters ?? {}];
    const writes = writesOf(tool, parameters);
    see(parameters);
    const changes = changesOf(await rowsOf(step, `${file}, step ${at + 1}`), writes, JSON.stringify(parameters), seenIds);
    const response = typeof step.tool_response === 'string' ? step.tool_response : JSON.stringify(step.tool_response ?? '');
    steps.push({ tool, parameters, writes, response, changes });
    see(step);
  }
  return steps;
}

/** The published layout has some trajectories as `<name>/trajectory.json`. */
function caseNameOf(file: string): string {
  const name = basename(file).replace(/\.json$/i, '');
  return name === 'trajectory' ? basename(dirname(resolve(file))) : name;
}

export async function openTrajectories(name: string, files: readonly string[]): Promise<Benchmark> {
  const trajectories = new Map<string, ToolStep[]>();
  for (const file of files) {
    const caseName = caseNameOf(file);
    if (trajectories.has(caseName)) throw new InputError('DUPLICATE_CASE', `${file} is the second trajectory named "${caseName}". Rename one of them.`);
    trajectories.set(caseName, await readTrajectory(file));
  }
  const fingerprint = stableId(JSON.stringify([...trajectories]));
  return { name, truth: 'recorded', fingerprint, worlds: [], trajectories: [...trajectories].map(([caseName, steps]) => ({ name: caseName, steps })) };
}
