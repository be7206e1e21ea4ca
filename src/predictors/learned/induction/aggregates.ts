import { looksNumeric } from '../../../core/query/compare.js';
import { compareText, obtain } from '../../../core/collections.js';
import { sum } from '../formulas/values.js';
import type { Trigger } from './paths.js';
import type { Entity, Site } from './scene.js';
import type { Shape } from './shape.js';
import { fieldsOfRole, parentsOf, targetRole, type Variable } from './variables.js';

/** Records that a site can count or total. */
interface Group {
  name: string;
  table: string;
  cost: number;
  of(site: Site): Entity[];
}

const FILTERED = 0.2;

const numbersIn = (members: Entity[], field: string): number[] => members.map((member) => member.value(field)).filter(looksNumeric).map(Number);

/** Many variables read one group at one site, so its members are kept until the scene changes. */
function remembered(group: Group): Group {
  const known = new WeakMap<Site, { version: number; members: Entity[] }>();
  const of = (site: Site) => {
    if (known.get(site)?.version !== site.scene.version) known.set(site, { version: site.scene.version, members: group.of(site) });
    return known.get(site)!.members;
  };
  return { ...group, of };
}

function subgroups(group: Group, shape: Shape): Group[] {
  return shape.fieldsOf(group.table).flatMap(({ name, choices, references }) => {
    const part = (words: string, holds: (value: string) => boolean): Group =>
      ({ ...group, name: `${group.name} whose ${name} ${words}`, cost: group.cost + FILTERED, of: (site) => group.of(site).filter((member) => holds(member.value(name))) });
    if (references) return [part('is empty', (value) => value === '')];
    return [
      ...choices.map((choice) => part(`is ${choice}`, (value) => value === choice)),
      ...(choices.length > 2 ? choices.map((choice) => part(`is not ${choice}`, (value) => value !== choice)) : []),
    ];
  });
}

const count = ({ name, cost, of }: Group): Variable => ({ name: `number of ${name}`, cost, read: (site) => String(of(site).length) });

const totals = ({ name, table, cost, of }: Group, shape: Shape): Variable[] => shape.fieldsOf(table).filter(({ numeric }) => numeric)
  .map((field) => ({ name: `total ${field.name} of ${name}`, cost, read: (site) => String(Number(sum(numbersIn(of(site), field.name)).toFixed(8))) }));

function summaries({ name, table, cost, of }: Group, shape: Shape): Variable[] {
  return shape.fieldsOf(table).filter(({ references }) => !references).flatMap(({ name: field, numeric }) => {
    const sorted = (site: Site) => of(site).map((member) => member.value(field)).filter(Boolean).sort(numeric ? (a, b) => Number(a) - Number(b) : compareText);
    const mean = (numbers: number[]) => (numbers.length > 0 ? String(sum(numbers) / numbers.length) : '');
    return [
      { name: `least ${field} of ${name}`, cost: cost + 0.1, read: (site: Site) => sorted(site)[0] ?? '' },
      { name: `greatest ${field} of ${name}`, cost: cost + 0.1, read: (site: Site) => sorted(site).at(-1) ?? '' },
      ...(numeric ? [{ name: `mean ${field} of ${name}`, cost: cost + 0.1, read: (site: Site) => mean(numbersIn(of(site), field)) }] : []),
    ];
  });
}

function childrenOf(trigger: Trigger, shape: Shape): Group[] {
  const [hop] = trigger.path;
  const rising = trigger.path.length === 1 && hop && 'field' in hop && hop.to !== 'referrers' ? hop.field : undefined;
  return shape.referrersOf(trigger.target).filter(({ table, field }) => rising === undefined || (table === trigger.table && field === rising))
    .map(({ table, field }) => ({ name: `${table} by ${field}`, table, cost: rising ? 0.25 : 0.45, of: ({ scene, target }) => scene.matching(table, field, target.id) }));
}

/** Other records of the table with the same value in a field: siblings, or duplicates. */
const peersBy = (table: string, field: string): Group => ({
  name: `other ${table} with the same ${field}`,
  table,
  cost: 0.55,
  of: ({ scene, target }) => scene.matching(table, field, target.value(field)).filter((other) => other !== target),
});

/** Rows of another table that hold one of this record's values in a field of the same name or with the same choices. */
function lookups(trigger: Trigger, shape: Shape): Variable[] {
  const own = shape.fieldsOf(trigger.target).filter(({ numeric }) => !numeric);
  const joins = new Map<string, [mine: string, theirs: string][]>();
  for (const table of shape.lookupTables) {
    for (const theirs of shape.fieldsOf(table)) {
      const alike = own.filter((mine) => (mine.references ? mine.references === theirs.references : mine.choices.some((choice) => choice !== 'true' && choice !== 'false' && theirs.choices.includes(choice))));
      for (const mine of alike) obtain(joins, table, () => []).push([mine.name, theirs.name]);
    }
  }
  return [...joins].flatMap(([table, pairs]) => [...pairs.map((pair) => [pair]), ...(pairs.length > 1 ? [pairs] : [])].flatMap((keys) => {
    const [mine, theirs] = keys[0]!;
    const name = `the ${table} with the same ${keys.map(([field]) => field).join(' and ')}`;
    const rows = remembered({ name, table, cost: 0.5, of: ({ scene, target }) =>
      scene.matching(table, theirs, target.value(mine)).filter((row) => keys.every(([here, there]) => row.value(there) === target.value(here))) });
    return [{ name: `${name}.sys_id`, cost: rows.cost, read: (site: Site) => rows.of(site)[0]?.id ?? '' }, ...fieldsOfRole({ ...rows, of: (site) => rows.of(site)[0] }, shape)];
  }));
}

/** Counts and totals over related records, lookups and grandparents. They are many, so they are tried only when nearer ones fail. */
export function farVariables(trigger: Trigger, shape: Shape): Variable[] {
  const children = childrenOf(trigger, shape).map(remembered);
  const fields = trigger.path.length === 0 ? shape.fieldsOf(trigger.target) : [];
  const siblings = fields.filter(({ references }) => references).map(({ name }) => remembered(peersBy(trigger.target, name)));
  const duplicates = fields.filter(({ references, choices }) => !references && choices.length === 0).map(({ name }) => peersBy(trigger.target, name));
  const parts = children.flatMap((group) => subgroups(group, shape)).map(remembered);
  return [
    ...[...children, ...parts, ...siblings, ...duplicates].map(count),
    ...[...children, ...(trigger.path.length > 0 ? parts : []), ...siblings].flatMap((group) => totals(group, shape)),
    ...children.flatMap((group) => summaries(group, shape)),
    ...lookups(trigger, shape),
    ...parentsOf(targetRole(trigger), shape).flatMap((role) => parentsOf(role, shape)).flatMap((role) => fieldsOfRole(role, shape)),
  ];
}
