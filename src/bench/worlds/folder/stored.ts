import { LRUCache } from 'lru-cache';
import { getOrCreate, unique } from '../../../core/collections.js';
import type { Difference } from '../../../core/prediction.js';
import { idOf, type Reader, type Row } from '../../../core/reader.js';
import type { Transition } from '../../../core/transition.js';
import { restrictedReader } from '../../../mock/access.js';
import { openPermissions } from '../../../platform/open-permissions.js';
import { isConfiguration, platformTable } from '../../../platform/platform-tables.js';
import { storedRows, type Layer, type Tables } from '../../../store/layer.js';
import { OverlayReader } from '../../../store/overlay-reader.js';
import { RowStore } from '../../../store/row-store.js';
import type { Access, Case, PatternMarks, Shift, ShiftEdit, Step, World } from '../../benchmark.js';
import { EVENT_REGISTRY } from '../../catalog/stock.js';

export type TrueStep = Step &
  Required<Pick<Step, 'level' | 'path'>> & {
    /**
     * Where the order of its rules is drawn on each run: the most that an answer scores on average.
     */
    best_score?: number;
  };

export interface StoredCase extends Case {
  shift: Shift;
  access: Access;
  steps: readonly TrueStep[];
}

export interface Limits {
  hiddenRows: Record<string, string[]>;
  protectedScripts: string[];
}

/** One use of a pattern in a world. */
export interface StoredPattern {
  name: string;
  family: string;
  /** Whether it is kept out of training. Absent when the catalog was not split. */
  held_out?: boolean;
  /** The sys_ids of its configuration rows, under any shift. */
  rows: readonly string[];
}

export interface StoredTransition extends Omit<Transition, 'before' | 'tables'> {
  /** Laid over the state before the next transition, it gives the state before this one. */
  undo: Layer;
  /** A held-out pattern took part, so it is in the audit log and not in training. */
  held_out?: boolean;
}

/**
 * A world's files. They hold the truth itself and not the secret behind it, so a later engine
 * cannot change them.
 */
export interface StoredWorld {
  /** The state after the history, with its audit log. */
  instance: { tables: Tables };
  unseen: { tables: Tables };
  cases: {
    shifts: Record<Shift, { edits?: Layer; limits: Limits }>;
    cases: readonly StoredCase[];
    patterns?: readonly StoredPattern[];
  };
  history(): Promise<readonly StoredTransition[]>;
}

/** A change without what a prediction says about it. */
export const differenceOf = ({
  op,
  table,
  sys_id: id,
  field,
  old,
  new: value,
  generated,
}: Difference): Difference => ({ op, table, sys_id: id, field, old, new: value, generated });

/** New ids and numbers are left out, since they differ without meaning anything. */
export const gistOfChange = ({
  op,
  table,
  sys_id: id,
  field,
  old,
  new: value,
  generated,
}: Difference): string => [op, table, op === 'insert' || id, field, old, generated || value].join();

function marksOf({ path }: TrueStep, byRow: ReadonlyMap<string, StoredPattern>): PatternMarks {
  const acting = path.configuration.flatMap((row) => byRow.get(row.sys_id) ?? []);
  if (acting.length === 0) return {};
  const isSplit = acting.some((pattern) => pattern.held_out !== undefined);
  return {
    patterns: unique(acting.map(({ name }) => name)),
    families: unique(acting.map(({ family }) => family)),
    ...(isSplit && { heldOut: acting.some((pattern) => pattern.held_out) }),
  };
}

export function marked(
  cases: readonly StoredCase[],
  patterns: readonly StoredPattern[],
): StoredCase[] {
  const byRow = new Map(patterns.flatMap((pattern) => pattern.rows.map((id) => [id, pattern])));
  return cases.map((of) => ({
    ...of,
    steps: of.steps.map((step) => ({ ...marksOf(step, byRow), ...step })),
  }));
}

function editsIn(layer: Layer | undefined, base: RowStore): ShiftEdit[] {
  const editOf = (table: string, row: Row): ShiftEdit => ({
    table,
    sys_id: idOf(row),
    before: base.get(table, idOf(row)),
  });
  // The record of a deletion says nothing that the deleted row does not.
  const saved = [...storedRows(layer?.tables)].filter(([table]) => table !== 'sys_metadata_delete');
  return [
    ...saved.map(([table, row]) => ({ ...editOf(table, row), after: row })),
    ...[...storedRows(layer?.deleted)].map(([table, row]) => editOf(table, row)),
  ];
}

const rowsWhere = (tables: Tables, holds: (row: Row) => boolean): Tables =>
  Object.fromEntries(
    Object.entries(tables)
      .map(([table, rows]) => [table, rows.filter(holds)] as const)
      .filter(([, rows]) => rows.length > 0),
  );

/** Configuration is left out, since a predictor that may not read it must not learn its ids. */
const recordsIn = (layers: readonly Layer[]): string[] =>
  unique(
    layers
      .flatMap(({ tables, deleted }) => [...storedRows(tables), ...storedRows(deleted)])
      .flatMap(([table, row]) => (isConfiguration(table) ? [] : idOf(row))),
  );

const STRETCH = 100;

/** Transitions share the state at the end of their stretch, so that each undoes only a few writes. */
function statesBefore(last: Reader, undoing: readonly Layer[]): (index: number) => Reader {
  const undone = (state: Reader, from: number, to?: number) =>
    new OverlayReader(state, ...undoing.slice(from, to).toReversed());
  const shared = new LRUCache<number, Reader>({ max: 4 });
  return (index) => {
    const end = (Math.floor(index / STRETCH) + 1) * STRETCH;
    return undone(
      getOrCreate(shared, end, () => undone(last, end)),
      index,
      end,
    );
  };
}

export function openWorld({
  instance,
  unseen,
  cases: { shifts, cases, patterns = [] },
  history,
}: StoredWorld): World {
  // A world stored before worlds stated their permissions had the same ones.
  const permissions = { tables: openPermissions() };
  const base = new RowStore(permissions, instance);
  // One reader for each shift keeps its configuration token steady, and so the engine's cache warm.
  const readers = new Map<Shift, Reader>();
  const readerFor = (shift: Shift) =>
    getOrCreate(readers, shift, () => {
      const { edits } = shifts[shift];
      if (shift === 'unseen') return new RowStore(permissions, unseen);
      return edits ? new OverlayReader(base, edits) : base;
    });
  return {
    cases: marked(cases, patterns),
    edits: ({ shift = 'none' }) => editsIn(shifts[shift].edits, base),
    reader: ({ shift = 'none', access }, visibility) =>
      restrictedReader(
        readerFor(shift),
        access === 'restricted' && visibility === 'instance' ? shifts[shift].limits : {},
      ),
    async training() {
      const transitions = await history();
      const tables = Object.keys(instance.tables).filter(
        (table) => !platformTable(table) && table !== EVENT_REGISTRY,
      );
      // Training never shows a held-out pattern's configuration, not even where undoing a shift
      // restores it.
      const heldOutIds = new Set(
        patterns.flatMap((pattern) => (pattern.held_out ? pattern.rows : [])),
      );
      const isHeldOut = (row: Row) => heldOutIds.has(idOf(row));
      const shown = new OverlayReader(base, {
        tables: {},
        deleted: rowsWhere(instance.tables, isHeldOut),
      });
      const undoing = transitions.map(({ undo }) => ({
        ...undo,
        tables: rowsWhere(undo.tables, (row) => !isHeldOut(row)),
      }));
      const stateBefore = statesBefore(shown, undoing);
      let previous: number | undefined;
      return transitions.flatMap(({ undo: _undo, held_out: heldOut, ...transition }, index) => {
        if (heldOut) return [];
        const writtenSince =
          previous === undefined ? undefined : recordsIn(undoing.slice(previous, index));
        previous = index;
        return { ...transition, tables, writtenSince, before: () => stateBefore(index) };
      });
    },
  };
}
