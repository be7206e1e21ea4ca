import { obtain } from '../core/collections.js';
import { looksNumeric } from '../core/query/compare.js';
import { EVERYTHING, type Branch, type Filter, type Term } from '../core/query/filter.js';
import { idOf, type Row } from '../core/reader.js';

/** Values that can compare equal share a key. Some that cannot do too, which only widens the candidates. */
const indexKey = (value = ''): string => (looksNumeric(value) ? String(Number(value)) : value.toLowerCase());

function indexableValues(term: Term): readonly string[] | undefined {
  // The class is filled in as rows are read, so an index cannot answer for it.
  if (term.field.includes('.') || term.field === 'sys_class_name' || term.type === 'boolean' || term.type === 'time') return undefined;
  const values = term.operator === '=' ? [term.value] : term.operator === 'IN' ? term.values : undefined;
  return values?.some((value) => value === 'NULL') ? undefined : values;
}

/** One class's rows. A column is indexed the first time a filter asks for one of its values. */
export class RowSet {
  private readonly rows = new Map<string, Row>();
  private readonly indexes = new Map<string, Map<string, Set<string>>>();

  get size(): number {
    return this.rows.size;
  }

  get(id: string): Row | undefined {
    return this.rows.get(id);
  }

  values(): IterableIterator<Row> {
    return this.rows.values();
  }

  put(row: Row): void {
    const id = idOf(row);
    this.unindex(id);
    this.rows.set(id, row);
    for (const [field, index] of this.indexes) obtain(index, indexKey(row[field]), () => new Set<string>()).add(id);
  }

  remove(id: string): void {
    this.unindex(id);
    this.rows.delete(id);
  }

  /** A superset of the rows that match. */
  candidates(filter: Filter = EVERYTHING): Row[] {
    const found = new Set<string>();
    for (const branch of filter) {
      const sets = this.narrowest(branch);
      if (!sets) return [...this.rows.values()];
      for (const ids of sets) for (const id of ids) found.add(id);
    }
    return [...found].map((id) => this.rows.get(id)).filter((row) => row !== undefined);
  }

  private narrowest(branch: Branch): ReadonlySet<string>[] | undefined {
    const usable = branch.filter((group) => group.every(indexableValues));
    const byId = usable.find((group) => group.every((term) => term.field === 'sys_id'));
    let best: ReadonlySet<string>[] | undefined;
    let fewest = Infinity;
    for (const group of byId ? [byId] : usable) {
      const sets = group.flatMap((term) => indexableValues(term)!.map((value) => this.idsWith(term.field, value)));
      const size = sets.reduce((total, ids) => total + ids.size, 0);
      if (size < fewest) [best, fewest] = [sets, size];
    }
    return best;
  }

  private idsWith(field: string, value: string): ReadonlySet<string> {
    if (field === 'sys_id') return new Set([value, value.toLowerCase()]);
    const index = obtain(this.indexes, field, () => {
      const built = new Map<string, Set<string>>();
      for (const [id, row] of this.rows) obtain(built, indexKey(row[field]), () => new Set<string>()).add(id);
      return built;
    });
    return index.get(indexKey(value)) ?? new Set();
  }

  private unindex(id: string): void {
    const old = this.rows.get(id);
    if (!old) return;
    for (const [field, index] of this.indexes) {
      const key = indexKey(old[field]);
      const ids = index.get(key);
      if (ids?.delete(id) && ids.size === 0) index.delete(key);
    }
  }
}
