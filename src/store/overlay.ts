import { firstOf, getExisting, getOrCreate, unique } from '../core/collections.js';
import { aggregateRows, mergeGroups } from '../core/query/aggregate.js';
import {
  both,
  firstField,
  isIn,
  isNotIn,
  mapTerms,
  pathsOf,
  where,
  type Filter,
  type Path,
  type Term,
} from '../core/query/filter.js';
import { rowMatches, sortRows } from '../core/query/match.js';
import {
  classOf,
  idOf,
  visible,
  type AggregateResult,
  type Aggregation,
  type Read,
  type ReadResult,
  type Row,
} from '../core/reader.js';
import {
  aggregate,
  readOne,
  together,
  type Answer,
  type Reading,
  type Request,
} from '../core/reading.js';
import { isConfiguration } from '../platform/platform-tables.js';
import { loadReferences } from '../platform/references.js';
import type { Schema } from '../platform/schema.js';
import { naturalKey } from './layer.js';
import { RowSet } from './row-set.js';

interface Written {
  rows: RowSet;
  /** Ids and natural keys of the base's rows that are replaced or removed. */
  ids: Set<string>;
  keys: Set<string>;
}

const pinnedId = (filter?: Filter): string | undefined =>
  filter?.length === 1
    ? firstOf(filter).find(
        ([term, more]) => !more && term?.field === 'sys_id' && term.operator === '=',
      )?.[0]?.value
    : undefined;

/**
 * Local writes over an instance that is never changed. Its readings ask the base, and answer as if
 * the writes were made.
 */
export class Overlay {
  private readonly written = new Map<string, Written>();

  constructor(public schema: Schema) {}

  put(table: string, row: Row): void {
    this.hide(table, row).rows.put(row);
  }

  /** `row` needs only its sys_id or its natural key. */
  remove(table: string, row: Row): void {
    this.hide(table, row).rows.remove(idOf(row));
  }

  get(table: string, id: string): Row | undefined {
    return this.written.get(table)?.rows.get(id);
  }

  touches(table: string): boolean {
    return this.written.has(table);
  }

  /** Turns a reading of this view into a reading of the base. */
  *through<T>(reading: Reading<T>): Reading<T> {
    let step = reading.next();
    while (!step.done) {
      const request = step.value;
      step = reading.next(this.written.size === 0 ? yield request : yield* this.answer(request));
    }
    return step.value;
  }

  *read(read: Read): Reading<ReadResult> {
    if (this.written.size === 0) return yield* readOne(read);
    const family = yield* this.writtenFamily(read.table);
    const walks = [...pathsOf(read.filter), ...(read.order ?? [])].filter((path) => path.through);
    const detours = yield* this.detours(walks);
    if (family.length === 0 && detours.size === 0) return yield* readOne(read);

    const id = pinnedId(read.filter);
    const answeredLocally =
      id !== undefined && family.some((table) => getExisting(this.written, table).ids.has(id));
    const base = answeredLocally ? visible([]) : yield* readOne(this.widen(read, family, detours));
    const kept = base.rows.filter(
      (row) =>
        !this.hides(isConfiguration(read.table) ? read.table : classOf(read.table, row), row),
    );
    const local = this.localRows(read.table, family, read.filter);
    const untested = detours.size > 0 ? [...kept, ...local] : local;
    const lookup = yield* this.through(
      loadReferences(
        read.order?.some((sort) => sort.through) ? [...kept, ...local] : untested,
        walks,
      ),
    );
    const passed = untested.filter((row) => rowMatches(row, read.filter, lookup));
    return {
      ...base,
      rows: sortRows(detours.size > 0 ? passed : [...kept, ...passed], read.order, lookup).slice(
        0,
        read.limit,
      ),
    };
  }

  *aggregate(aggregation: Aggregation): Reading<AggregateResult> {
    const { table, filter, groupBy = [], measures = [] } = aggregation;
    const family = yield* this.writtenFamily(table);
    const detours = yield* this.detours(pathsOf(filter));
    if (family.length === 0 && detours.size === 0) return yield* aggregate(aggregation);

    const replaced = family.flatMap((member) => [...getExisting(this.written, member).ids]);
    const unmergeable =
      detours.size > 0 ||
      measures.some(({ measure }) => measure === 'avg') ||
      isConfiguration(table);
    // Past this many, naming the rows to leave out costs more than reading the ones that match.
    if (unmergeable || replaced.length > 50) {
      const { rows, hiddenRows, reason } = yield* this.read({
        table,
        filter,
        fields: [...groupBy, ...measures.map(({ field }) => field)],
      });
      return { groups: aggregateRows(rows, aggregation), hiddenRows, reason };
    }
    const base = yield* aggregate({
      ...aggregation,
      filter: both(filter, where(isNotIn('sys_id', replaced))),
    });
    const local = this.localRows(table, family, filter);
    const lookup = yield* this.through(loadReferences(local, pathsOf(filter)));
    const own = aggregateRows(
      local.filter((row) => rowMatches(row, filter, lookup)),
      aggregation,
    );
    return { ...base, groups: mergeGroups([...base.groups, ...own], aggregation) };
  }

  private answer(request: Request): Reading<Answer> {
    return 'reads' in request
      ? together(request.reads.map((read) => this.read(read)))
      : this.aggregate(request.aggregation);
  }

  private hide(table: string, row: Row): Written {
    const written = getOrCreate(this.written, table, () => ({
      rows: new RowSet(),
      ids: new Set<string>(),
      keys: new Set<string>(),
    }));
    written.ids.add(idOf(row));
    const key = naturalKey(table, row);
    if (key === undefined) return written;
    if (written.keys.has(key)) {
      for (const twin of written.rows.values()) {
        if (naturalKey(table, twin) === key) written.rows.remove(idOf(twin));
      }
    }
    written.keys.add(key);
    return written;
  }

  private hides(table: string, row: Row): boolean {
    const written = this.written.get(table);
    return (
      written !== undefined &&
      (written.ids.has(idOf(row)) ||
        (written.keys.size > 0 && written.keys.has(naturalKey(table, row)!)))
    );
  }

  private localRows(table: string, family: readonly string[], filter?: Filter): Row[] {
    return family.flatMap((member) =>
      getExisting(this.written, member)
        .rows.candidates(filter)
        .map((row) =>
          member === table || row.sys_class_name ? row : { ...row, sys_class_name: member },
        ),
    );
  }

  /** The written classes whose rows are also rows of `table`. */
  private *writtenFamily(table: string): Reading<string[]> {
    const own = this.written.has(table) ? [table] : [];
    if (isConfiguration(table)) return own;
    const others = [...this.written.keys()].filter(
      (name) => name !== table && !isConfiguration(name),
    );
    const unknown = others.filter((name) => !this.schema.knownLineage(name));
    if (unknown.length > 0) {
      yield* this.through(together(unknown.map((name) => this.schema.lineage(name))));
    }
    return [...own, ...others.filter((name) => this.schema.knownLineage(name)!.includes(table))];
  }

  /**
   * For each dot-walk that may pass through a written row: terms that find the base's rows for
   * which it does.
   */
  private *detours(paths: readonly Path[]): Reading<Map<Path, Term[]>> {
    const detours = new Map<Path, Term[]>();
    for (const path of paths) {
      for (const [hop, table] of (path.through ?? []).entries()) {
        const ids = (yield* this.writtenFamily(table)).flatMap((member) => [
          ...getExisting(this.written, member).ids,
        ]);
        if (ids.length === 0) continue;
        const prefix = isIn(
          path.field
            .split('.')
            .slice(0, hop + 1)
            .join('.'),
          ids,
        );
        getOrCreate(detours, path, () => []).push(
          hop === 0 ? prefix : { ...prefix, through: path.through!.slice(0, hop) },
        );
      }
    }
    return detours;
  }

  /** A read of the base that is sure to hold every base row of the answer. */
  private widen(read: Read, family: readonly string[], detours: ReadonlyMap<Path, Term[]>): Read {
    const tested = [...pathsOf(read.filter), ...(read.order ?? [])].map(firstField);
    const inherited = family.some((member) => member !== read.table) ? ['sys_class_name'] : [];
    const fields = read.fields && unique([...read.fields, ...tested, ...inherited]);
    if (detours.size > 0) {
      const alternatives = (term: Term) => [
        term,
        ...(detours.get(term) ?? []),
        ...((term.other && detours.get(term.other)) ?? []),
      ];
      return {
        ...read,
        fields,
        filter: read.filter && mapTerms(read.filter, alternatives),
        limit: undefined,
      };
    }
    const replaced = family.reduce(
      (total, member) => total + getExisting(this.written, member).ids.size,
      0,
    );
    // A power of two changes seldom as writes add up, so that a remembered answer can serve again.
    return {
      ...read,
      fields,
      limit: read.limit && 2 ** Math.ceil(Math.log2(read.limit + replaced)),
    };
  }
}
