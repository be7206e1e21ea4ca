import { is, isIn, where, type Term } from '../core/query/filter.js';
import { idOf, type Read, type Row } from '../core/reader.js';
import { configurationRead } from './schema.js';

/**
 * The tables that say what happens when another table is written, each with the column that names
 * that table.
 */
export const TARGET_COLUMNS = {
  sys_script: 'collection',
  sys_data_policy2: 'model_table',
  sysrule_assignment: 'table',
  dl_definition: 'source_table',
  contract_sla: 'collection',
  sysevent_email_action: 'collection',
  sys_flow_record_trigger: 'table',
  wf_workflow_version: 'table',
  sysrule_approvals: 'table',
  metric_definition: 'table',
} as const;

/** The same without notifications, which change no record. */
export const TARGETS_THAT_WRITE: Readonly<Record<string, string>> = Object.fromEntries(
  Object.entries(TARGET_COLUMNS).filter(([table]) => table !== 'sysevent_email_action'),
);

/**
 * The tables that hold the parts of those: for each, its owner's table and the column that names
 * the owner.
 */
export const PARTS = {
  sys_data_policy_rule: ['sys_data_policy2', 'sys_data_policy'],
  dl_definition_rel_match: ['dl_definition', 'dl_definition'],
  dl_definition_rel_set: ['dl_definition', 'dl_definition'],
} as const;

/**
 * These are read for all tables at once. A run that began on one table may wait for another, so it
 * matters whether the instance has any.
 */
export const READ_TOGETHER = ['sys_flow_record_trigger', 'wf_workflow_version'] as const;

/**
 * The reads of what is active on one table, in the order of `TARGET_COLUMNS`. A remote reader makes
 * the same ones ahead of need.
 */
export function automationReads(name: string): Read[] {
  const published = (table: string): Term[] =>
    table === 'wf_workflow_version' ? [is('published', 'true')] : [];
  const own = (table: string, column: string): Term[] =>
    READ_TOGETHER.some((shared) => shared === table) ? [] : [is(column, name)];
  return Object.entries(TARGET_COLUMNS).map(([table, column]) =>
    configurationRead(
      table,
      where(
        ...own(table, column),
        { ...is('active', 'true'), type: 'boolean' },
        ...published(table),
      ),
    ),
  );
}

export const partsRead = (table: keyof typeof PARTS, owners: readonly Row[]): Read =>
  configurationRead(table, where(isIn(PARTS[table][1], owners.map(idOf))));

/** Small tables that few writes need. Each is read whole, and only then. */
export const WHOLE_TABLES = [
  'sys_security_attribute',
  'sys_security_data_filter',
  'sys_state_model',
  'sys_state_transition',
  'sys_m2m',
  'fn_normalize_config',
  'fn_transform_config',
  'sc_cat_item_delivery_plan',
] as const;
export type WholeTable = (typeof WHOLE_TABLES)[number];

/** The tables of scripts that no write starts, each with its kind. */
export const STANDALONE_SCRIPTS = { sys_script_fix: 'fix_script', sysauto_script: 'job' };

/** Engines run between the rules below this order and the rest. */
export const ENGINE_ORDER = 1000;
