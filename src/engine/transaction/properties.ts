import { is, where } from '../../core/query/filter.js';
import type { Row } from '../../core/reader.js';
import { readOne } from '../../core/reading.js';
import type { Transaction } from './transaction.js';

export function propertyRow(tx: Transaction, name: string): Row | undefined {
  if (tx.ties.watching) tx.ties.read('sys_properties:value');
  const written = tx.view.overlay.touches('sys_properties') && tx.view.run(readOne({ table: 'sys_properties', filter: where(is('name', name)) }));
  const { rows, hidden } = written ? { rows: written.rows, hidden: undefined } : tx.link.run(tx.configuration.library.find('properties', name));
  const [row] = rows;
  if (row ? !('value' in row) && row.type?.startsWith('password') : hidden) {
    tx.withheld('hidden_rows', 'sys_properties', `The property ${name} is unknown: ${hidden ?? 'its value is secret'}.`);
  }
  if (row) tx.acted('sys_properties', row.sys_id ?? '', name);
  return row;
}

/** A system property's value; undefined when there is none of that name. */
export function property(tx: Transaction, name: string): string | undefined {
  const row = propertyRow(tx, name);
  return row && (row.value ?? '');
}
