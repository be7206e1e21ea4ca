import { getOrCreate } from '../../core/collections.js';
import type { Cause, Notice } from '../../core/prediction.js';
import { classOf, idOf, type ReadResult, type Row } from '../../core/reader.js';
import { formatTime } from '../../core/time.js';
import type { Table } from '../../platform/table.js';
import type { Stamp } from '../../store/apply-changes.js';
import { Permissions } from '../access/permissions.js';
import { ASSUMPTIONS, type Assumption } from '../assumptions.js';
import { CatalogVariables } from '../catalog/variables.js';
import type { TableConfiguration, Configuration } from '../configuration/configuration.js';
import { writeOf, type AnyJob } from '../execution.js';
import { explainTurn } from '../explanation.js';
import { OUT_OF_TIME } from '../limits.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import { ScriptRunner, type HostCalls } from '../sandbox/script-runner.js';
import type { Link } from '../worker/link.js';
import type { Automation } from './automation.js';
import { applyPossibleChange } from './certainty/marking.js';
import { reasonFromAssumption, reasonFromGap, type Reason } from './certainty/reasons.js';
import { RowOrders } from './certainty/row-order.js';
import { gapsInDefinition } from './certainty/table-gaps.js';
import { DELETED, INSERTED, Uncertainty, type PossibleChange } from './certainty/uncertainty.js';
import { markUnfinished } from './certainty/unfinished.js';
import type { ClockAndIds } from './clock-and-ids.js';
import { Frame, Stopped, type Actor } from './frame.js';
import { Ledger } from './ledger.js';
import type { RecordState, Provenance } from './record-state.js';
import { TransactionReport } from './report.js';
import { Ties, type Turn } from './ties.js';
import { SYSTEM, User } from './user.js';
import { View } from './view.js';

export interface EngineEnvironment {
  link: Link;
  sandbox: Sandbox;
  configuration: Configuration;
  automation: readonly Automation[];
  hostCalls: HostCalls;
}

/** Where an actor comes from, when that is not the actor now running: a job was queued earlier. */
export interface ActorOrigin {
  chain: readonly Cause[];
  uncertain: Reason | undefined;
}

/** How one run of a job differs from the first. */
export interface Variation {
  /** Tied turns, in the order to run them. */
  order?: readonly string[];
  /** The assumptions whose other reading is taken. */
  otherwise?: ReadonlySet<Assumption>;
  /** By group of tied turns: what may have changed before any of them starts. */
  presumed?: ReadonlyMap<string, readonly PossibleChange[]>;
  /** The queries whose first row is not to be relied on. */
  arbitraryQueries?: ReadonlySet<number>;
}

function firstActor(job: AnyJob): Actor {
  const { op, table } = writeOf(job) ?? { op: '', table: '' };
  const name = 'script' in job ? job.script.name : `${op} ${table}`;
  return { cause: { kind: 'action', name }, basis: 'action', table, possibleWrites: {} };
}

/**
 * The state of one run of one action. The steps of a write, in the files beside this one, work on
 * it.
 */
export class Transaction {
  readonly link: Link;
  readonly configuration: Configuration;
  readonly view: View;
  readonly ties: Ties;
  readonly scripts: ScriptRunner;
  user: User;
  /** A flow is running, whose user is known even among the async work. */
  isInFlow = false;
  /**
   * For a row's own stamps, which no difference lists, so that using it does not count as reading
   * the clock.
   */
  readonly stamp: Stamp;
  readonly ledger = new Ledger();
  readonly uncertainty = new Uncertainty(
    () => this.nextMoment(),
    (name) => this.table(name).lineage,
  );
  readonly permissions = new Permissions(this);
  readonly rowOrders = new RowOrders(this);
  readonly catalogVariables = new CatalogVariables(this);

  readonly report: TransactionReport;
  /** Every kind of automation that takes part in a write. */
  readonly automation: readonly Automation[];

  /** The records being written, outermost first. */
  readonly writing: RecordState[] = [];
  /** The rules that are running, each with its record, for the recursion guard. */
  readonly running: { rule: string; record: string }[] = [];
  /** Async rules and events that wait for the write to end. */
  queued: Turn[] = [];
  root: RecordState | undefined;
  /** The write is over, and its async work has begun. */
  isAsync = false;
  private writesTried = 0;

  frame: Frame;
  private moment = 0;

  constructor(
    readonly job: AnyJob,
    environment: EngineEnvironment,
    readonly clock: ClockAndIds,
    readonly variation: Variation,
  ) {
    ({ link: this.link, configuration: this.configuration } = environment);
    this.view = new View(this.link, this.configuration.schema);
    this.ties = new Ties(job.secret, variation, (change) => applyPossibleChange(this, change));
    this.scripts = new ScriptRunner(this, environment.sandbox, environment.hostCalls);
    this.user = new User(this);
    this.stamp = { now: formatTime(clock.startedAt), user: job.user };
    this.report = new TransactionReport(job);
    this.automation = environment.automation;
    this.frame = new Frame(firstActor(job), [], undefined);
  }

  get origin(): ActorOrigin {
    const uncertain = this.uncertain ?? this.writing.at(-1)?.writing?.rulesUncertain;
    return { chain: this.frame.inheritedChain, uncertain };
  }

  /** Why what happens now may not happen, or happen otherwise. */
  get uncertain(): Reason | undefined {
    return this.frame.uncertain ?? this.writing.at(-1)?.writing?.uncertain;
  }

  nextMoment(): number {
    return ++this.moment;
  }

  provenance(): Provenance {
    return {
      cause: this.frame.chain,
      basis: this.frame.actor.basis,
      uncertain: this.uncertain,
      moment: this.nextMoment(),
    };
  }

  /** Gives an actor its turn. If it is stopped, that becomes a gap and the transaction goes on. */
  act(actor: Actor, turn: (frame: Frame) => void, origin: ActorOrigin = this.origin): Frame {
    const outer = this.frame;
    const frame = (this.frame = new Frame(actor, origin.chain, origin.uncertain));
    const endExplanation = this.report.trace && explainTurn(this, this.report.trace);
    try {
      turn(frame);
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
    } finally {
      this.frame = outer;
    }
    endExplanation?.();
    if (frame.stop) this.report.gaps.add(frame.stop);
    markUnfinished(this, frame);
    return frame;
  }

  /** Does a flow's work, as the system or as the user who is acting already. */
  runAs<T>(isSystem: boolean, work: () => T): T {
    const { user, isInFlow } = this;
    if (isSystem && user.name !== SYSTEM) this.user = new User(this, SYSTEM);
    this.isInFlow = true;
    try {
      return work();
    } finally {
      Object.assign(this, { user, isInFlow });
    }
  }

  /** A notice about the actor that is running. */
  notice(kind: string, message: string, subject?: string): Notice {
    return {
      kind,
      message,
      rule: this.frame.ruleName,
      table: this.frame.actor.table,
      subject,
      ...this.frame.position,
    };
  }

  /** Marks the running actor as stopped, for places that must not throw. */
  halt(kind: string, message: string, subject?: string): void {
    this.frame.stop ??= this.notice(kind, message, subject);
  }

  stop(kind: string, message: string, subject?: string): never {
    this.halt(kind, message, subject);
    throw new Stopped();
  }

  /**
   * Counts a write, a journal entry or an event against the limits. The action's own write is
   * always let through.
   */
  countWrite(): void {
    this.link.beat();
    if (this.frame.actor.cause.kind === 'action') return;
    const { writes } = this.link.limits;
    if (++this.writesTried > writes) this.stop('limit', `The transaction passed ${writes} writes.`);
    if ('script' in this.job) this.link.showProgress(this.writesTried);
    if (this.link.remainingMs() < 0) this.stop('limit', OUT_OF_TIME);
  }

  /** Lists an assumption as relied on. The caller marks what it decides. */
  reasonFor(kind: Assumption): Reason {
    const { ruleName, actor } = this.frame;
    const notice = {
      kind,
      message: ASSUMPTIONS[kind],
      ...(ruleName && { rule: ruleName }),
      table: actor.table,
    };
    getOrCreate(this.report.assumptions, kind, () => notice);
    return reasonFromAssumption(kind);
  }

  /** The running actor relies on an assumption, so nothing that it does from here is certain. */
  assume(kind: Assumption): void {
    this.taint(this.reasonFor(kind));
  }

  /**
   * For an assumption whose other reading can be run too. It is false in a further run, and only
   * what differs there is uncertain.
   */
  assumes(kind: Assumption): boolean {
    this.reasonFor(kind);
    this.report.toReadOtherwise.add(kind);
    return !this.variation.otherwise?.has(kind);
  }

  /** The running actor has read something, which is uncertain if there is a reason. */
  taint(reason: Reason | undefined): void {
    if (reason) this.frame.read(reason);
  }

  /** Does some reading without tainting the running actor, and says whether it would have. */
  probe<T>(read: () => T): { result: T; reason: Reason | undefined } {
    const { frame } = this;
    const { uncertain, taint, decidedBy } = frame;
    frame.forgetReads();
    try {
      const result = read();
      return { result, reason: frame.decidedBy ?? frame.taint?.reason };
    } finally {
      frame.uncertain = uncertain;
      frame.taint = taint;
      frame.decidedBy = decidedBy;
    }
  }

  /** Something that the running actor asked for was withheld. */
  withheld(kind: string, table: string, message: string): void {
    const gap = { ...this.notice(kind, message, table), table };
    this.report.gaps.add(gap);
    this.taint(reasonFromGap(gap));
  }

  /**
   * The running actor depends on these columns of a stored row. One that was withheld counts as
   * empty, and is a gap.
   */
  needColumns(table: Table, row: Row, columns: readonly string[]): void {
    for (const column of columns) {
      const reason = this.view.whyHidden(table, row, column);
      if (!reason) continue;
      const message = `${table.name}.${column} is not known, and was taken as empty: ${reason}.`;
      this.withheld('hidden_column', table.name, message);
    }
  }

  table(name: string): Table {
    return (
      this.configuration.schema.knownTable(name) ??
      this.link.run(this.configuration.schema.table(name))
    );
  }

  configurationOf(name: string): TableConfiguration {
    return this.configuration.known(name) ?? this.link.run(this.configuration.ofTable(name));
  }

  /** The rows of a result, after noting that some may be missing. */
  rowsOf(table: Table, result: ReadResult): readonly Row[] {
    if (result.hiddenRows) {
      this.withheld(
        'hidden_rows',
        table.name,
        `Rows of ${table.name} may be missing: ${result.reason ?? 'the account may not read them all'}.`,
      );
    }
    this.taint(this.reportLacking(table));
    return result.rows;
  }

  /** The stored row with that id, read through `table`. */
  row(table: Table, id: string): Row | undefined {
    if (this.ties.watching) this.ties.read(`${id}/+`);
    const result = this.view.byId(table, id);
    const [row] = result.rows;
    if (row) {
      this.reportLacking(table);
      this.used(table, row);
    } else this.rowsOf(table, result);
    const { uncertainty } = this;
    const real = row ? classOf(table.name, row) : table.name;
    this.taint(
      uncertainty.ofRow(real, id, DELETED) ??
        (row ? undefined : uncertainty.ofRow(real, id, INSERTED)),
    );
    return row;
  }

  /** Returns why the table may have rows that the sources do not. */
  reportLacking(table: Table): Reason | undefined {
    const gaps = gapsInDefinition(table);
    for (const gap of gaps) this.report.gaps.add(gap);
    return gaps[0] && reasonFromGap(gaps[0]);
  }

  /** Notes, for the true path, a row whose values matter. */
  used(table: Table, row: Row): void {
    if (this.report.recording && !this.ledger.isNew(idOf(row))) {
      this.report.recording.rows.set(idOf(row), {
        table: classOf(table.name, row),
        sys_id: idOf(row),
      });
    }
  }
}
