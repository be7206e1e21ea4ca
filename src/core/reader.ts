import type { Notice } from './prediction.js';
import type { Filter, Sort } from './query/filter.js';

/** Raw Table API strings by column name. */
export type Row = Readonly<Record<string, string>>;

export interface Read {
  /** Rows of tables that extend it are included, and name their real class in `sys_class_name`. */
  table: string;
  filter?: Filter;
  /** The columns needed. A reader may return more; it always returns `sys_id`. */
  fields?: readonly string[];
  /** `sys_id` breaks ties, and is the order when none is given. */
  order?: readonly Sort[];
  limit?: number;
}

export interface ReadResult {
  rows: readonly Row[];
  /** More rows match, or may match, than were returned, and the limit is not the reason. */
  hiddenRows: boolean;
  /**
   * Columns that were asked for and withheld: a row without such a key has an unknown value, not an
   * empty one.
   */
  hiddenColumns: readonly string[];
  /** Why something is hidden, with the remedy, when the reader knows. */
  reason?: string;
}

export type Measure = 'sum' | 'min' | 'max' | 'avg';

export interface Aggregation {
  table: string;
  filter?: Filter;
  groupBy?: readonly string[];
  measures?: readonly { measure: Measure; field: string }[];
}

export interface Group {
  /** The values of the `groupBy` fields, in order. */
  key: readonly string[];
  count: number;
  /** One for each of `measures`; empty when no row has a value. */
  values: readonly string[];
}

export interface AggregateResult {
  /** Sorted by key. Without `groupBy` there is exactly one, even when nothing matches. */
  groups: readonly Group[];
  hiddenRows: boolean;
  reason?: string;
}

/**
 * The read-only port to an instance. A table that does not exist is empty; one that is refused has
 * `hiddenRows`.
 */
export interface Reader {
  /**
   * Answers several reads at once, in order, so that a remote reader can send them in one request.
   */
  read(reads: readonly Read[]): Promise<ReadResult[]>;
  aggregate(aggregation: Aggregation): Promise<AggregateResult>;
  /**
   * Equal tokens promise equal answers about configuration tables, so the engine may keep what it
   * has read. A wrapper that hides or changes configuration must not pass its base's token on
   * unchanged.
   */
  readonly configurationToken?: string | undefined;
  /** Reads are slow, so it pays to make them ahead of need. */
  readonly remote?: boolean | undefined;
  /** HTTP requests made so far. */
  readonly requests?: number | undefined;
  /**
   * What the sources lack as a whole, such as a file that could not be loaded. Each is a gap in
   * every prediction.
   */
  readonly gaps?: readonly Notice[] | undefined;
}

/**
 * An opened instance. Take a new reader for each prediction: a remote one remembers its answers and
 * has budgets.
 */
export interface Source {
  reader(): Reader;
  close(): Promise<void>;
}

export const visible = (rows: readonly Row[]): ReadResult => ({
  rows,
  hiddenRows: false,
  hiddenColumns: [],
});

/** The real class of a row that was read through `table`. */
export const classOf = (table: string, row: Row): string => row.sys_class_name || table;

export const idOf = (row: Row): string => row.sys_id ?? '';
