// A flow's runs as rows of `sys_flow_context`, and what they wait for as rows of
// `sys_flow_listener`.
import { getOrCreate, isObject, uniqueBy } from '../../../core/collections.js';
import { stableId } from '../../../core/ids.js';
import { is, isIn, where } from '../../../core/query/filter.js';
import { idOf, type Row } from '../../../core/reader.js';
import type { Reading } from '../../../core/reading.js';
import type { Flow } from '../../../platform/flows/model.js';
import { parseJson } from '../../../platform/flows/pills.js';
import type { Transaction } from '../../transaction/transaction.js';
import { keep, readRuns, runsRead } from './bookkeeping.js';
import type { Awaited, RunState } from './run.js';
import type { RecordValue } from './values.js';

const CONTEXTS = 'sys_flow_context';
const LISTENERS = 'sys_flow_listener';
export const WAITING = 'WAITING';

/** Up to this many, one read gives every listener. */
const FEW_LISTENERS = 200;
const IS_WAITING = where(is('state', WAITING));

export const readListenersAhead = (): Reading<unknown> =>
  runsRead(LISTENERS, IS_WAITING, FEW_LISTENERS);

/**
 * What we keep in a context's `attributes`. The platform keeps its own in a form that is not known.
 */
export interface Notes {
  run?: RunState;
  /** The change that started it. */
  change?: string;
}

export function notesOf({ attributes = '' }: Row): Notes {
  const notes = parseJson(attributes);
  return isObject(notes) && isObject(notes.cascade) ? notes.cascade : {};
}

export const isRunning = ({ state = '' }: Row): boolean =>
  !['COMPLETE', 'ERROR', 'CANCELLED'].includes(state);

/** The runs that one transaction has met. */
export class Contexts {
  /** Those that are queued to go on, or are going on. */
  readonly busy = new Set<string>();
  private readonly rows = new Map<string, Row>();
  private readonly listeners = new Map<string, Row>();
  private readonly asked = new Set<string>();
  private areListenersWhole: boolean | undefined;

  constructor(private readonly tx: Transaction) {}

  /** The runs that a record has started. */
  startedBy(record: string): Row[] {
    if (!this.tx.ledger.isNew(record)) this.read(CONTEXTS, this.rows, 'source_record', record);
    return [...this.rows.values()].filter((row) => row.source_record === record);
  }

  withIds(ids: readonly string[]): Row[] {
    for (const id of ids) if (!this.rows.has(id)) this.read(CONTEXTS, this.rows, 'sys_id', id);
    return ids.map((id) => this.rows.get(id)).filter((row) => row !== undefined);
  }

  listeningTo(record: string): Row[] {
    if (!this.tx.ledger.isNew(record) && !this.readFewListeners()) {
      this.read(LISTENERS, this.listeners, 'listening_to', record);
    }
    return this.waitingListeners.filter((row) => row.listening_to === record);
  }

  /** Whether a run may be waiting for some record of these tables, or with none given, of any. */
  mayAwait(tables?: readonly string[]): boolean {
    const isMeant = ({ source_table: table = '' }: Row) =>
      !tables ||
      !table ||
      tables.includes(table) ||
      this.tx.table(table).lineage.includes(tables[0] ?? '');
    return !this.readFewListeners() || this.waitingListeners.some(isMeant);
  }

  open(flow: Flow, source: RecordValue | undefined, notes: Notes = {}): Row {
    const row = {
      sys_id: this.tx.clock.id(`${CONTEXTS} ${flow.id} ${source?.$id}`),
      name: flow.name,
      flow: flow.id,
      source_table: source?.$table ?? '',
      source_record: source?.$id ?? '',
    };
    return this.store(row, 'QUEUED', notes);
  }

  /** Replaces what a run waits for. */
  store(context: Row, state: string, notes: Notes, awaited: readonly Awaited[] = []): Row {
    const id = idOf(context);
    const row = { ...context, state, attributes: JSON.stringify({ cascade: notes }) };
    this.put(CONTEXTS, this.rows, row);
    const ended = this.waitingListeners
      .filter((listener) => listener.sys_flow_context === id)
      .map((listener) => ({ ...listener, state: 'COMPLETE' }));
    const begun = awaited.map(({ name, record }) => ({
      sys_id: stableId(id, name, record.$id),
      name,
      sys_flow_context: id,
      source_table: record.$table,
      listening_to: record.$id,
      state: WAITING,
    }));
    for (const listener of uniqueBy([...ended, ...begun], idOf)) {
      this.put(LISTENERS, this.listeners, listener);
    }
    return row;
  }

  private get waitingListeners(): Row[] {
    return [...this.listeners.values()].filter(({ state }) => state === WAITING);
  }

  private readFewListeners(): boolean {
    if (this.areListenersWhole !== undefined) return this.areListenersWhole;
    const rows = readRuns(this.tx, LISTENERS, IS_WAITING, FEW_LISTENERS);
    for (const row of rows) getOrCreate(this.listeners, idOf(row), () => row);
    return (this.areListenersWhole = rows.length < FEW_LISTENERS);
  }

  private read(table: string, known: Map<string, Row>, column: string, value: string): void {
    const key = `${table} ${column} ${value}`;
    if (this.asked.has(key)) return;
    this.asked.add(key);
    for (const row of readRuns(this.tx, table, where(isIn(column, [value])))) {
      getOrCreate(known, idOf(row), () => row);
    }
  }

  private put(table: string, known: Map<string, Row>, row: Row): void {
    keep(this.tx, table, row, known.get(idOf(row)));
    known.set(idOf(row), row);
  }
}

const all = new WeakMap<Transaction, Contexts>();

export const contextsOf = (tx: Transaction): Contexts =>
  getOrCreate(all, tx, () => new Contexts(tx));
