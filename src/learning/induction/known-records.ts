import { compareText, groupBy, getOrCreate, unique } from '../../core/collections.js';
import { idOf, type Row } from '../../core/reader.js';

export interface StoredRow {
  table: string;
  row: Row;
}

/**
 * The rows that a learner knows of at one moment. It has no schema: a reference is any value that
 * is another row's id.
 */
export class Records {
  private readonly byId = new Map<string, StoredRow>();
  private readonly byTable = new Map<string, Row[]>();
  private readonly indexes = new Map<string, Map<string, Row[]>>();
  private readonly latestValues = new Map<string, string>();

  /**
   * @param rows Oldest first, unless all say when they were created. Of two with the same id, the
   * first is kept.
   */
  constructor(rows: Iterable<StoredRow>) {
    for (const stored of rows) {
      if (this.byId.has(idOf(stored.row))) continue;
      this.byId.set(idOf(stored.row), stored);
      getOrCreate(this.byTable, stored.table, () => []).push(stored.row);
    }
  }

  get(id: string): StoredRow | undefined {
    return this.byId.get(id);
  }

  get tables(): string[] {
    return [...this.byTable.keys()];
  }

  rowsOf(table: string): readonly Row[] {
    return this.byTable.get(table) ?? [];
  }

  matching(table: string, field: string, value: string): readonly Row[] {
    const index = getOrCreate(this.indexes, `${table}.${field}`, () =>
      groupBy(this.byTable.get(table) ?? [], (row) => row[field] ?? ''),
    );
    return index.get(value) ?? [];
  }

  /** What the newest row that has the field holds in it. */
  latest(table: string, field: string): string {
    return getOrCreate(this.latestValues, `${table}.${field}`, () => {
      const filled = this.rowsOf(table).filter((row) => row[field]);
      if (filled.every((row) => row.sys_created_on)) {
        filled.sort((a, b) => compareText(a.sys_created_on!, b.sys_created_on!));
      }
      return filled.at(-1)?.[field] ?? '';
    });
  }
}

/** The rows of an earlier moment, with a few replaced, added or removed. All are in order of id. */
export class LaterRecords extends Records {
  /**
   * @param changed Those few by id. One that is removed has no row.
   * @param tableOrder The order in which to list the tables.
   */
  constructor(
    private readonly earlier: Records,
    private readonly changed: ReadonlyMap<string, StoredRow | undefined>,
    private readonly tableOrder: readonly string[],
  ) {
    super([...changed.values()].filter((stored) => stored !== undefined));
  }

  override get(id: string): StoredRow | undefined {
    return this.changed.has(id) ? super.get(id) : this.earlier.get(id);
  }

  override get tables(): string[] {
    return unique([...this.tableOrder, ...this.earlier.tables, ...super.tables]);
  }

  override rowsOf(table: string): readonly Row[] {
    return this.merged(this.earlier.rowsOf(table), super.rowsOf(table));
  }

  override matching(table: string, field: string, value: string): readonly Row[] {
    return this.merged(
      this.earlier.matching(table, field, value),
      super.matching(table, field, value),
    );
  }

  private merged(earlier: readonly Row[], own: readonly Row[]): Row[] {
    const kept = earlier.filter((row) => !this.changed.has(idOf(row)));
    return own.length > 0 ? [...kept, ...own].sort((a, b) => compareText(idOf(a), idOf(b))) : kept;
  }
}
