import { referencesOf } from '../../../learning/induction/paths.js';
import {
  columnOfField,
  type Entity,
  type SimulatedTransaction,
} from '../../../learning/induction/simulated-transaction.js';
import { FeatureColumn } from '../../../learning/variables/columns.js';

/** How readily each kind of circumstance is taken for the cause of an unattributed row. */
const PRIORS = {
  always: 0.5,
  tool: 0.4,
  write: 1,
  change: 1,
  changeTo: 0.2,
  filled: 0.04,
  value: 0.015,
};
export const ALWAYS = 'anything is called';
const LONGEST_CHOICE = 32;

const fieldsOf = (entity: Entity): string[] =>
  [...new Set([...Object.keys(entity.before), ...entity.written.keys()])].filter(
    (field) => columnOfField(field) === field,
  );

export const latestOf = (table: string, field: string): string => `the latest ${table}.${field}`;

/**
 * A call and what it did to the records that it names: all that an unattributed row can be put down
 * to, or take its values from.
 */
export class Situation {
  /** What holds here, with how readily it is taken for a cause. */
  readonly circumstances = new Map<string, number>([[ALWAYS, PRIORS.always]]);
  /** One value each, so that the formulas of the induction core can be fitted to a single row. */
  readonly columns: FeatureColumn[] = [];
  private readonly values = new Map<string, string>();

  constructor(simulated: SimulatedTransaction) {
    const { now, records } = simulated.setting;
    this.offer('now', now, 0.1);
    this.offer('today', now.slice(0, 10), 0.1);
    for (const [index, entity] of simulated.touched.entries()) {
      this.note(entity, index === 0);
      const role = index === 0 ? 'the call' : `record ${index}`;
      const cost = index === 0 ? 0.25 : 0.15 + 0.02 * index;
      this.offer(`${role}.sys_id`, entity.id, 0);
      this.offer(`the table of ${role}`, entity.table, 0.1);
      for (const field of fieldsOf(entity)) {
        this.offer(
          `${role}.${field}`,
          entity.value(field),
          entity.changed(field) ? cost : cost + 0.1,
        );
        if (entity.changed(field)) {
          this.offer(`old ${role}.${field}`, entity.old(field), cost + 0.1);
        }
      }
      for (const [field, parent] of referencesOf(simulated, entity)) {
        for (const other of fieldsOf(parent)) {
          this.offer(`${role}.${field}.${other}`, parent.value(other), cost + 0.2);
        }
      }
    }
    for (const table of records.tables) {
      for (const row of records.rowsOf(table)) {
        for (const [field, value] of Object.entries(row)) {
          if (value) this.values.set(latestOf(table, field), value);
        }
      }
      this.offer(latestOf(table, 'sys_id'), records.latest(table, 'sys_id'), 0.4);
    }
  }

  read(name: string): string {
    return this.values.get(name) ?? '';
  }

  column(name: string, cost: number): FeatureColumn {
    return new FeatureColumn({ name, cost, read: () => this.read(name) }, [this.read(name)]);
  }

  private offer(name: string, value: string, cost: number): void {
    if (value === '') return;
    this.values.set(name, value);
    this.columns.push(this.column(name, cost));
  }

  private note(entity: Entity, isCall: boolean): void {
    const { table, op } = entity;
    const written = op === 'insert' ? 'inserted' : `${op}d`;
    const happening = isCall ? 'made' : written;
    this.circumstances.set(
      `${table} is ${happening}`,
      isCall || op === 'update' ? PRIORS.tool : PRIORS.write,
    );
    for (const field of fieldsOf(entity).filter((name) => entity.changed(name))) {
      const value = entity.value(field);
      if (op === 'update') this.circumstances.set(`${table}.${field} changes`, PRIORS.change);
      this.circumstances.set(
        `${table}.${field} is set`,
        op === 'update' ? PRIORS.changeTo : PRIORS.filled,
      );
      if (value.length <= LONGEST_CHOICE) {
        this.circumstances.set(
          `${table}.${field} becomes "${value}"`,
          op === 'update' ? PRIORS.changeTo : PRIORS.value,
        );
      }
    }
  }
}
