/** The narrowest role that is documented to open each table. */
const ROLES: Readonly<Record<string, string>> = {
  sys_script: 'business_rule_admin',
  sys_script_include: 'script_include_admin',
  sys_db_object: 'personalize_dictionary',
  sys_dictionary: 'personalize_dictionary',
  sys_dictionary_override: 'personalize_dictionary',
  sys_choice: 'personalize_choices',
  sys_data_policy2: 'data_policy_admin',
  sys_data_policy_rule: 'data_policy_admin',
  sysrule_assignment: 'assignment_rule_admin',
  dl_definition: 'data_lookup_admin',
  dl_definition_rel_match: 'data_lookup_admin',
  dl_definition_rel_set: 'data_lookup_admin',
  contract_sla: 'sla_admin',
  sys_audit: 'audit_viewer',
};

export function grantAdvice(table: string): string {
  if (Object.hasOwn(ROLES, table)) return `grant the account the role ${ROLES[table]}`;
  return `grant the account a role that reads ${table}, or the roles admin and snc_read_only`;
}
