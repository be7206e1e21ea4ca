import { groupBy } from '../../core/collections.js';
import type { Row } from '../../core/reader.js';
import { builtInTable } from '../built-in/tables.js';
import { platformTable } from '../platform-tables.js';
import { isCustomName } from './table-names.js';
import type { RowsByTable } from './versions.js';

/** An export that merely alters a built-in table holds few of its stock columns; one that defines it holds at least this many. */
const ENOUGH_STOCK_COLUMNS = 5;

/**
 * An app that adds a column to `incident` also exports the table's own entry. Dropping that entry tells the schema that
 * the table is not defined here, so that the added columns are merged into a built-in description or an earlier source.
 */
export function dropPartialDefinitions(tables: RowsByTable, whole: ReadonlySet<string>): void {
  const [objects = [], dictionary = []] = [tables.get('sys_db_object'), tables.get('sys_dictionary')];
  const prefixes = (tables.get('sys_scope') ?? []).map(({ scope }) => `${scope}_`);
  const columns = groupBy(dictionary.filter((row) => row.element), (row) => row.name);
  const objectsByKey = new Map(objects.flatMap((row) => [[row.name, row], [row.sys_id, row]]));

  function isPartial({ name = '' }: Row): boolean {
    if (whole.has(name) || prefixes.some((prefix) => name.startsWith(prefix))) return false;
    const own = (columns.get(name) ?? []).map(({ element = '' }) => element);
    if (isCustomName(name)) return own.length > 0 && own.every((column) => column.startsWith('x_'));
    const stock = own.filter((column) => !isCustomName(column) && !prefixes.some((prefix) => column.startsWith(prefix))).length;
    const known = builtInTable(name)?.dictionary.length ?? platformTable(name)?.columns.size;
    if (known !== undefined) return stock === 0 || stock < Math.min(ENOUGH_STOCK_COLUMNS, known / 2);
    const parent = objectsByKey.get(name)?.super_class;
    return stock === 0 && !(parent && objectsByKey.has(parent));
  }

  const dropped = new Map(objects.filter(isPartial).map((row) => [row.sys_id ?? row.name, row.name ?? '']));
  const byName = (row: Row): Row => (row.super_class && dropped.has(row.super_class) ? { ...row, super_class: dropped.get(row.super_class)! } : row);
  if (dropped.size > 0) tables.set('sys_db_object', objects.filter((row) => !dropped.has(row.sys_id ?? row.name)).map(byName));
  if (dictionary.length > 0) tables.set('sys_dictionary', dictionary.filter((row) => row.element || !isPartial(row)));
}
