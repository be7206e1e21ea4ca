// Reads the rows that a learner sees at one moment.
import type { Action } from '../core/action.js';
import { unique } from '../core/collections.js';
import { isSysId } from '../core/ids.js';
import { isIn, where } from '../core/query/filter.js';
import { classOf, idOf, type Reader } from '../core/reader.js';
import type { Transition } from '../core/transition.js';
import { isConfiguration } from '../platform/platform-tables.js';
import { LaterRecords, Records, type StoredRow } from './induction/known-records.js';

/** A larger table is read in part: these rows, and those that the action's record leads to. */
const WHOLE_TABLE = 2000;
const HOPS_INTO_LARGE_TABLES = 2;
/** With more rows changed than this, the state is read whole again. */
const MOST_CHANGED = 200;

async function readRows(
  reader: Reader,
  tables: readonly string[],
  filterOf?: (table: string) => ReturnType<typeof where>,
): Promise<StoredRow[][]> {
  const results = await reader.read(
    tables.map((table) => ({ table, filter: filterOf?.(table), limit: WHOLE_TABLE })),
  );
  return results.map(({ rows }, index) =>
    rows.map((row) => ({ table: classOf(tables[index]!, row), row })),
  );
}

/** `largest` is the most rows that one table gave. */
export async function readRecords(
  reader: Reader,
  known: readonly string[],
  action: Action,
): Promise<{ records: Records; largest: number }> {
  const tables = unique([action.table, ...known]);
  const samples = await readRows(reader, tables);
  const large = tables.filter((_, index) => samples[index]!.length === WHOLE_TABLE);
  const rows = samples.flat();
  const linksOf = (table: string) =>
    unique(
      samples[tables.indexOf(table)]!.flatMap(({ row }) =>
        Object.keys(row).filter((field) => isSysId(row[field]!)),
      ),
    );
  let ids = [action.sys_id ?? '', ...Object.values(action.values ?? {})].filter(isSysId);
  for (let hop = 0; hop < HOPS_INTO_LARGE_TABLES && large.length > 0; hop++) {
    rows.push(
      ...(
        await readRows(reader, large, (table) =>
          where(linksOf(table).map((field) => isIn(field, ids))),
        )
      ).flat(),
    );
    ids = unique([
      ...ids,
      ...rows
        .filter(({ row }) => ids.includes(idOf(row)))
        .flatMap(({ row }) => Object.values(row).filter(isSysId)),
    ]);
  }
  return { records: new Records(rows), largest: Math.max(...samples.map(({ length }) => length)) };
}

/**
 * Reads the states before the transitions of a history, in turn. A write changes few rows, and to
 * read them all for each would grow with the square of the history.
 */
export class StateReader {
  private whole: Records | undefined;
  /** The records that were written since, by sys_id. One that is gone has no row. */
  private readonly written = new Map<string, StoredRow | undefined>();

  constructor(private readonly known: readonly string[]) {}

  async recordsBefore(transition: Transition): Promise<Records> {
    const { whole, written, known } = this;
    const { action, writtenSince } = transition;
    for (const id of writtenSince ?? []) written.set(id, undefined);
    if (whole && writtenSince && written.size <= MOST_CHANGED) {
      const filter = where(isIn('sys_id', writtenSince));
      for (const stored of (await readRows(transition.before(), known, () => filter)).flat()) {
        written.set(idOf(stored.row), written.get(idOf(stored.row)) ?? stored);
      }
      return new LaterRecords(whole, new Map(written), [action.table, ...known]);
    }
    const { records, largest } = await readRecords(transition.before(), known, action);
    // What is read of a large table, or shown of configuration, depends on the action.
    const isAll = largest + MOST_CHANGED < WHOLE_TABLE && !known.some(isConfiguration);
    this.whole = isAll ? records : undefined;
    written.clear();
    return records;
  }
}
