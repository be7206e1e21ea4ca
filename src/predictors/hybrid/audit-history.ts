import { getExisting, getOrCreate, groupBy, sum, unique } from '../../core/collections.js';
import { isIn, where, type Term } from '../../core/query/filter.js';
import { classOf, idOf, type Read, type Reader, type Row } from '../../core/reader.js';
import { readOne, runOn } from '../../core/reading.js';
import { formatTime } from '../../core/time.js';
import type { StoredRow } from '../../learning/induction/known-records.js';
import { columnsOf, isConfiguration } from '../../platform/platform-tables.js';
import { SCHEMAS } from '../../platform/schema-cache.js';
import type { Schema } from '../../platform/schema.js';
import { isReference, type Table } from '../../platform/table.js';
import { deletionFrom, rowInPayload, writesOf, type PastWrite } from './audit-log.js';
import { emptyShelves, type Recall, type Shelf } from './memory.js';
import { recentRows } from './recent-rows.js';

// sys_audit is usually an instance's largest table, and only a read by record is sure to use an
// index.
const IDS_PER_READ = 48;
const AUDIT_ROWS = 4000;
const AUDIT_READS = 24;
const AUDIT_FIELDS = [...columnsOf('sys_audit'), 'sys_created_on', 'sys_created_by'];

const ROWS_PER_READ = 300;
const RECENT_DELETES = 40;
/** A table such as `task` is referred to by hundreds of columns. */
const REFERRING_COLUMNS = 24;

/** Users, groups and the like are named by so many records that sharing one relates nothing. */
export const isHub = (table: string): boolean => table.startsWith('sys_');

/** Stock tables of which one record may be named by millions. */
export const isMuchNamed = (table: string): boolean =>
  /^(cmdb|cmn|core|sc_cat|service_offering|customer_account)/.test(table);

/** A record's history, which holds for as long as the record is unchanged. */
interface Log {
  row: Row;
  entries: number;
  writes: PastWrite[];
}

const LOGS: Shelf<Log> = { most: 5000 };
const PAYLOADS: Shelf<Row> = { most: 1000 };

function isSameRow(a: Row, b: Row): boolean {
  const fields = Object.keys(a);
  return fields.length === Object.keys(b).length && fields.every((field) => a[field] === b[field]);
}

/** The part of an instance and of its audit log that one prediction has read. */
export class AuditHistory {
  readonly schema: Schema;
  /** As they are now, or as they were when deleted. */
  readonly rows = new Map<string, StoredRow>();
  readonly writes: PastWrite[] = [];
  readonly deleted = new Set<string>();
  /** The rows that were read for being near a write, and not just for being recent. */
  readonly nearby = new Set<string>();
  private readonly audited = new Set<string>();
  private readonly expanded = new Set<string>();
  private readonly searchedForDeletes = new Set<string>();
  private readonly users = new Set<string>();
  private rowsLeft = AUDIT_ROWS;
  private readsLeft = AUDIT_READS;

  constructor(
    readonly reader: Reader,
    readonly recall: Recall = emptyShelves(),
  ) {
    this.schema = SCHEMAS.of(reader);
  }

  table(name: string): Promise<Table> {
    return runOn(this.reader, this.schema.table(name));
  }

  /** Returns the ids of the rows found. */
  async load(reads: readonly Read[]): Promise<string[]> {
    const results = reads.length === 0 ? [] : await this.reader.read(reads);
    const ids = results.flatMap(({ rows }, index) => this.keep(reads[index]!.table, rows));
    for (const id of ids) this.nearby.add(id);
    return ids;
  }

  /** The records of a table that were saved last. */
  async loadRecent(read: Read & { limit: number }): Promise<string[]> {
    return this.keep(read.table, await recentRows(this.reader, read, 'sys_updated_on'));
  }

  private keep(table: string, rows: readonly Row[]): string[] {
    for (const row of rows) {
      getOrCreate(this.rows, idOf(row), () => ({ table: classOf(table, row), row }));
    }
    return rows.map(idOf);
  }

  async loadUsers(names: readonly string[]): Promise<void> {
    const unread = unique(names).filter((name) => !this.users.has(name));
    if (unread.length === 0) return;
    for (const name of unread) this.users.add(name);
    const filter = where(isIn('user_name', unread));
    await this.load([{ table: 'sys_user', filter, fields: ['user_name', 'name'] }]);
  }

  /**
   * The records of some tables that were deleted last. The log keeps what they held.
   * @param since Leaves out earlier deletes.
   */
  async loadDeleted(tables: readonly string[], since?: number): Promise<string[]> {
    const unsearched = unique(tables).filter(
      (table) => !this.searchedForDeletes.has(table) && !isHub(table),
    );
    if (unsearched.length === 0) return [];
    for (const table of unsearched) this.searchedForDeletes.add(table);
    const field = 'sys_created_on';
    const span: Term[] =
      since === undefined ? [] : [{ field, operator: '>=', value: formatTime(since) }];
    const read = {
      table: 'sys_audit_delete',
      filter: where(isIn('tablename', unsearched), ...span),
      order: [{ field, descending: true }],
      limit: RECENT_DELETES * unsearched.length,
    };
    const rows =
      since === undefined
        ? await recentRows(this.reader, read, field)
        : (await runOn(this.reader, readOne(read))).rows;
    return rows.flatMap((logged) =>
      deletionFrom(logged)
        .filter(({ id }) => !this.rows.has(id))
        .map((write) => {
          this.rows.set(write.id, {
            table: write.table,
            row: { ...this.deletedRow(logged.payload ?? ''), sys_id: write.id },
          });
          this.deleted.add(write.id);
          this.nearby.add(write.id);
          this.writes.push(write);
          return write.id;
        }),
    );
  }

  private deletedRow(payload: string): Row {
    return getOrCreate(this.recall(PAYLOADS), payload, () => rowInPayload(payload));
  }

  /**
   * Loads the records that these name, and those that name them, and returns their ids.
   * @param deletedSince Also those that named them and have been deleted since then.
   */
  async loadAround(records: readonly StoredRow[], deletedSince?: number): Promise<string[]> {
    const reads: Read[] = [];
    const parents: [table: string, id: string][] = [];
    const referring: string[] = [];
    for (const [name, members] of groupBy(
      records.filter(({ table }) => !isHub(table)),
      ({ table }) => table,
    )) {
      const table = await this.table(name);
      for (const { reference, name: field } of [...table.fields.values()].filter(isReference)) {
        for (const { row } of members) parents.push([reference, row[field] ?? '']);
      }
      for (const { row } of members) this.nearby.add(idOf(row));
      const ids = unique(members.map(({ row }) => idOf(row))).filter(
        (id) => !this.expanded.has(id),
      );
      for (const id of ids) this.expanded.add(id);
      const { referrers } = await runOn(this.reader, this.schema.referrersOf(table));
      const columns = referrers
        .filter((referrer) => !isConfiguration(referrer.table))
        .slice(0, REFERRING_COLUMNS);
      for (const { table: child, field } of ids.length === 0 ? [] : columns) {
        reads.push({ table: child, filter: where(isIn(field, ids)), limit: ROWS_PER_READ });
        referring.push(child);
      }
    }
    for (const [, id] of parents) this.nearby.add(id);
    for (const [table, named] of groupBy(
      parents.filter(([name, id]) => id !== '' && !this.rows.has(id) && !isConfiguration(name)),
      ([name]) => name,
    )) {
      reads.push({
        table,
        filter: where(isIn('sys_id', unique(named.map(([, id]) => id)))),
        limit: ROWS_PER_READ,
      });
    }
    const found = await this.load(reads);
    if (deletedSince !== undefined) await this.loadDeleted(referring, deletedSince);
    return found;
  }

  /** The loaded records that a row names. */
  parentsOf(row: Row): StoredRow[] {
    const parents: StoredRow[] = [];
    for (const value of Object.values(row)) {
      const parent = value.length === 32 && value !== row.sys_id && this.rows.get(value);
      if (parent) parents.push(parent);
    }
    return parents;
  }

  /**
   * Reads the history of records that were written at or after a time, a few dozen at once and
   * serially, while the budget lasts.
   */
  async readHistory(ids: Iterable<string>, since = 0): Promise<void> {
    const earliest = formatTime(since);
    const wanted = unique(ids).filter((id) => {
      const { table, row } = getExisting(this.rows, id);
      return (
        !this.audited.has(id) &&
        (since === 0 ||
          (!isHub(table) && (this.deleted.has(id) || (row.sys_updated_on || '9') >= earliest)))
      );
    });
    for (
      let index = 0;
      index < wanted.length && this.rowsLeft > 0 && this.readsLeft > 0;
      index += IDS_PER_READ
    ) {
      const batch = wanted.slice(index, index + IDS_PER_READ);
      const logs = await this.logsOf(batch);
      this.readsLeft--;
      this.rowsLeft -= logs ? sum(logs.map(({ entries }) => entries)) : this.rowsLeft;
      if (!logs || this.rowsLeft <= 0) return;
      for (const id of batch) this.audited.add(id);
      this.writes.push(...logs.flatMap(({ writes }) => writes));
    }
  }

  /** Undefined if some may be missing: part of a history would rewind to a state that never was. */
  private async logsOf(ids: readonly string[]): Promise<Log[] | undefined> {
    const kept = this.recall(LOGS);
    const logs = new Map<string, Log>();
    for (const id of ids) {
      const log = kept.get(id);
      if (log && isSameRow(log.row, getExisting(this.rows, id).row)) logs.set(id, log);
    }
    const unread = ids.filter((id) => !logs.has(id));
    if (unread.length > 0) {
      const filter = where(isIn('documentkey', unread));
      const read = { table: 'sys_audit', filter, fields: AUDIT_FIELDS, limit: this.rowsLeft };
      const { rows, hiddenRows } = await runOn(this.reader, readOne(read));
      if (hiddenRows || rows.length >= read.limit) return undefined;
      const byRecord = groupBy(rows, (row) => row.documentkey);
      for (const id of unread) {
        const { table, row } = getExisting(this.rows, id);
        const entries = byRecord.get(id) ?? [];
        const writes = writesOf(await this.table(table), row, entries);
        logs.set(id, { row, entries: entries.length, writes });
        kept.set(id, getExisting(logs, id));
      }
    }
    return ids.map((id) => getExisting(logs, id));
  }
}
