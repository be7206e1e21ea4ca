// The checks that the Table API makes before a write reaches any rule.
import type { Action } from '../../core/action.js';
import { firstOf } from '../../core/collections.js';
import { isTrue } from '../../core/query/compare.js';
import { is } from '../../core/query/filter.js';
import { idOf } from '../../core/reader.js';
import { together, type Reading } from '../../core/reading.js';
import { fieldAclNames, tableAclNames } from '../../platform/acl-names.js';
import { SPARES_ACTION } from '../../platform/open-permissions.js';
import { fieldOf, isJournal, storedValue, type Field, type Table } from '../../platform/table.js';
import type { Actor } from '../transaction/frame.js';
import { property } from '../transaction/properties.js';
import { RecordState, type Refusal } from '../transaction/record-state.js';
import { findRows } from '../transaction/search.js';
import type { Transaction } from '../transaction/transaction.js';
import { sameValue } from '../transaction/values.js';
import { DATA_FILTERS, passesDataFilters } from './data-filters.js';
import { ACL_OPERATION } from './permissions.js';
import { allOf, ALLOWED, verdictOf, type Verdict } from './verdict.js';

const sentFields = (table: Table, { values = {} }: Action): Field[] =>
  Object.keys(values).flatMap((name) => (name === 'sys_id' ? [] : (fieldOf(table, name) ?? [])));

/** Reads ahead all that the checks will ask for, so that it shares the round trips of the rules. */
export function* readForChecks(tx: Transaction, action: Action): Reading<unknown> {
  const { schema, acls } = tx.configuration;
  function* aclsOfAction(): Reading<unknown> {
    const table = yield* schema.table(action.table);
    const fields = sentFields(table, action).flatMap((field) =>
      fieldAclNames(table.lineage, field),
    );
    return yield* acls.named([...tableAclNames(table.lineage), ...fields]);
  }
  return yield* together([
    aclsOfAction(),
    tx.user.readAhead(),
    ...(action.op === 'insert' ? [] : [tx.configuration.whole(DATA_FILTERS)]),
  ]);
}

function webServiceAccess({ name, allowsWebServices }: Table): Verdict {
  if (allowsWebServices) return ALLOWED;
  const message = `${name} does not allow access through web services (ws_access).`;
  return { denial: { kind: 'ws_access', name, message } };
}

/** The API finds the record with a query, which query rules narrow like any other. */
function queryRules(tx: Transaction, name: string, id: string): Verdict {
  const configured = tx.configurationOf(name);
  const rules = configured.tiedRules('before', 'query').flat();
  if (rules.length === 0 || isTrue(property(tx, SPARES_ACTION, true))) return ALLOWED;
  const names = rules.map((rule) => `"${rule.name}"`).join(' or ');
  const actor: Actor = {
    cause: { kind: 'query_rule', name: firstOf(rules).name },
    basis: 'executed',
    table: name,
    possibleWrites: {},
  };
  return verdictOf(tx, actor, () => {
    const query = new RecordState(configured.table);
    query.search.branches = [[[is('sys_id', id)]]];
    return findRows(tx, query).some((row) => idOf(row) === id)
      ? undefined
      : `The record is not found, because the query rule ${names} hides it from ${tx.user.name}.`;
  });
}

/** Where no ACL is about reading, the ones about the write speak for it. */
function mayRead(tx: Transaction, { table, base }: RecordState): Verdict {
  const levels = tx.link.run(tx.configuration.acls.named(tableAclNames(table.lineage)));
  const isStated = levels.some(({ acls }) => acls.some(({ operation }) => operation === 'read'));
  return isStated ? tx.permissions.ofRecord(new RecordState(table, base), 'read') : ALLOWED;
}

/** Takes back a value that the API would ignore. Returns whether it did. */
function dropIfIgnored(tx: Transaction, record: RecordState, field: Field): boolean {
  const { name } = field;
  const assignment = record.pending.get(name) ?? record.journal.find((each) => each.field === name);
  const before = storedValue(record.base, field);
  if (
    !assignment ||
    (record.stored && !isJournal(field) && sameValue(field, before, assignment.value))
  ) {
    return false;
  }
  const operation = record.stored ? 'write' : 'create';
  const { denial, uncertain } = tx.permissions.ofField(record, field, operation);
  assignment.uncertain ??= uncertain;
  if (uncertain?.gap) {
    tx.report.gaps.add({ kind: uncertain.gap, message: uncertain.text, table: record.table.name });
  }
  if (!denial) return false;
  tx.permissions.reportIgnored(record, field, denial);
  record.pending.delete(name);
  record.journal = record.journal.filter((entry) => entry !== assignment);
  if (!uncertain) return true;
  if (record.stored && !isJournal(field)) {
    record.pending.set(name, { ...assignment, value: before, traced: undefined });
    tx.report.mayChange({
      place: 'row',
      table: record.table.name,
      id: record.id,
      field: name,
      reason: uncertain,
    });
  } else tx.taint(uncertain);
  return true;
}

export interface Admission {
  refusal: Refusal | undefined;
  /** The fields whose values were taken back. */
  ignored: readonly string[];
}

/** Checks the action, whose values are assigned to `record`. Any doubt taints the action. */
export function admit(tx: Transaction, record: RecordState, action: Action): Admission {
  if (tx.job.unchecked) return { refusal: undefined, ignored: [] };
  const { op, table } = action;
  const refusal = tx.permissions.denialIn(
    allOf([
      () => webServiceAccess(tx.table(table)),
      () => (op === 'insert' ? ALLOWED : queryRules(tx, table, record.id)),
      () => (op === 'insert' ? ALLOWED : mayRead(tx, record)),
      () => tx.permissions.ofRecord(record, ACL_OPERATION[op]),
      () =>
        op === 'insert'
          ? ALLOWED
          : passesDataFilters(tx, tx.table(table), new RecordState(record.table, record.base)),
    ]),
  );
  const fields = refusal ? [] : sentFields(record.table, action);
  const ignored = fields.filter((field) => dropIfIgnored(tx, record, field));
  return { refusal, ignored: ignored.map(({ name }) => name) };
}
