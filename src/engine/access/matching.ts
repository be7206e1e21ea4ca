// Finds the ACLs that decide on a table or a field, and tests them.
import { isTrue } from '../../core/query/compare.js';
import {
  fieldAclNames,
  tableAclNames,
  WILDCARD,
  type AclOperation,
} from '../../platform/acl-names.js';
import type { Field } from '../../platform/table.js';
import type { Acl, NamedAcls } from '../configuration/access-controls.js';
import { property } from '../transaction/properties.js';
import type { RecordState } from '../transaction/record-state.js';
import type { Transaction } from '../transaction/transaction.js';
import { testAcl, testAppliesTo } from './acl.js';
import { allOf, ALLOWED, anyOf, unknown, type Verdict } from './verdict.js';

interface Match {
  /** The allowing ACLs of the most specific name that has any. One must pass. */
  allowing: readonly Acl[];
  /** The Deny-Unless ACLs of every name. All must pass. */
  denying: readonly Acl[];
  uncertain: Verdict['uncertain'];
}

function match(
  tx: Transaction,
  levels: readonly NamedAcls[],
  record: RecordState,
  operation: AclOperation,
): Match {
  const found = { allowing: [] as Acl[], denying: [] as Acl[] };
  let uncertain: Verdict['uncertain'];
  for (const { name, acls, hidden } of levels) {
    if (hidden && name !== WILDCARD) {
      const table = record.table.name;
      const message = `The ACLs of ${table} may be missing: ${hidden}.`;
      const gap = { kind: 'hidden_acls', message, table, subject: 'sys_security_acl' };
      uncertain ??= unknown(tx, gap).uncertain;
    }
    const isSettled = found.allowing.length > 0;
    for (const acl of acls) {
      if (acl.operation !== operation || (isSettled && !acl.deniesUnless)) continue;
      const applies = testAppliesTo(tx, acl, record);
      uncertain ??= applies.uncertain;
      if (!applies.denial) found[acl.deniesUnless ? 'denying' : 'allowing'].push(acl);
    }
  }
  return { ...found, uncertain };
}

/** Unless a property says otherwise, one ACL without admin override takes it from its peers. */
function adminOverridesAmong(tx: Transaction, acl: Acl, peers: readonly Acl[]): boolean {
  if (!acl.adminOverrides || peers.every((peer) => peer.adminOverrides)) return acl.adminOverrides;
  return tx.user.isAdmin && isTrue(property(tx, 'glide.security.admin.override.accessterm', true));
}

function test(tx: Transaction, found: Match, record: RecordState): Verdict {
  const { allowing, denying } = found;
  const needsScript = (acl: Acl) => Number(acl.script !== '' || acl.unreadable);
  const verdict = allOf([
    ...denying.map((acl) => () => testAcl(tx, acl, record, acl.adminOverrides)),
    () =>
      anyOf(
        allowing
          .toSorted((a, b) => needsScript(a) - needsScript(b))
          .map((acl) => () => testAcl(tx, acl, record, adminOverridesAmong(tx, acl, allowing))),
      ),
  ]);
  return { ...verdict, uncertain: found.uncertain ?? verdict.uncertain };
}

/**
 * No ACL grants the operation. An instance then allows it, but every instance has wildcard ACLs,
 * so sources without them say nothing about anyone but an administrator.
 */
function withoutAcl(tx: Transaction, levels: readonly NamedAcls[], table: string): Verdict {
  if (tx.probe(() => tx.user.isAdmin).result) return ALLOWED;
  const lacksWildcard = levels.some(({ name, hidden }) => name === WILDCARD && hidden);
  if (!lacksWildcard && tx.link.run(tx.configuration.acls.areStated())) return ALLOWED;
  return unknown(tx, {
    kind: 'unknown_permissions',
    message: `The sources do not say what ${tx.user.name} may do with ${table}.`,
    table,
    subject: table,
  });
}

export function tableVerdict(
  tx: Transaction,
  record: RecordState,
  operation: AclOperation,
): Verdict {
  const { name, lineage } = record.table;
  const levels = tx.link.run(tx.configuration.acls.named(tableAclNames(lineage)));
  const found = match(tx, levels, record, operation);
  const isStated = found.allowing.length > 0 || found.uncertain;
  return allOf([
    () => test(tx, found, record),
    () => (isStated ? ALLOWED : withoutAcl(tx, levels, name)),
  ]);
}

/** The stock wildcard's script for `create` asks for the right to write `root_rule`. */
const defersToWrite = ({ name, script }: Acl): boolean =>
  name === `${WILDCARD}.${WILDCARD}` && script.includes('root_rule');

/** The field's own ACLs, without the table's. */
export function fieldVerdict(
  tx: Transaction,
  record: RecordState,
  field: Field,
  operation: AclOperation,
): Verdict {
  const names = fieldAclNames(record.table.lineage, field);
  const found = match(tx, tx.link.run(tx.configuration.acls.named(names)), record, operation);
  if (operation !== 'create' || !found.allowing.every(defersToWrite)) {
    return test(tx, found, record);
  }
  return allOf([
    () => test(tx, { ...found, allowing: [] }, record),
    () => fieldVerdict(tx, record, field, 'write'),
  ]);
}
