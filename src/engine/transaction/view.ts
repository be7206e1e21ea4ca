import { getOrCreate } from '../../core/collections.js';
import { is, where } from '../../core/query/filter.js';
import {
  classOf,
  idOf,
  type AggregateResult,
  type Aggregation,
  type Read,
  type ReadResult,
  type Row,
} from '../../core/reader.js';
import type { Reading } from '../../core/reading.js';
import type { Schema } from '../../platform/schema.js';
import { isJournal, type Table } from '../../platform/table.js';
import { Overlay } from '../../store/overlay.js';
import type { Link } from '../worker/link.js';

const columnLists = new WeakMap<Table, readonly string[]>();

/**
 * Asking for columns by name is what lets a reader tell a hidden one from one that does not exist.
 */
function columnsToRead(table: Table): readonly string[] | undefined {
  if (table.open) return undefined;
  return getOrCreate(columnLists, table, () =>
    [...table.fields.values()].filter((field) => !isJournal(field)).map(({ name }) => name),
  );
}

/** The instance as the transaction has left it so far. */
export class View {
  readonly overlay: Overlay;
  /** Rows of the instance that were read whole, by table and id. */
  private readonly seen = new Map<string, Row>();
  private readonly removed = new Set<string>();
  private readonly hiddenColumns = new Map<string, Map<string, string>>();

  constructor(
    private readonly link: Link,
    schema: Schema,
  ) {
    this.overlay = new Overlay(schema);
  }

  run<T>(reading: Reading<T>): T {
    return this.link.run(this.overlay.through(reading));
  }

  select(table: Table, read: Omit<Read, 'table' | 'fields'>): ReadResult {
    const result = this.link.run(this.readAhead(table, read));
    for (const column of result.hiddenColumns) {
      const reasons = getOrCreate(this.hiddenColumns, table.name, () => new Map<string, string>());
      // With hidden rows, the reason is theirs.
      if (!result.hiddenRows || !reasons.has(column)) {
        reasons.set(column, result.reason ?? 'the account may not read it');
      }
    }
    for (const row of result.rows) {
      if (classOf(table.name, row) === table.name) this.seen.set(`${table.name} ${idOf(row)}`, row);
    }
    return result;
  }

  byId(table: Table, id: string): ReadResult {
    const key = `${table.name} ${id}`;
    const known =
      this.overlay.get(table.name, id) ?? (this.removed.has(key) ? undefined : this.seen.get(key));
    return known
      ? { rows: [known], hiddenRows: false, hiddenColumns: [] }
      : this.select(table, { filter: where(is('sys_id', id)) });
  }

  /** The link keeps the answer, so the same `select` then needs no round trip of its own. */
  readAhead(table: Table, read: Omit<Read, 'table' | 'fields'>): Reading<ReadResult> {
    return this.overlay.read({ table: table.name, fields: columnsToRead(table), ...read });
  }

  aggregate(aggregation: Aggregation): AggregateResult {
    return this.link.run(this.overlay.aggregate(aggregation));
  }

  /** Why a row lacks a column, if that was withheld and is not merely empty. */
  whyHidden(table: Table, row: Row, column: string): string | undefined {
    if (this.hiddenColumns.size === 0 || column in row) return undefined;
    return table.lineage.map((name) => this.hiddenColumns.get(name)?.get(column)).find(Boolean);
  }

  put(table: string, row: Row): void {
    this.overlay.put(table, row);
  }

  remove(table: string, row: Row): void {
    this.overlay.remove(table, row);
    this.removed.add(`${table} ${idOf(row)}`);
  }
}
