import { getOrCreate, textBefore, unique } from '../../../core/collections.js';
import { isIn, where } from '../../../core/query/filter.js';
import { idOf, type Read, type Row } from '../../../core/reader.js';
import { automationReads, PARTS, partsRead } from '../../../platform/automation-tables.js';
import { builtInTable } from '../../../platform/built-in/tables.js';
import { configurationRead, definitionRead, levelReads } from '../../../platform/schema.js';
import { compile } from '../../../scripts/compile.js';
import { ALWAYS_DEFINED, JAVA_ROOTS } from '../../../scripts/known-names.js';
import { sliceFamily, slicesOfRead, type Slice } from './slices.js';

/** A wrong guess costs the instance a table's rules and dictionary. */
const MAX_GUESSES = 64;
const INCLUDES = 'sys_script_include';

/** Most writes read these. */
const USUAL_TABLES = ['sys_user', 'sys_user_has_role', 'sys_properties'];

/** The tables that are read for those that have a kind of configuration. */
const TABLES_BEHIND: Readonly<Record<string, readonly string[]>> = {
  contract_sla: ['task_sla', 'contract_sla'],
  sysevent_script_action: ['sysevent'],
};

/**
 * A cascade finds its tables one after another, and each has a dozen kinds of configuration. This
 * guesses the next tables from the configuration used so far, so that a query for one table can ask
 * for them all. It never causes a request of its own, or changes an answer.
 */
export class Guesses {
  private readonly byFamily = new Map<string, Slice[]>();
  private readonly tables = new Set<string>();
  private readonly parents = new Set<string>();
  /** Scripts are parsed only once a query is to be sent, which a warm cache spares. */
  private unparsed: { table: string; rows: readonly Row[]; isUsed: boolean }[] = [];
  /** Columns that a script or a condition dot-walks through. */
  private readonly walked = new Set<string>();
  private readonly references: Row[] = [];
  private guesses = 0;

  /** The slices that may be needed, of one family or of all. Each is given once. */
  take(family?: string): Slice[] {
    this.followUsed();
    const families = family === undefined ? [...this.byFamily.keys()] : [family];
    return families.flatMap((name) => this.byFamily.get(name)?.splice(0) ?? []);
  }

  asked({ table, key }: Slice): void {
    if (table === 'sys_dictionary' && key?.field === 'name') this.add(key.value);
  }

  used({ table, key }: Slice, rows: readonly Row[]): void {
    if (key && rows.length > 0) this.unparsed.push({ table, rows, isUsed: true });
  }

  received(table: string, rows: readonly Row[]): void {
    const areCalled = table === INCLUDES || table === 'sysevent_script_action';
    if (areCalled && rows.length > 0) this.unparsed.push({ table, rows, isUsed: false });
    for (const [part, [owner]] of Object.entries(PARTS)) {
      if (owner === table) this.expect(partsRead(part as keyof typeof PARTS, rows));
    }
    for (const row of table === 'sys_db_object' ? rows : []) {
      const { name = '', super_class: parent } = row;
      if (this.parents.has(idOf(row)) || this.parents.has(name)) this.add(name);
      if (!parent || !this.tables.has(name) || this.parents.has(parent)) continue;
      this.parents.add(parent);
      this.expect(definitionRead(parent, true));
    }
  }

  private followUsed(): void {
    const used = this.unparsed;
    if (used.length === 0) return;
    this.unparsed = [];
    for (const name of USUAL_TABLES) this.guess(name);
    for (const { table, rows, isUsed } of used) {
      if (isUsed && table === INCLUDES) this.expectCalledBy(rows);
      for (const name of TABLES_BEHIND[table] ?? []) this.guess(name);
      if (table === 'sys_dictionary') this.references.push(...rows.filter((row) => row.reference));
      else for (const row of rows) this.follow(row);
    }
    for (const { element = '', reference } of this.references) {
      if (this.walked.has(element)) this.guess(reference);
    }
  }

  /** One level only: stock includes reach hundreds of others that a write never runs. */
  private expectCalledBy(includes: readonly Row[]): void {
    const names = includes
      .flatMap(({ script = '' }) => [...compile(script).analysis.paths])
      .map((path) => textBefore(path.replace(/^global\./, ''), '.'))
      .filter((name) => /^[A-Z]/.test(name) && !ALWAYS_DEFINED.has(name) && !JAVA_ROOTS.has(name));
    this.expect(configurationRead(INCLUDES, where(isIn('name', unique(names)))));
  }

  private follow(row: Row): void {
    const { script, condition, condition_script: test, filter_condition: filter } = row;
    this.guess(row.matcher_table);
    for (const source of [script, test].filter((text) => text !== undefined)) {
      const { opened, properties } = compile(source).analysis;
      for (const name of opened) this.guess(name);
      this.expect(configurationRead('sys_properties', where(isIn('name', [...properties]))));
    }
    for (const column of [script, condition, filter].join().match(/\b\w+(?=\.\w)/g) ?? []) {
      this.walked.add(column);
    }
  }

  private guess(name: string | undefined): void {
    if (name && !this.tables.has(name) && this.guesses++ < MAX_GUESSES) this.add(name);
  }

  private add(name: string): void {
    if (this.tables.has(name) || !/^\w+$/.test(name)) return;
    this.tables.add(name);
    this.expect(definitionRead(name), ...levelReads(name), ...automationReads(name));
    const usualParent = builtInTable(name)?.parent;
    if (usualParent) this.add(usualParent);
  }

  private expect(...reads: Read[]): void {
    for (const slice of reads.flatMap(slicesOfRead)) {
      getOrCreate(this.byFamily, sliceFamily(slice), (): Slice[] => []).push(slice);
    }
  }
}
