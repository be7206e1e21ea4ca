import type { Action } from '../core/action.js';
import { compareText, firstOf, groupBy, unique } from '../core/collections.js';
import { holdsPlaceholder, maskVolatile } from '../core/placeholders.js';
import { BOOKKEEPING_FIELDS, type Difference } from '../core/prediction.js';
import type { Reader } from '../core/reader.js';
import type { Transition } from '../core/transition.js';
import type { Stamp } from '../store/apply-changes.js';
import type { Episode, Fact, Observation } from './induction/episode.js';
import type { Records } from './induction/known-records.js';
import {
  repeatOf,
  type RequestedWrite,
  type StartingState,
} from './induction/simulated-transaction.js';
import { readRecords, StateReader } from './read-records.js';

export const tablesOf = (transitions: readonly Transition[]): string[] =>
  unique(
    transitions.flatMap(({ action, changes, tables = [] }) => [
      action.table,
      ...changes.map(({ table }) => table),
      ...tables,
    ]),
  );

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

const settingFrom = (
  records: Records,
  action: Action,
  newId: string,
  { now, user }: Stamp,
): StartingState => ({
  records,
  requests: [requestOf(action, newId)],
  now,
  user,
});

export const settingOf = async (
  reader: Reader,
  tables: readonly string[],
  action: Action,
  newId: string,
  stamp: Stamp,
): Promise<StartingState> =>
  settingFrom((await readRecords(reader, tables, action)).records, action, newId, stamp);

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

function episodeOf(transition: Transition, records: Records): Episode {
  const { action, changes, outcome, now } = transition;
  const newId = (outcome === 'committed' && insertedId(transition)) || 'refused';
  const setting = settingFrom(records, action, newId, transition);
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
  const states = new StateReader(tables);
  const episodes: Episode[] = [];
  for (const transition of transitions) {
    episodes.push(episodeOf(transition, await states.recordsBefore(transition)));
  }
  return episodes;
}
