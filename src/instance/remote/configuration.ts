import { groupBy, obtain } from '../../core/collections.js';
import { isIn, where } from '../../core/query/filter.js';
import { rowMatches, sortRows } from '../../core/query/match.js';
import { idOf, type Read, type Row } from '../../core/reader.js';
import { withDefaults } from '../platform-tables.js';
import { MAX_ROWS_A_TABLE, unchangedRows, type CachedSlice, type ConfigurationCache } from './cache.js';
import type { ColumnJudge } from './columns.js';
import type { Selection, Selector } from './selector.js';
import { sliceFamily, sliceFilter, sliceName, slicesOf, STAMPS, storedColumns, type Slice } from './slices.js';

/** The query that a slice was part of. */
interface Fetch {
  selection: Promise<Selection>;
  shared: boolean;
}

/** One reader's view of the configuration: each slice is fetched, or revalidated, at most once. */
export class ConfigurationView {
  private readonly fetches = new Map<string, Fetch>();
  private readonly answers = new Map<string, Promise<Selection>>();
  private revalidated = false;

  constructor(
    private readonly selector: Selector,
    private readonly judge: ColumnJudge,
    private readonly cache: ConfigurationCache | undefined,
    private readonly whyBlank: (table: string) => Promise<string | undefined>,
  ) {}

  /** Starts on all that these reads need, and the first time on all that earlier predictions needed, so that it shares a round trip. */
  prepare(reads: readonly Read[]): void {
    if (reads.length === 0) return;
    const remembered = this.revalidated ? [] : (this.cache?.recent() ?? []);
    this.revalidated = true;
    const wanted = new Map<string, CachedSlice>(reads.flatMap(slicesOf).map((slice) => [sliceName(slice), { slice }]));
    for (const entry of remembered) wanted.set(sliceName(entry.slice), entry);
    const missing = [...wanted].filter(([name]) => !this.fetches.has(name)).map(([, entry]) => entry);
    for (const entries of groupBy(missing, ({ slice, rows }) => `${sliceFamily(slice)} ${rows !== undefined}`).values()) {
      const selection = this.fetch(entries);
      // A failure matters only to the reads that come to need these slices.
      selection.catch(() => undefined);
      for (const { slice } of entries) this.fetches.set(sliceName(slice), { selection, shared: entries.length > 1 });
    }
  }

  /** The read must have been prepared. */
  async select(read: Read): Promise<Selection> {
    const parts = await Promise.all(slicesOf(read).map((slice) => obtain(this.answers, sliceName(slice), () => this.answer(slice))));
    const rows = new Map(parts.flatMap((part) => part.rows).map((row) => [idOf(row), row]));
    return { rows: sortRows([...rows.values()], read.order), hidden: parts.find((part) => part.hidden)?.hidden };
  }

  private async answer(slice: Slice): Promise<Selection> {
    const { selection, shared } = this.fetches.get(sliceName(slice))!;
    const together = await selection;
    // What is hidden may belong to another slice of the same query.
    const { rows: received, hidden } = together.hidden && shared ? await this.fetch([{ slice }]) : together;
    const filter = sliceFilter([slice]);
    const rows = received.filter((row) => rowMatches(withDefaults(slice.table, row), filter));
    this.cache?.remember(slice, rows);
    return { rows, hidden };
  }

  private async fetch(entries: readonly CachedSlice[]): Promise<Selection> {
    const slices = entries.map(({ slice }) => slice);
    const read = { table: slices[0]!.table, filter: sliceFilter(slices) };
    const cached = entries.flatMap(({ rows = [] }) => rows);
    const [selection, blank] = await Promise.all([
      cached.length > 0 ? this.revalidate(read, cached) : this.selector.select({ ...read, fields: storedColumns(read.table) }),
      this.whyBlank(read.table),
    ]);
    this.judge.notice(selection.rows);
    return selection.rows.length > 0 ? selection : { ...selection, hidden: selection.hidden ?? blank };
  }

  /** Lists every matching row's stamps, which shows additions and deletions too, and fetches only the rows that differ. */
  private async revalidate(read: Read, cached: readonly Row[]): Promise<Selection> {
    const { table } = read;
    const stamps = await this.selector.select({ ...read, fields: STAMPS }, MAX_ROWS_A_TABLE + 1);
    const unchanged = unchangedRows(cached, stamps.rows);
    const changedIds = stamps.rows.map(idOf).filter((id) => !unchanged.has(id));
    const changed = await this.selector.select({ table, filter: where(isIn('sys_id', changedIds)), fields: storedColumns(table) });
    const lost = changed.rows.length < changedIds.length ? `rows of ${table} changed while they were being read` : undefined;
    return { rows: [...unchanged.values(), ...changed.rows], hidden: stamps.hidden ?? changed.hidden ?? lost };
  }
}
