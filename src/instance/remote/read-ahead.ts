import { groupBy } from '../../core/collections.js';
import { is, where } from '../../core/query/filter.js';
import { visible, type Read, type Row } from '../../core/reader.js';
import { readAll, together, type Reading } from '../../core/reading.js';
import { automationReads, PARTS, partsRead, tablesOpenedBy } from '../automation-tables.js';
import { configurationRead, Schema } from '../schema.js';
import type { Slice } from './slices.js';

/** What reading ahead needs from the configuration view. */
export interface Speculation {
  isUnderWay(read: Read): boolean;
  /** The rows, without marking them as used. */
  peek(reads: readonly Read[]): Promise<(readonly Row[])[]>;
}

/** A wrong guess costs the instance a table's rules and dictionary, so there are few. */
const MAX_GUESSES = 12;

/**
 * A cascade finds its tables one after another, at a round trip each. This guesses the next ones from the configuration seen
 * so far, and adds their reads to batches that are leaving anyway. It never causes a request of its own, or changes an answer.
 */
export class ReadAhead {
  private readonly schema = new Schema();
  private readonly followed = new Set<string>();
  private guesses = 0;
  private waiting: (() => void)[] = [];

  constructor(private readonly view: Speculation) {}

  /** Told of each slice that a prediction needs and that no earlier one did, with its rows once they are known. */
  needed({ table, key }: Slice, rows: Promise<readonly Row[]>): void {
    if (table === 'sys_dictionary' && key?.field === 'name') this.follow(key.value);
    if (table === 'sys_script_include') this.start(readAll([configurationRead('sys_script', where(is('collection', 'global')))]));
    if (table === 'sys_script_include' || table === 'sysevent_script_action') rows.then((found) => this.guess(tablesNamedBy(found)), () => undefined);
  }

  /** Lets the waiting reads join the batch that is about to leave; answers whether there were any. */
  board(): boolean {
    const waiting = this.waiting.splice(0);
    for (const release of waiting) release();
    return waiting.length > 0;
  }

  private follow(name: string): void {
    if (this.followed.has(name)) return;
    this.followed.add(name);
    this.start(together([this.schema.table(name), this.ancestors(name), this.automation(name)]));
  }

  private guess(names: readonly string[]): void {
    for (const name of names) if (name && !this.followed.has(name) && this.guesses++ < MAX_GUESSES) this.follow(name);
  }

  private *ancestors(name: string): Reading<void> {
    for (const member of yield* this.schema.lineage(name)) this.follow(member);
  }

  private *automation(name: string): Reading<void> {
    const reads = automationReads(name);
    const results = yield* readAll(reads);
    const rowsOf = (table: string) => results[reads.findIndex((read) => read.table === table)]!.rows;
    const matchers = rowsOf('dl_definition').map((row) => row.matcher_table ?? '');
    this.guess([...matchers, ...(rowsOf('contract_sla').length > 0 ? ['task_sla'] : []), ...tablesNamedBy(rowsOf('sys_script'))]);
    yield* readAll(Object.entries(PARTS).map(([table, [owner]]) => partsRead(table as keyof typeof PARTS, rowsOf(owner))));
  }

  /** A failure is left for the read that comes to need the same rows. */
  private start(reading: Reading<unknown>): void {
    const run = async () => {
      for (let step = reading.next(); !step.done && 'reads' in step.value; ) {
        const { reads } = step.value;
        if (!reads.every((read) => this.view.isUnderWay(read))) await new Promise<void>((release) => this.waiting.push(release));
        step = reading.next((await this.view.peek(reads)).map(visible));
      }
    };
    run().catch(() => undefined);
  }
}

/** The most often named first. */
function tablesNamedBy(rows: readonly Row[]): string[] {
  const mentions = groupBy(rows.flatMap(({ script = '' }) => tablesOpenedBy(script)), (name) => name);
  return [...mentions].toSorted(([, a], [, b]) => b.length - a.length).map(([name]) => name);
}
