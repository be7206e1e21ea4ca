// Live configuration outranks history: what a rule did before it was edited or removed says nothing about what happens now.
import { groupBy, unique } from '../../core/collections.js';
import { isIn, where, type Term } from '../../core/query/filter.js';
import { idOf, type Read, type Row } from '../../core/reader.js';
import type { Archive } from './archive.js';
import { rowInPayload } from './audit-log.js';
import type { Past, Replay } from './replay.js';

/** The tables that hold behaviour, and the column of each that names the table it acts on. */
const BEHAVIOUR: Readonly<Record<string, string>> = {
  sys_script: 'collection',
  sys_script_include: '',
  sysevent_script_action: '',
  sysrule_assignment: 'table',
  sysrule_approvals: 'table',
  contract_sla: 'collection',
  dl_definition: 'source_table',
  sys_data_policy2: 'model_table',
  sys_dictionary: 'name',
  sys_dictionary_override: 'name',
  sys_flow_record_trigger: 'table',
  wf_workflow_version: 'table',
  metric_definition: 'table',
};
const MOST_EDITS = 500;

interface Edit {
  id: string;
  time: string;
  /** When it was first saved. Before that it did nothing that history could bring back. */
  created: string;
  /** Empty when it may act on any. */
  table: string;
}

const since = (field: string, time: string): Term => ({ field, operator: '>=', value: time });

const editOf = (source: string, row: Row): Edit =>
  ({ id: idOf(row), time: row.sys_updated_on ?? '', created: row.sys_created_on ?? '', table: row[BEHAVIOUR[source] ?? ''] ?? '' });

/** A deletion record does not say which table its rule was on. Where deletes of rules are audited, the payload does. */
function removals(deleted: readonly Row[], audited: readonly Row[]): Edit[] {
  const described = audited.map((logged) => ({
    ...editOf(logged.tablename ?? '', rowInPayload(logged.payload ?? '')), id: logged.documentkey ?? '', time: logged.sys_created_on ?? '', created: '',
  }));
  const isBehaviour = ({ sys_update_name: name = '' }: Row) => name === '' || Object.hasOwn(BEHAVIOUR, name.replace(/_[^_]*$/, '')) || name.startsWith('sys_dictionary');
  const bare = deleted.filter((row) => isBehaviour(row) && !described.some(({ id }) => id === row.sys_metadata));
  return [...described, ...bare.map((row) => ({ id: row.sys_metadata ?? '', time: row.sys_created_on || row.sys_updated_on || '9', created: '', table: '' }))];
}

async function readEdits({ reader }: Archive, earliest: string, acted: readonly { table: string; sys_id: string }[]): Promise<Edit[]> {
  const recent = (table: string, field: string, ...terms: Term[]): Read =>
    ({ table, filter: where(since(field, earliest), ...terms), order: [{ field, descending: true }], limit: MOST_EDITS });
  const stamped = (table: string, ...terms: Term[]): Read =>
    ({ ...recent(table, 'sys_updated_on', ...terms), fields: ['sys_updated_on', 'sys_created_on', ...(BEHAVIOUR[table] ? [BEHAVIOUR[table]] : [])] });
  const others = [...groupBy(acted.filter(({ table }) => !Object.hasOwn(BEHAVIOUR, table)), ({ table }) => table)];
  const reads = [...Object.keys(BEHAVIOUR).map((table) => stamped(table)), ...others.map(([table, rows]) => stamped(table, isIn('sys_id', unique(rows.map((row) => row.sys_id)))))];
  const [deleted, audited, ...saved] = await reader.read([
    recent('sys_metadata_delete', 'sys_created_on'),
    recent('sys_audit_delete', 'sys_created_on', isIn('tablename', Object.keys(BEHAVIOUR))),
    ...reads,
  ]);
  return [...removals(deleted!.rows, audited!.rows), ...saved.flatMap(({ rows }, at) => rows.map((row) => editOf(reads[at]!.table, row)))];
}

/** Those of the past transactions that no later edit or removal can have a bearing on. */
export async function stillValid(archive: Archive, replays: ReadonlyMap<Past, Replay>): Promise<Past[]> {
  const actedIn = (past: Past) => replays.get(past)!.execution.path!.configuration;
  const pasts = [...replays.keys()];
  const edits = await readEdits(archive, pasts.map(({ now }) => now).sort()[0]!, pasts.flatMap(actedIn));
  const valid: Past[] = [];
  for (const past of pasts) {
    const written = await Promise.all(unique(past.transaction.writes.map(({ table }) => table)).map((table) => archive.table(table)));
    const bears = ({ id, created, table }: Edit) => actedIn(past).some((row) => row.sys_id === id)
      || (created <= past.now && (table === '' || written.some(({ lineage }) => lineage.includes(table))));
    if (!edits.some((edit) => edit.time > past.now && bears(edit))) valid.push(past);
  }
  return valid;
}
