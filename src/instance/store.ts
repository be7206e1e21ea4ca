import { randomUUID } from 'node:crypto';
import { groupBy, obtain, unique } from '../core/collections.js';
import type { Notice } from '../core/prediction.js';
import { aggregateRows } from '../core/query/aggregate.js';
import { is, where, type Filter } from '../core/query/filter.js';
import { rowMatches, sortRows, type RowLookup } from '../core/query/match.js';
import { idOf, visible, type AggregateResult, type Aggregation, type Read, type ReadResult, type Row } from '../core/reader.js';
import { builtInTable } from './built-in/tables.js';
import { naturalKey, storedRows, type Layer, type Tables, type WritableReader } from './layer.js';
import { isConfiguration, naturalKeyOf } from './platform-tables.js';
import { RowSet } from './row-set.js';

/** An instance held in memory, and the reader over it. */
export class RowStore implements WritableReader {
  readonly gaps: Notice[] = [];
  private readonly sets = new Map<string, RowSet>();
  private children: Map<string, string[]> | undefined;
  private parents = new Map<string, string>();
  private token: string | undefined;

  constructor(...layers: readonly Layer[]) {
    for (const layer of layers) this.load(layer);
  }

  get configurationToken(): string {
    return (this.token ??= randomUUID());
  }

  /** Lays a source over what is there. */
  load(layer: Layer): void {
    for (const [table, row] of storedRows(layer.deleted)) this.removeTwins(table, row);
    for (const [table, row] of storedRows(layer.tables)) {
      // Other tables name their parent by its sys_id, so a table that is defined again keeps it.
      const [defined] = table === 'sys_db_object' ? this.matching(table, where(is('name', row.name ?? ''))) : [];
      this.removeTwins(table, row);
      this.put(table, defined ? { ...row, sys_id: idOf(defined) } : row);
    }
    this.gaps.push(...(layer.gaps ?? []));
  }

  put(table: string, row: Row): void {
    this.changing(table);
    obtain(this.sets, table, () => new RowSet()).put(row);
  }

  remove(table: string, id: string): void {
    this.changing(table);
    this.sets.get(table)?.remove(id);
  }

  /** The row with that id in the table or in one that extends it. */
  readonly get: RowLookup = (table, id) => {
    for (const member of this.family(table)) {
      const row = this.sets.get(member)?.get(id);
      if (row) return this.withClass(member, row);
    }
    return undefined;
  };

  select({ table, filter, order, limit }: Read): Row[] {
    return sortRows(this.matching(table, filter), order, this.get).slice(0, limit);
  }

  async read(reads: readonly Read[]): Promise<ReadResult[]> {
    return reads.map((read) => visible(this.select(read)));
  }

  async aggregate(aggregation: Aggregation): Promise<AggregateResult> {
    return { groups: aggregateRows(this.matching(aggregation.table, aggregation.filter), aggregation), hiddenRows: false };
  }

  /** Every row, under its real class, as a snapshot holds them. */
  toTables(): Tables {
    return Object.fromEntries([...this.sets].filter(([, set]) => set.size > 0).map(([table, set]) => [table, [...set.values()]]));
  }

  private matching(table: string, filter?: Filter): Row[] {
    return this.family(table).flatMap((member) =>
      (this.sets.get(member)?.candidates(filter) ?? [])
        .map((row) => this.withClass(member, row))
        .filter((row) => rowMatches(row, filter, this.get)));
  }

  private withClass(table: string, row: Row): Row {
    if (row.sys_class_name === table || isConfiguration(table)) return row;
    const extended = this.parentOf(table) !== undefined || this.hierarchy().has(table);
    return extended ? { ...row, sys_class_name: table } : row;
  }

  private family(table: string): string[] {
    if (isConfiguration(table)) return [table];
    const members = new Set([table]);
    for (const member of members) for (const child of this.hierarchy().get(member) ?? []) members.add(child);
    return [...members];
  }

  private parentOf(table: string): string | undefined {
    this.hierarchy();
    return this.parents.get(table);
  }

  private hierarchy(): Map<string, string[]> {
    if (this.children) return this.children;
    const objects = this.sets.get('sys_db_object');
    const declared = new Map([...(objects?.values() ?? [])].map(({ name = '', super_class: parent = '' }) => [name, objects?.get(parent)?.name ?? parent]));
    this.parents = new Map();
    const tables = new Set([...declared.keys(), ...this.sets.keys()]);
    for (const table of tables) {
      const parent = declared.get(table) ?? builtInTable(table)?.parent;
      if (!parent) continue;
      this.parents.set(table, parent);
      tables.add(parent);
    }
    return (this.children = groupBy(this.parents.keys(), (table) => this.parents.get(table)!));
  }

  private changing(table: string): void {
    if (isConfiguration(table)) this.token = undefined;
    if (table === 'sys_db_object' || !this.sets.has(table)) this.children = undefined;
  }

  private removeTwins(table: string, row: Row): void {
    const [first, second] = naturalKeyOf(table) ?? [];
    const near = unique([first, second]).flatMap((column) => (column ? [is(column, row[column] ?? '')] : []));
    const twins = first ? this.matching(table, where(...near)).filter((other) => naturalKey(table, other) === naturalKey(table, row)) : [];
    for (const twin of [row, ...twins]) this.remove(table, idOf(twin));
  }
}
