import { getExisting } from '../core/collections.js';
import type { Row } from '../core/reader.js';
import { FLOW_CONFIGURATION, FLOW_RUNS } from './flows/tables.js';

/** A table that the platform itself defines, and that therefore needs no dictionary in a source. */
export interface PlatformTable {
  /** Column types by name. The list is not exhaustive: it holds what affects a prediction. */
  columns: ReadonlyMap<string, string>;
  /** What a missing column means. */
  defaults: Row;
}

// Each column is `name[:type][=default]`. `?` is a boolean that is false by default, and `!` one
// that is true.
const CONFIGURATION: Readonly<Record<string, string>> = {
  sys_db_object: `name label super_class is_extendable? number_ref access ws_access! read_access create_access update_access
    delete_access sys_scope`,
  sys_dictionary: `name element internal_type=string column_label active! max_length:integer mandatory? read_only? read_only_option unique? display?
    default_value use_dynamic_default? dynamic_default_value reference reference_key reference_cascade_rule dynamic_creation? dynamic_creation_script
    choice choice_table choice_field
    virtual? virtual_type calculation formula function_field? function_definition attributes audit? sys_scope`,
  sys_dictionary_override: `name base_table element display_override? default_value_override? default_value calculation_override? calculation
    mandatory_override? mandatory? read_only_override? read_only? read_only_option_override? read_only_option
    attributes_override? attributes sys_scope`,
  sys_choice: 'name element value label sequence:integer inactive? language=en dependent_value',
  sys_number: 'category prefix number:integer=1000 maximum_digits:integer=7',
  sys_properties: 'name value type=string is_private?',
  sys_scope: 'name scope js_level',
  sys_script: `name collection active! when=before order:integer=100 action_insert? action_update? action_delete? action_query?
    filter_condition condition role_conditions advanced? script:script template abort_action? add_message? message sys_domain sys_overrides
    sys_policy sys_scope`,
  sys_script_include: 'name api_name active! script:script access sys_policy sys_scope',
  sys_security_acl: `name type=record operation active! admin_overrides! decision_type=allow applies_to security_attribute condition
    script:script sys_policy sys_scope`,
  sys_security_acl_role: 'sys_security_acl sys_user_role',
  sys_security_attribute: 'name type condition script:script',
  sys_security_data_filter: 'table_name active! mode=unless security_attribute filter description',
  sys_state_model: 'name table active! order:integer=100 condition common_exit_condition',
  sys_state_transition:
    'state_model state order:integer=100 terminal_state? enter_condition exit_condition',
  sys_m2m: 'm2m_table m2m_from_field m2m_to_field',
  fn_normalize_config: 'name table field mode',
  fn_transform_config: 'name table field mode',
  sc_cat_item_delivery_plan: 'name parent_table=sc_req_item condition active!',
  sys_module: 'path content:script sys_scope',
  sys_filter_option_dynamic: 'label script:script active!',
  sys_data_policy2:
    'model_table conditions active! inherit? reverse_if_false! short_description sys_domain sys_overrides',
  sys_data_policy_rule: 'sys_data_policy table field mandatory=ignore disabled=ignore',
  sysrule_assignment:
    'name table condition match_conditions user group script:script active! order:integer=100 sys_domain sys_overrides sys_scope',
  dl_definition: 'name source_table matcher_table active! run_on_insert! run_on_update?',
  dl_definition_rel_match: 'dl_definition source_table_field matcher_table_field exact_match?',
  dl_definition_rel_set: 'dl_definition source_table_field matcher_table_field always_replace?',
  contract_sla: `name collection active! duration:glide_duration duration_type schedule timezone start_condition stop_condition pause_condition
    resume_condition cancel_condition reset_condition when_to_cancel when_to_resume reset_action retroactive? set_start_to workflow flow
    retroactive_pause! schedule_source schedule_source_field timezone_source relative_duration_works_on condition_class service_commitment?`,
  sysevent_script_action:
    'name event_name active! order:integer=100 condition_script script:script sys_policy sys_scope',
  sysevent_email_action:
    'name collection active! action_insert? action_update? condition event_name generation_type',
  sys_flow_record_trigger: `name table condition active! on_insert? on_update? on_delete? run_on_extended run_flow_in
    run_when_setting run_when_user_setting run_when_user_list`,
  wf_workflow_version: `name table condition condition_type=run_match active! published! workflow order:integer=100 start
    after_business_rules? run_multiple? stage_field max_activity_count:integer=100 sys_scope`,
  ...FLOW_CONFIGURATION,
  sysrule_approvals: 'name table condition active!',
  metric_definition: 'name table field type script:script active!',
};

const LOGS_AND_BASES: Readonly<Record<string, string>> = {
  sys_audit:
    'tablename documentkey fieldname oldvalue newvalue user reason record_checkpoint:integer internal_checkpoint',
  sys_audit_delete: 'tablename documentkey display_value payload transaction',
  sys_metadata_delete: 'sys_metadata sys_name sys_update_name sys_db_object',
  sys_journal_field: 'name element element_id value',
  sys_number_counter: 'table number:integer',
  sysevent:
    'name table instance parm1 parm2 queue state user_id user_name process_on:glide_date_time',
  sys_metadata: 'sys_name sys_scope sys_package sys_policy sys_update_name',
  dl_matcher: 'active! order:integer=100',
  ...FLOW_RUNS,
};

function define(spec: string): PlatformTable {
  const columns = new Map<string, string>();
  const defaults: Record<string, string> = {};
  for (const column of spec.split(/\s+/)) {
    const [, name = '', flag, type = 'string', fallback] =
      /^(\w+)([?!])?(?::(\w+))?(?:=(.*))?$/.exec(column) ?? [];
    columns.set(name, flag ? 'boolean' : type);
    if (flag) defaults[name] = String(flag === '!');
    else if (fallback) defaults[name] = fallback;
  }
  return { columns, defaults };
}

const TABLES = new Map(
  Object.entries({ ...CONFIGURATION, ...LOGS_AND_BASES }).map(([name, spec]) => [
    name,
    define(spec),
  ]),
);

export const CONFIGURATION_TABLES: readonly string[] = Object.keys(CONFIGURATION);

/** The configuration that describes tables, as opposed to behaviour. */
export const SCHEMA_TABLES: readonly string[] = [
  'sys_db_object',
  'sys_dictionary',
  'sys_dictionary_override',
  'sys_choice',
  'sys_number',
];

export const platformTable = (name: string): PlatformTable | undefined => TABLES.get(name);

const CONFIGURATION_NAMES = new Set(Object.keys(CONFIGURATION));

export const isConfiguration = (table: string): boolean => CONFIGURATION_NAMES.has(table);

/** The columns of a platform table that a prediction reads. */
export const columnsOf = (table: string): string[] => [
  'sys_id',
  ...(TABLES.get(table)?.columns.keys() ?? []),
];

export const withDefaults = (table: string, row: Row): Row =>
  isConfiguration(table) ? { ...getExisting(TABLES, table).defaults, ...row } : row;

const NATURAL_KEYS = new Map<string, readonly string[]>([
  ['sys_dictionary', ['name', 'element']],
  ['sys_dictionary_override', ['name', 'element']],
  ['sys_choice', ['name', 'element', 'value', 'language', 'dependent_value']],
  ['sys_properties', ['name']],
  ['sys_number', ['category']],
]);

/**
 * Columns that identify a row whatever its sys_id, which differs between instances and is missing
 * from some exports.
 */
export const naturalKeyOf = (table: string): readonly string[] | undefined =>
  NATURAL_KEYS.get(table);
