import { groupBy, unique } from '../../core/collections.js';
import { stableId } from '../../core/ids.js';
import { cellOf, netOf } from '../../core/net.js';
import { holdsPlaceholder } from '../../core/placeholders.js';
import type { Change, Notice } from '../../core/prediction.js';
import { isIn, where } from '../../core/query/filter.js';
import { formatTime } from '../../core/time.js';
import { execute } from '../../engine/engine.js';
import type { Execution, Job } from '../../engine/execution.js';
import { applyChanges } from '../../instance/apply-changes.js';
import { OverlayReader } from '../../instance/overlay-reader.js';
import { fieldOf } from '../../instance/table.js';
import type { Effect } from '../learned/induction/effect.js';
import type { Episode } from '../learned/induction/episode.js';
import { induce } from '../learned/induction/induce.js';
import { Records } from '../learned/induction/records.js';
import type { Setting } from '../learned/induction/scene.js';
import { Simulation } from '../learned/induction/simulation.js';
import type { Archive } from './archive.js';
import { requestsOf } from './residue.js';
import { loadNeighbourhood } from './transactions.js';

/** The log holds other people's writes too. */
const DOUBT = 1.2;
/** An effect must recur. */
const LEAST_EXAMPLES = 2;
const LEAST_CONFIDENCE = 0.55;
const ROUNDS = 4;
const RECORDS_PER_ROUND = 12;

const recurring = (effects: readonly Effect[]): Effect[] =>
  effects.map((effect) => ({ ...effect, clauses: effect.clauses.filter(({ examples, formula }) => unique(examples).length >= LEAST_EXAMPLES && formula.vague !== 'unknown') }));

/** Adds to an execution what history suggests, and what the readable rules do in turn. */
class Completion {
  changes: Change[];
  readonly gaps: Notice[];
  /** Cells, and tables inserted into, that history or its consequences have decided. Effects are run afresh each round. */
  private readonly decided = new Set<string>();
  private readonly now: string;

  constructor(private readonly archive: Archive, private readonly job: Job, private readonly execution: Execution) {
    this.changes = execution.changes;
    this.gaps = [...execution.gaps];
    this.now = job.now ?? formatTime(Date.now());
  }

  async setting(): Promise<Setting> {
    const { archive, job, execution: { record } } = this;
    const requests = requestsOf({ op: job.action.op, table: record.table, id: record.sys_id }, this.changes);
    const unread = groupBy(requests.filter(({ op, id }) => op !== 'insert' && !archive.rows.has(id)), ({ table }) => table);
    await archive.load([...unread].map(([table, records]) => ({ table, filter: where(isIn('sys_id', records.map(({ id }) => id))) })));
    await loadNeighbourhood(archive, requests.flatMap(({ table, id, values }) => {
      const before = { ...archive.rows.get(id)?.row, sys_id: id };
      return [{ table, row: before }, { table, row: { ...before, ...values } }];
    }));
    return { records: new Records([...archive.rows].filter(([id]) => !archive.deleted.has(id)).map(([, stored]) => stored)), requests, now: this.now, user: job.user };
  }

  /** False when history has no more to add. */
  async round(effects: readonly Effect[], number: number): Promise<boolean> {
    const simulation = new Simulation(await this.setting(), stableId(this.job.seed, 'history', number)).run(effects);
    const known = new Map(this.changes.map((change) => [cellOf(change), change]));
    const suggested = simulation.changes().filter((change) => change.basis === 'history' && change.confidence! >= LEAST_CONFIDENCE
      && !this.decided.has(cellOf(change)) && !known.get(cellOf(change))?.certain);
    const isNew = (change: Change) => change.op === 'insert' && simulation.scene.get(change.sys_id)!.origin !== undefined;
    // Only the first link of each chain is taken. The readable rules may know the rest better, and if not, the next round adds it.
    const records = [...groupBy(suggested, (change) => change.sys_id).values()].flatMap((entries) => {
      if (!isNew(entries[0]!)) return [entries.filter(({ cause }) => cause.length === 1)];
      return entries.some(({ cause }) => cause.length === 2) && !this.decided.has(entries[0]!.table) ? [entries] : [];
    }).filter((entries) => entries.length > 0).slice(0, RECORDS_PER_ROUND);
    for (const entries of records) await this.add(entries, isNew(entries[0]!), simulation.changes());
    return records.length > 0;
  }

  private async add(suggested: Change[], isNew: boolean, expected: readonly Change[]): Promise<void> {
    const { archive, job, now } = this;
    const { op, table: name, sys_id: id, cause, confidence, evidence } = suggested[0]!;
    const table = await archive.table(name);
    // The dictionary knows a new record's number and scripted defaults better than history does.
    const entries = suggested.filter(({ field, new: value }) => !isNew || !(holdsPlaceholder(value) || fieldOf(table, field)?.defaultValue.startsWith('javascript:')))
      .map((change) => ({ ...change, generated: change.generated || (job.now === undefined && /\d\d:\d\d:\d\d/.test(change.new)) }));
    const state = new OverlayReader(archive.reader);
    await applyChanges(state, this.changes, { now, user: job.user }, archive.schema);
    const values = Object.fromEntries(entries.filter(({ field }) => field !== '').map((change) => [change.field, change.new]));
    const action = { op: op === 'insert' && !isNew ? 'update' as const : op, table: name, sys_id: id, values };
    const followed = await execute(state, { ...job, action, seed: stableId(job.seed, id, this.changes.length), explain: false });
    const fit = (changes: readonly Change[]) => changes.filter((change) => expected.some((other) => cellOf(other) === cellOf(change) && other.new === change.new)).length;
    const [made] = [followed.changes, ...followed.orders.map(({ changes }) => changes)].sort((a, b) => fit(b) - fit(a));

    const own = new Set(entries.map(cellOf));
    const consequences = (followed.outcome === 'committed' ? made! : []).filter((change) => !own.has(cellOf(change)) && !this.repeats(change))
      .map((change): Change => ({ ...change, basis: 'history', certain: false, confidence, evidence, cause: [cause[0]!, ...change.cause.filter(({ kind }) => kind !== 'action')] }));
    for (const change of [...entries, ...consequences]) {
      this.decided.add(cellOf(change));
      if (change.op === 'insert' && !this.changes.some((other) => other.sys_id === change.sys_id)) this.decided.add(change.table);
    }
    const inserted = new Set(this.changes.filter((change) => change.op === 'insert').map((change) => change.sys_id));
    const deleted = new Set([...entries, ...consequences].filter((change) => change.op === 'delete').map((change) => change.sys_id));
    const kept = this.changes.filter((change) => !own.has(cellOf(change)));
    this.changes = netOf([...kept, ...entries, ...consequences].filter((change) => change.op === 'delete' || !deleted.has(change.sys_id)))
      .map((change) => (inserted.has(change.sys_id) ? { ...change, op: 'insert', old: '' } : change));
    this.gaps.push(...followed.gaps.filter((gap) => !this.gaps.some(({ message, rule }) => message === gap.message && rule === gap.rule)));
  }

  /** A hidden rule's change is often part of a save that has run already, so a rule that acted then is not taken to act again on the same field. */
  private repeats(change: Change): boolean {
    const isSame = (other: Change) => other.table === change.table && other.field === change.field && (change.op === 'insert' || other.sys_id === change.sys_id);
    const actorOf = ({ cause }: Change) => cause.findLast(({ sys_id: id }) => id !== undefined)?.sys_id;
    return this.changes.some((other) => isSame(other) && ((other.certain && change.op !== 'insert') || (actorOf(change) !== undefined && actorOf(other) === actorOf(change) && (change.op === 'insert' || isStep(other, change)))));
  }
}

const isStep = (first: Change, second: Change): boolean => Math.abs(Number(first.new) - Number(first.old) - (Number(second.new) - Number(second.old))) < 1e-9;

export async function withRecurringEffects(archive: Archive, job: Job, execution: Execution, episodes: readonly Episode[]): Promise<Execution> {
  const completion = new Completion(archive, job, execution);
  const effects = recurring(induce(episodes, { doubt: DOUBT }));
  for (let round = 0; round < ROUNDS && (await completion.round(effects, round)); round++);
  return { ...execution, changes: completion.changes, gaps: completion.gaps };
}
