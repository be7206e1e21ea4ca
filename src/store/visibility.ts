import type { Action } from '../core/action.js';
import type { Visibility } from '../core/predictor.js';
import { aggregateRows } from '../core/query/aggregate.js';
import {
  both,
  is,
  pathsOf,
  termsOf,
  where,
  type Filter,
  type Path,
  type Term,
} from '../core/query/filter.js';
import {
  classOf,
  type AggregateResult,
  type Aggregation,
  type Read,
  type Reader,
  type ReadResult,
  type Row,
} from '../core/reader.js';
import { readOne, runOn } from '../core/reading.js';
import { isConfiguration, SCHEMA_TABLES } from '../platform/platform-tables.js';
import { portOnly, RelayReader } from './relay-reader.js';

/** Logs, and the tables that keep copies or traces of configuration. */
const TRACES = new Set([
  'sys_audit',
  'sys_audit_delete',
  'sysevent',
  'sys_metadata',
  'sys_metadata_delete',
  'sys_update_xml',
  'sys_update_version',
]);

const isData = (table: string): boolean => !isConfiguration(table) && !TRACES.has(table);

const showsAll = (): boolean => true;

/** A predictor must not be able to change the instance through a row. */
const copies = (rows: readonly Row[]): Row[] => rows.map((row) => ({ ...row }));

const SHOWS_TABLE: Readonly<Record<Visibility, (table: string) => boolean>> = {
  record: () => false,
  records: isData,
  schema: (table) => isData(table) || SCHEMA_TABLES.includes(table),
  instance: showsAll,
  everything: showsAll,
};

export const VISIBILITIES = Object.keys(SHOWS_TABLE) as Visibility[];

/** The other tables that a query looks into. Whether a row matches would give their values away. */
function tablesBehind(filter: Filter | undefined, order: readonly Path[] = []): string[] {
  const related = termsOf(filter).flatMap((term) =>
    term.related ? [term.related.table, ...tablesBehind(term.related.filter)] : [],
  );
  return [...related, ...[...pathsOf(filter), ...order].flatMap((path) => path.through ?? [])];
}

function asksOnlyFor(id: string, filter: Filter | undefined): boolean {
  const isThatId = ([term, more]: readonly Term[]) =>
    !more && term?.field === 'sys_id' && term.operator === '=' && term.value === id;
  return filter?.every((branch) => branch.some(isThatId)) ?? false;
}

class VisibleReader extends RelayReader {
  private readonly shows: (table: string) => boolean;
  private readonly ownId: string;

  constructor(
    base: Reader,
    private readonly visibility: Visibility,
    private readonly action: Action,
  ) {
    super(base);
    this.shows = SHOWS_TABLE[visibility];
    this.ownId = action.sys_id ?? '';
  }

  get configurationToken(): string | undefined {
    const token = this.base.configurationToken;
    // An action on a configuration row makes that one row visible.
    const ownRow = isConfiguration(this.action.table) ? this.ownId : '';
    return token && `${token} ${this.visibility} ${ownRow}`;
  }

  override async read(reads: readonly Read[]): Promise<ReadResult[]> {
    if (this.shows === showsAll) {
      return (await super.read(reads)).map((result) => ({ ...result, rows: copies(result.rows) }));
    }
    const allowed = reads.map((read) => this.permitted(read));
    const answers = await super.read(allowed.filter((read) => read !== undefined));
    let taken = 0;
    return reads.map((read, index) => this.shown(read, allowed[index] && answers[taken++]));
  }

  override async aggregate(aggregation: Aggregation): Promise<AggregateResult> {
    const { table, filter } = aggregation;
    if ([table, ...tablesBehind(filter)].every(this.shows)) return super.aggregate(aggregation);
    const { rows, hiddenRows, reason } = await runOn(this, readOne({ table, filter }));
    return { groups: aggregateRows(rows, aggregation), hiddenRows, reason };
  }

  private permitted(read: Read): Read | undefined {
    if (!tablesBehind(read.filter, read.order).every(this.shows)) return undefined;
    if (this.shows(read.table)) return read;
    const mayHoldOwn = this.ownId && (isData(read.table) || read.table === this.action.table);
    return mayHoldOwn
      ? { ...read, filter: both(read.filter, where(is('sys_id', this.ownId))) }
      : undefined;
  }

  private shown({ table, filter }: Read, result: ReadResult | undefined): ReadResult {
    const { shows, ownId } = this;
    const withheld = {
      hiddenRows: true,
      reason: `a predictor that sees "${this.visibility}" may not read it`,
    };
    if (!result) return { rows: [], hiddenColumns: [], ...withheld };
    const rows = copies(
      result.rows.filter((row) => row.sys_id === ownId || shows(classOf(table, row))),
    );
    const whole =
      rows.length === result.rows.length && (shows(table) || asksOnlyFor(ownId, filter));
    return { ...result, rows, ...(!whole && withheld) };
  }
}

/**
 * The reader that a predictor is handed. What it may not see comes back as hidden rows, never as an
 * empty table. For `everything`, pass a base that hides nothing.
 */
export function withVisibility(base: Reader, visibility: Visibility, action: Action): Reader {
  return portOnly(new VisibleReader(base, visibility, action));
}
