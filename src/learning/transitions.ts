import type { Action } from '../core/action.js';
import { compareText, firstOf, groupBy, unique } from '../core/collections.js';
import { isSysId } from '../core/ids.js';
import { holdsPlaceholder, maskVolatile } from '../core/placeholders.js';
import { BOOKKEEPING_FIELDS, type Difference } from '../core/prediction.js';
import { isIn, where } from '../core/query/filter.js';
import { classOf, idOf, isSameRow, type Reader } from '../core/reader.js';
import type { Transition } from '../core/transition.js';
import type { Episode, Fact, Observation } from './induction/episode.js';
import { Records, type StoredRow } from './induction/known-records.js';
import {
  repeatOf,
  type RequestedWrite,
  type StartingState,
} from './induction/simulated-transaction.js';

/** A larger table is read in part: these rows, and those that the action's record leads to. */
const WHOLE_TABLE = 2000;
const HOPS_INTO_LARGE_TABLES = 2;

export const tablesOf = (transitions: readonly Transition[]): string[] =>
  unique(
    transitions.flatMap(({ action, changes, tables = [] }) => [
      action.table,
      ...changes.map(({ table }) => table),
      ...tables,
    ]),
  );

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

async function readRecords(
  reader: Reader,
  known: readonly string[],
  action: Action,
  earlier: Records | undefined,
): Promise<Records> {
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
  // A write changes few rows, and a copy of every row for each would grow with the square of a history.
  return new Records(
    rows.map((stored) => {
      const twin = earlier?.get(idOf(stored.row));
      return twin?.table === stored.table && isSameRow(twin.row, stored.row) ? twin : stored;
    }),
  );
}

function requestOf(
  { op, table, sys_id: given, values = {} }: Action,
  newId: string,
): RequestedWrite {
  return {
    op,
    table,
    id: given ?? newId,
    values: Object.fromEntries(
      Object.entries(values).filter(([field]) => !BOOKKEEPING_FIELDS.has(field)),
    ),
  };
}

export async function settingOf(
  reader: Reader,
  tables: readonly string[],
  action: Action,
  newId: string,
  stamp: { now: string; user: string },
  earlier?: Records,
): Promise<StartingState> {
  return {
    records: await readRecords(reader, tables, action, earlier),
    requests: [requestOf(action, newId)],
    now: stamp.now,
    user: stamp.user,
  };
}

function factOf({ new: value, generated }: Difference): Fact {
  if (!generated) return { value };
  const outline = maskVolatile(value, () => false);
  return { value, outline: holdsPlaceholder(outline) ? outline : '<number>' };
}

/**
 * A net difference, record by record. New records come in the order of their values, so that a
 * series is always counted alike.
 */
export function observationsOf(changes: readonly Difference[]): Observation[] {
  const content = (entries: readonly Difference[]) =>
    entries
      .filter(({ generated }) => !generated)
      .map((entry) => entry.new.padStart(12))
      .join();
  return [...groupBy(changes, (change) => change.sys_id).values()]
    .sort((a, b) => compareText(content(a), content(b)))
    .map((entries) => {
      const { op, table, sys_id: id } = entries[0];
      const fields = groupBy(op === 'delete' ? [] : entries, ({ field }) => field);
      return {
        op,
        table,
        id,
        facts: new Map(
          [...fields].flatMap(([field, repeats]) =>
            repeats.map((entry, index) => [repeatOf(field, index), factOf(entry)] as const),
          ),
        ),
      };
    });
}

/**
 * Of the records that a transition inserted into the action's table, the one that has most of the
 * action's values.
 */
function insertedId({
  action,
  changes,
}: Pick<Transition, 'action' | 'changes'>): string | undefined {
  const inserted = [
    ...groupBy(
      changes.filter(({ op, table }) => op === 'insert' && table === action.table),
      (change) => change.sys_id,
    ),
  ];
  const echoes = (entries: readonly Difference[]) =>
    entries.filter(({ field, new: value }) => action.values?.[field] === value).length;
  return inserted.sort(([, a], [, b]) => echoes(b) - echoes(a))[0]?.[0];
}

async function episodeOf(
  transition: Transition,
  tables: readonly string[],
  earlier: Records | undefined,
): Promise<Episode> {
  const { action, changes, outcome, now } = transition;
  const setting = await settingOf(
    transition.before(),
    tables,
    action,
    (outcome === 'committed' && insertedId(transition)) || 'refused',
    transition,
    earlier,
  );
  const { id } = firstOf(setting.requests);
  const refused = outcome === 'aborted' ? [id] : [];
  return {
    label: `${action.op} ${action.table} ${id} at ${now}`,
    setting,
    observations: observationsOf(changes),
    refused,
    weight: 1,
  };
}

export async function episodesOf(
  transitions: readonly Transition[],
  tables: readonly string[],
): Promise<Episode[]> {
  const episodes: Episode[] = [];
  for (const transition of transitions) {
    episodes.push(await episodeOf(transition, tables, episodes.at(-1)?.setting.records));
  }
  return episodes;
}
