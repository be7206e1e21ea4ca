import { unique } from '../../core/collections.js';
import { stableId } from '../../core/ids.js';
import { is, where } from '../../core/query/filter.js';
import { idOf, visible, type ReadResult, type Row } from '../../core/reader.js';
import { readOne, together, type Reading } from '../../core/reading.js';
import { SPECIAL_ROLES } from '../../platform/acl-names.js';
import { among, inheritedRoles, type FindRows } from '../../platform/roles.js';
import type { Transaction } from './transaction.js';

/** The name, and the id, of the user as whom the platform itself acts. */
export const SYSTEM = 'system';

/** The administrator's sys_id on every new instance. */
const ADMIN_ID = '6816f79cc0a8016401c5a33be04be441';

const readAmong = (table: string, column: string, values: readonly string[]) =>
  readOne({ table, filter: among(column, values) });

/** The user who makes the write, as they were when it began. */
export class User {
  private account: ReadResult | undefined;
  private grants: ReadResult | undefined;
  private specialRoles: ReadResult | undefined;
  private held: ReadResult | undefined;
  /** Set while the platform itself asks, whose reads are no part of a transaction's true path. */
  private isQuiet = false;

  constructor(
    private readonly tx: Transaction,
    readonly name = tx.job.user,
  ) {}

  get row(): Row {
    const account = this.account ?? this.tx.view.run(this.readAccount());
    this.use('sys_user', { ...account, hiddenRows: account.hiddenRows && !account.rows[0] });
    return account.rows[0] ?? { sys_id: this.id, user_name: this.name, name: this.name };
  }

  /** `sys_user_role` rows. */
  get roles(): readonly Row[] {
    const grants = this.grants ?? this.tx.view.run(this.readGrants());
    const user = idOf(this.row);
    this.use('sys_user_has_role', grants);
    const held = (this.held ??= this.readRoles(user));
    this.use('sys_user_role', { ...held, rows: held.rows.filter((row) => row.name !== idOf(row)) });
    return held.rows;
  }

  get isAdmin(): boolean {
    return this.name === 'admin' || this.name === SYSTEM || this.holds('admin');
  }

  /** `admin` is read-only only where the sources show it. */
  get isReadOnly(): boolean {
    if (this.name !== 'admin') return this.quietly(() => this.holds('snc_read_only'));
    if (!this.grants || !this.specialRoles) this.tx.view.run(this.readAhead());
    return this.granted.some((role) => this.isSpecialRole(role, 'snc_read_only'));
  }

  /** `role` is a name or a sys_id. */
  holds(role: string): boolean {
    return (
      (role === 'admin' && this.name === 'admin') ||
      this.roles.some((row) => row.name === role || idOf(row) === role)
    );
  }

  /** Whether a name or a sys_id stands for one of `SPECIAL_ROLES`. */
  isSpecialRole(role: string, name: string): boolean {
    const { rows } = this.specialRoles ?? this.tx.view.run(this.readSpecialRoles());
    return role === name || rows.some((row) => idOf(row) === role && row.name === name);
  }

  /**
   * The running actor relies on the user's lacking a role, which sources without any cannot show.
   */
  needRoles(): void {
    const { tx } = this;
    const table = tx.table('sys_user_has_role');
    if (this.roles.length > 0 || table.lacking.length === 0) return;
    if (tx.view.select(table, { limit: 1 }).rows.length > 0) return;
    tx.withheld(
      'unknown_table',
      table.name,
      `The sources do not say which roles ${this.name} has.`,
    );
  }

  quietly<T>(ask: () => T): T {
    const { isQuiet } = this;
    this.isQuiet = true;
    try {
      return ask();
    } finally {
      this.isQuiet = isQuiet;
    }
  }

  readAhead(): Reading<unknown> {
    return together([this.readGrants(), this.readSpecialRoles()]);
  }

  private get id(): string {
    if (this.name === SYSTEM) return SYSTEM;
    const fallback = this.name === 'admin' ? ADMIN_ID : stableId('user', this.name);
    return this.account?.rows[0]?.sys_id ?? fallback;
  }

  private get granted(): string[] {
    const active = this.grants?.rows.filter(({ state }) => !state || state === 'active') ?? [];
    return active.map(({ role = '' }) => role);
  }

  private *readAccount(): Reading<ReadResult> {
    const filter = where(is('user_name', this.name));
    return (this.account ??= yield* readOne({ table: 'sys_user', filter, limit: 1 }));
  }

  private *readGrants(): Reading<ReadResult> {
    yield* this.readAccount();
    if (this.grants) return this.grants;
    const filter = where(is('user', this.id));
    // Files need the user's groups next, which so share this round trip.
    const needsGroups = !this.tx.configuration.remote && this.name !== 'admin';
    const [grants] = yield* together([
      readOne({ table: 'sys_user_has_role', filter }),
      ...(needsGroups ? [readAmong('sys_user_grmember', 'user', [this.id])] : []),
    ]);
    return (this.grants = grants);
  }

  private *readSpecialRoles(): Reading<ReadResult> {
    const read = { table: 'sys_user_role', filter: among('name', SPECIAL_ROLES), fields: ['name'] };
    return (this.specialRoles ??= yield* readOne(read));
  }

  private readRoles(user: string): ReadResult {
    const { view, configuration } = this.tx;
    const read = (table: string, column: string, values: readonly string[]) =>
      values.length > 0 ? view.run(readAmong(table, column, values)) : visible([]);
    const find: FindRows = (...given) => read(...given).rows;
    // An instance has a row for each inherited role. Files may have only the grants behind them.
    const inherited = configuration.remote ? [] : inheritedRoles(find, user, this.granted).keys();
    const ids = unique([...this.granted, ...inherited]);
    const found = read('sys_user_role', 'sys_id', ids);
    const rowOf = (id: string) => found.rows.find((row) => idOf(row) === id);
    return { ...found, rows: ids.map((id) => rowOf(id) ?? { sys_id: id, name: id }) };
  }

  private use(table: string, { rows, hiddenRows, reason = 'they are hidden' }: ReadResult): void {
    if (hiddenRows) {
      this.tx.withheld('hidden_rows', table, `Rows of ${table} may be missing: ${reason}.`);
    }
    for (const row of this.isQuiet ? [] : rows) {
      this.tx.report.recording?.rows.set(idOf(row), { table, sys_id: idOf(row) });
    }
  }
}
