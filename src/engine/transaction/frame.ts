import type { Operation } from '../../core/action.js';
import type { Basis, Cause, Notice } from '../../core/prediction.js';
import type { FailedTerm } from '../execution.js';
import type { Reason } from './certainty/reasons.js';
import type { RecordState } from './record-state.js';

/** Something that acts during a write: a rule, an engine, a default, or the action itself. */
export interface Actor {
  cause: Cause;
  basis: Basis;
  table: string;
  /** The sys_id of the application that its scripts run in. */
  scope?: string;
  /** The record that its scripts know as `current`. */
  current?: RecordState;
  /** The row that its scripts know as `event`. */
  event?: RecordState;
  /** Its assignments to `current` are saved, and it can abort the write. */
  beforeWrite?: boolean;
  /** Its `current` is a query, to which it may add conditions. */
  narrowsQuery?: boolean;
  /** All that it could do, for when it is stopped or reads something uncertain. */
  possibleWrites: PossibleWrites;
}

/** All that an actor could do. */
export interface PossibleWrites {
  /** The last is its main script. */
  scripts?: readonly string[];
  /** The application that they run in. */
  scope?: string;
  /** Fields of `current` that it sets without a script. */
  fields?: readonly string[];
  /** Other records that it writes without a script. */
  writes?: readonly { table: string; op: Operation; fields?: readonly string[] }[];
  /** Tables in which it may change any row, without setting off their automation. */
  bookkeeping?: readonly string[];
  aborts?: boolean;
  /** It cannot be read, so it could do anything. */
  opaque?: boolean;
  /** What it assigns to `current` is saved. */
  beforeWrite?: boolean;
  /** It runs with the async work. */
  late?: boolean;
  /** On an update, it runs only if one of these fields changes. */
  needsChangeOf?: readonly string[];
  /** The id of a flow that its own `writes` do not start again. */
  ignoresOwn?: string;
}

/** How far an actor has come. */
export interface Progress {
  inMainScript: boolean;
  line: number;
  assigned: ReadonlySet<string>;
}

/** Thrown to leave an actor that cannot go on. `Transaction.act` catches it. */
export class Stopped extends Error {}

type Position = Pick<Cause, 'file' | 'line'>;

/** One turn of an actor. */
export class Frame {
  /** What it does rests on something unknown. */
  uncertain: Reason | undefined;
  /** Where it first read something uncertain. From there it might have taken another way. */
  taint: (Progress & { reason: Reason }) | undefined;
  /** The first such value that becomes a gap if the actor decides by it. */
  decidedBy: Reason | undefined;
  /** It read a field that a stopped script was about to set. */
  readTargeted = false;
  stop: Notice | undefined;
  /** The exception that ended its script. */
  thrown: string | undefined;
  /** The line that its main script has reached; 0 before that starts. */
  line = 0;
  /** The place in a module that this line has led to. */
  module: { file: string; line: number } | undefined;
  inMainScript = false;
  /** The fields that it has assigned, on any record. */
  readonly assigned = new Set<string>();
  /** The values that it has read, when an explanation is wanted. */
  seen: Record<string, string> | undefined;
  /** For an explanation: the last condition that did not hold, or another reason to do nothing. */
  failed: FailedTerm | undefined;
  idleBecause: string | undefined;
  /** For an explanation: what a check of access decided. */
  access: { denial: string | undefined } | undefined;
  private chained: { position: Position; chain: Cause[] } | undefined;

  /** @param origin The causes that led to it, outermost first. */
  constructor(
    readonly actor: Actor,
    readonly origin: readonly Cause[],
    uncertain: Reason | undefined,
  ) {
    this.uncertain = uncertain;
  }

  get progress(): Progress {
    return { inMainScript: this.inMainScript, line: this.line, assigned: new Set(this.assigned) };
  }

  /** It has read something uncertain. */
  read(reason: Reason): void {
    this.uncertain ??= reason;
    this.taint ??= { ...this.progress, reason };
    if (reason.gap) this.decidedBy ??= reason;
  }

  forgetReads(): void {
    this.taint = this.decidedBy = undefined;
  }

  /** Where its author would look for what it is doing. */
  get position(): Position {
    return this.module ?? { line: this.line };
  }

  get chain(): Cause[] {
    const { position } = this;
    const known = this.chained;
    if (known && known.position.line === position.line && known.position.file === position.file) {
      return known.chain;
    }
    const { cause } = this.actor;
    const chain = [...this.origin, this.line > 0 ? Object.assign({}, cause, position) : cause];
    this.chained = { position, chain };
    return chain;
  }

  /** What the actors that it sets off start their chains with. The action is implied. */
  get inheritedChain(): readonly Cause[] {
    return this.actor.cause.kind === 'action' ? [] : this.chain;
  }

  /** The name to put in a notice's `rule`. */
  get ruleName(): string | undefined {
    return this.actor.cause.kind === 'action' ? undefined : this.actor.cause.name;
  }
}
