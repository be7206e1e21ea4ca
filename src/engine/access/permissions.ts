import type { Operation } from '../../core/action.js';
import { getOrCreate } from '../../core/collections.js';
import { classOf, type Row } from '../../core/reader.js';
import type { AclOperation } from '../../platform/acl-names.js';
import type { Field, Table } from '../../platform/table.js';
import { reasonFromAssumption } from '../transaction/certainty/reasons.js';
import { asRealClass } from '../transaction/fields.js';
import { RecordState, type Refusal } from '../transaction/record-state.js';
import type { Transaction } from '../transaction/transaction.js';
import { passesDataFilters } from './data-filters.js';
import { fieldVerdict, tableVerdict } from './matching.js';
import { readOnlyField, readOnlyUser } from './read-only.js';
import { allOf, type Verdict } from './verdict.js';

export const ACL_OPERATION: Readonly<Record<Operation, AclOperation>> = {
  insert: 'create',
  update: 'write',
  delete: 'delete',
};

/** ACL scripts may ask for further rights, and may do so in a circle. */
const DEEPEST = 10;

const plainDefaults = new WeakMap<Table, Row>();

/** A record as an ACL sees it: as stored or, when it is new, with its plain defaults alone. */
function storedView(tx: Transaction, record: RecordState): RecordState {
  if (record.stored) return asRealClass(tx, new RecordState(record.table, record.base));
  const view = Object.assign(new RecordState(record.table), { hasDefaults: true });
  view.base = getOrCreate(plainDefaults, record.table, () => {
    const plain = [...record.table.fields.values()].filter((field) => !isScripted(field));
    return Object.fromEntries(plain.map(({ name, defaultValue }) => [name, defaultValue]));
  });
  return view;
}

const isScripted = ({ defaultValue, dynamicDefault }: Field): boolean =>
  dynamicDefault !== '' || /^\s*javascript:/.test(defaultValue);

/** The same with what has been assigned to it. */
function assignedView(tx: Transaction, record: RecordState): RecordState {
  const view = storedView(tx, record);
  const uncertain = reasonFromAssumption('acl_sees_stored');
  for (const field of record.stored ? [] : record.table.fields.values()) {
    if (!isScripted(field)) continue;
    view.pending.set(field.name, { ...tx.provenance(), field: field.name, value: '', uncertain });
  }
  for (const [name, assignment] of record.pending) view.pending.set(name, assignment);
  return view;
}

/** What the user may do. The action, GlideRecordSecure and `canWrite` all ask here. */
export class Permissions {
  private depth = 0;

  constructor(private readonly tx: Transaction) {}

  ofRecord(record: RecordState, operation: AclOperation): Verdict {
    return allOf([
      () => readOnlyUser(this.tx, record.table, operation),
      () => this.either(record, (view) => tableVerdict(this.tx, view, operation)),
    ]);
  }

  /** The field alone. The user needs the right to its record too. */
  ofField(record: RecordState, field: Field, operation: AclOperation): Verdict {
    return allOf([
      () => (operation === 'read' ? {} : readOnlyField(this.tx, record.table, field)),
      () => this.either(record, (view) => fieldVerdict(this.tx, view, field, operation)),
    ]);
  }

  /** The running actor goes by a verdict, and so shares its doubt. */
  denialIn({ denial, uncertain }: Verdict): Refusal | undefined {
    this.tx.taint(uncertain);
    return denial;
  }

  /** A plain GlideRecord ignores ACLs. The action has been checked before it gets here. */
  refusalOf(record: RecordState, op: Operation): Refusal | undefined {
    if (record === this.tx.root) return undefined;
    const operation = ACL_OPERATION[op];
    return this.denialIn(
      record.secure
        ? this.ofRecord(record, operation)
        : readOnlyUser(this.tx, record.table, operation),
    );
  }

  /** Whether a GlideRecordSecure withholds a field. */
  hides(record: RecordState, field: Field): boolean {
    if (!record.stored || record.pending.has(field.name)) return false;
    return this.denialIn(this.ofField(record, field, 'read')) !== undefined;
  }

  /** Whether a GlideRecordSecure ignores an assignment. If so, that is reported. */
  ignores(record: RecordState, field: Field): boolean {
    const denial = this.denialIn(this.ofField(record, field, record.stored ? 'write' : 'create'));
    if (denial) this.reportIgnored(record, field, denial);
    return denial !== undefined;
  }

  /** The rows that a GlideRecordSecure shows. */
  readable({ table }: RecordState, rows: readonly Row[]): readonly Row[] {
    return rows.filter((row) => {
      const real = this.tx.table(classOf(table.name, row));
      const record = new RecordState(
        real,
        real === table ? row : this.tx.row(real, row.sys_id ?? ''),
      );
      return !this.denialIn(
        allOf([
          () => passesDataFilters(this.tx, table, record),
          () => this.ofRecord(record, 'read'),
        ]),
      );
    });
  }

  reportIgnored({ table }: RecordState, { name }: Field, { message }: Refusal): void {
    this.tx.report.warnings.add({
      ...this.tx.notice('ignored_field', `${name} is ignored, without an error. ${message}`, name),
      table: table.name,
    });
  }

  /**
   * Judges a record as stored. If its unsaved values would change the verdict, that is in doubt.
   */
  private either(record: RecordState, judge: (view: RecordState) => Verdict): Verdict {
    const { tx } = this;
    if (this.depth >= DEEPEST) tx.stop('limit', `ACL scripts asked for rights ${DEEPEST} deep.`);
    this.depth += 1;
    try {
      const stored = tx.user.quietly(() => judge(storedView(tx, record)));
      if (stored.uncertain || (record.stored && record.pending.size === 0)) return stored;
      const assigned = tx.user.quietly(() => judge(assignedView(tx, record)));
      if (!assigned.uncertain && !assigned.denial === !stored.denial) return stored;
      return { ...stored, uncertain: assigned.uncertain ?? tx.reasonFor('acl_sees_stored') };
    } finally {
      this.depth -= 1;
    }
  }
}
