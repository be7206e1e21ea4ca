import { compareValues } from '../../core/query/compare.js';
import type { Group } from '../../core/reader.js';
import { act, call } from './bridge.js';
import { flag, stored, text } from './platform-object.js';
import { GlideRecord, OWN } from './record.js';

const PLAN = Symbol('plan');

const MEASURES = /^(count|count\(distinct|sum|min|max|avg|stddev|group_concat(_distinct)?)$/;
const COMPARISONS: Readonly<Record<string, (sign: number) => boolean>> = {
  '>': (sign) => sign > 0, '>=': (sign) => sign >= 0, '<': (sign) => sign < 0, '<=': (sign) => sign <= 0, '=': (sign) => sign === 0, '!=': (sign) => sign !== 0,
};

type Measure = [name: string, field: string];

interface Plan {
  fields: string[];
  /** The fields that `COUNT` names, which group the rows unless `setGroup(false)` is called. */
  counted: string[];
  grouped: boolean;
  measures: Measure[];
  having: ((group: Group) => boolean)[];
  order: ((a: Group, b: Group) => number)[];
  window: [start: number, end: number | undefined];
  groups: readonly Group[];
}

const keyFields = ({ fields, counted, grouped }: Plan): string[] => (grouped ? [...new Set([...fields, ...counted])] : []);

function measured(plan: Plan, group: Group, name: unknown, field: unknown): string | null {
  const wanted = text(name).toLowerCase();
  if (wanted === 'count') return String(group.count);
  return group.values[plan.measures.findIndex(([other, column]) => other === wanted && column === text(field))] ?? null;
}

export class GlideAggregate extends GlideRecord {
  readonly [PLAN]: Plan = { fields: [], counted: [], grouped: true, measures: [], having: [], order: [], window: [0, undefined], groups: [] };

  addAggregate(name: unknown, field?: unknown): void {
    const [measure, column] = [text(name).toLowerCase(), text(field)];
    if (!MEASURES.test(measure)) call('member', 'GlideAggregate', `addAggregate('${text(name).toUpperCase()}')`);
    if (measure !== 'count') this[PLAN].measures.push([measure, column]);
    else if (column) this[PLAN].counted.push(column);
  }

  addHaving(name: unknown, ...rest: unknown[]): void {
    const [field, operator, value] = rest.length > 2 ? rest : [undefined, ...rest];
    const plan = this[PLAN];
    if (field) this.addAggregate(name, field);
    plan.having.push((group) => COMPARISONS[text(operator)]?.(compareValues(measured(plan, group, name, field) ?? '', text(value))) ?? false);
  }

  groupBy(field: unknown): void { this[PLAN].fields.push(text(field)); }
  setGroup(on: unknown): void { this[PLAN].grouped = flag(on); }
  override setLimit(count: unknown): void { this[PLAN].window = [0, Number(count)]; }
  override chooseWindow(first: unknown, end: unknown): void { this[PLAN].window = [Number(first), Number(end)]; }
  override orderBy(field: unknown): void { sortByField(this, text(field), 1); }
  override orderByDesc(field: unknown): void { sortByField(this, text(field), -1); }

  /** The greatest comes first. */
  orderByAggregate(name: unknown, field?: unknown): void {
    const plan = this[PLAN];
    if (field && text(name).toLowerCase() !== 'count') this.addAggregate(name, field);
    plan.order.push((a, b) => compareValues(measured(plan, b, name, field) ?? '', measured(plan, a, name, field) ?? ''));
  }

  override query(): void {
    const plan = this[PLAN];
    if (plan.grouped && plan.fields.length === 0 && plan.counted.length + plan.measures.length > 0) call('assume', 'aggregate_grouping');
    plan.groups = act('aggregate', this[OWN].handle, keyFields(plan), plan.measures)
      .filter((group) => plan.having.every((holds) => holds(group)))
      .toSorted((a, b) => plan.order.map((compare) => compare(a, b)).find((sign) => sign !== 0) ?? 0)
      .slice(...plan.window);
    Object.assign(this[OWN], { count: plan.groups.length, position: -1 });
  }

  override next(): boolean {
    if (!this.hasNext()) return false;
    const { key } = this[PLAN].groups[++this[OWN].position]!;
    call('showGroup', this[OWN].handle, Object.fromEntries(keyFields(this[PLAN]).map((field, at) => [field, key[at]!])));
    return true;
  }

  override getValue(field: unknown): string | null {
    const dotWalked = text(field).includes('.') ? this[PLAN].groups[this[OWN].position]?.key[keyFields(this[PLAN]).indexOf(text(field))] : undefined;
    return stored(dotWalked) ?? super.getValue(field);
  }

  getAggregate(name: unknown, field?: unknown): string | null {
    const group = this[PLAN].groups[this[OWN].position];
    return group ? measured(this[PLAN], group, name, field) : null;
  }

  getTotal(name: unknown, field?: unknown): number {
    return this[PLAN].groups.reduce((total, group) => total + Number(measured(this[PLAN], group, name, field)), 0);
  }
}

/** Ordering by a field also groups by it. */
function sortByField(aggregate: GlideAggregate, field: string, direction: 1 | -1): void {
  const plan = aggregate[PLAN];
  plan.fields.push(field);
  const value = (group: Group) => group.key[keyFields(plan).indexOf(field)] ?? '';
  plan.order.push((a, b) => direction * compareValues(value(a), value(b)));
}
