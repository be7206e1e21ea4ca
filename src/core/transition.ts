import type { Action } from './action.js';
import type { Difference, Outcome } from './prediction.js';
import type { Reader } from './reader.js';

export interface Truth {
  outcome: Outcome;
  changes: readonly Difference[];
}

/** A past action and what followed, to learn from. */
export interface Transition extends Truth {
  action: Action;
  now: string;
  user: string;
  /** The instance just before the action, limited to what the predictor may see. */
  before(): Reader;
  /**
   * The sys_ids of the only records in which `before` differs from that of the previous transition.
   * Absent when that is not known.
   */
  writtenSince?: readonly string[];
  /** The tables that hold records, for a learner that may not read the schema. */
  tables?: readonly string[];
}

/** A step of a recorded trajectory: a call to an agent's tool, with no instance behind it. */
export interface ToolCall {
  tool: string;
  parameters: Readonly<Record<string, unknown>>;
  /** The writes that the importer's tool map expects of it; none for an unknown tool. */
  writes: readonly Action[];
}

/**
 * A tool call that is over. Its changes are audit rows, spelled as the log spells them; `sys_id` is
 * empty when the record is unknown.
 */
export interface ToolStep extends ToolCall {
  response: string;
  changes: readonly Difference[];
}

export interface Training {
  transitions: readonly Transition[];
  trajectories: readonly (readonly ToolStep[])[];
}
