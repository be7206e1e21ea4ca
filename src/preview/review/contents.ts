// What an update set holds, and which of the instance's own automation it bears on.

import type { AutomationMap } from '../../analysis/map/automation-map.js';
import { definitionFrom, type Definition } from '../../analysis/map/definitions.js';
import { groupBy, uniqueBy } from '../../core/collections.js';
import { isTrue } from '../../core/query/compare.js';
import { idOf, type Row } from '../../core/reader.js';
import type { Reading } from '../../core/reading.js';
import { STANDALONE_SCRIPTS, TARGET_COLUMNS } from '../../platform/automation-tables.js';
import { storedRows, type Layer } from '../../store/layer.js';

export interface SetContents {
  /** The set's own automation, as far as it is active. */
  own: Definition[];
  /** The instance's automation that uses an include, a field or an event handler of the set. */
  affected: Definition[];
  includes: Definition[];
  /** Fix scripts and scheduled jobs. */
  scripts: Definition[];
  inactive: string[];
  rowsOf(table: string): Row[];
  deletedFrom(table: string): Row[];
}

const standalone = (row: Row, kind: string): Definition =>
  definitionFrom(row, { kind, when: 'called', operations: [], script: row.script ?? '' });

const isInactive = (row: Row): boolean => row.active !== undefined && !isTrue(row.active);

export function* contentsOf(map: AutomationMap, layers: readonly Layer[]): Reading<SetContents> {
  const held = groupBy(
    layers.flatMap(({ tables }) => [...storedRows(tables)]),
    ([table]) => table,
  );
  const rowsOf = (table: string) => uniqueBy(held.get(table)?.map(([, row]) => row) ?? [], idOf);
  const deleted = layers.flatMap((layer) => [...storedRows(layer.deleted)]);
  const deletedFrom = (name: string) =>
    deleted.filter(([table]) => table === name).map(([, row]) => row);
  const ids = new Set([...held.values()].flat().map(([, row]) => idOf(row)));
  const own = map.definitions.filter(
    ({ id, flow }) => ids.has(id) || ids.has(flow?.triggerId ?? id),
  );

  const includeNames = [
    ...rowsOf('sys_script_include'),
    ...deletedFrom('sys_script_include'),
  ].flatMap(({ name }) => name || []);
  const columns = deletedFrom('sys_dictionary').flatMap(({ element }) => element || []);
  const events = own.flatMap(({ event }) => event ?? []);
  const affected: Definition[] = [];
  const mayBeAffected = includeNames.length + columns.length + events.length > 0;
  for (const definition of mayBeAffected
    ? map.definitions.filter((each) => !own.includes(each))
    : []) {
    const text = [definition.filter, definition.condition, definition.script].join('\n');
    const isNamed = [...includeNames, ...columns, ...events].some((name) => text.includes(name));
    // An include may be reached through another, but only a script that makes an object can do
    // that.
    const reached =
      !isNamed && includeNames.length > 0 && /\b[A-Z]\w+[.(]/.test(text)
        ? (yield* map.nodeOf(definition)).includes
        : [];
    if (isNamed || reached.some((name) => includeNames.includes(name))) affected.push(definition);
  }

  const scripted = Object.entries(STANDALONE_SCRIPTS).flatMap(([table, kind]) =>
    rowsOf(table).map((row) => ({ row, kind })),
  );
  const automationRows = [...Object.keys(TARGET_COLUMNS), 'sysevent_script_action']
    .map((table) => (table === 'sys_flow_record_trigger' ? 'sys_hub_flow' : table))
    .flatMap(rowsOf);
  return {
    own,
    affected,
    includes: rowsOf('sys_script_include')
      .filter((row) => !isInactive(row))
      .map((row) => standalone(row, 'include')),
    // A job that is switched off can still be run by hand.
    scripts: scripted.map(({ row, kind }) => standalone(row, kind)),
    inactive: automationRows
      .filter(isInactive)
      .map((row) => row.name || row.short_description || idOf(row)),
    rowsOf,
    deletedFrom,
  };
}
