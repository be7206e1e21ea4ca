import { textBefore } from '../collections.js';

export const OPERATORS = [
  '=',
  '!=',
  '<',
  '<=',
  '>',
  '>=',
  'BETWEEN',
  'IN',
  'NOT IN',
  'STARTSWITH',
  'ENDSWITH',
  'LIKE',
  'NOT LIKE',
  'ISEMPTY',
  'ISNOTEMPTY',
  'EMPTYSTRING',
  'ANYTHING',
  'SAMEAS',
  'NSAMEAS',
  'GT_FIELD',
  'LT_FIELD',
  'GT_OR_EQUALS_FIELD',
  'LT_OR_EQUALS_FIELD',
  'VALCHANGES',
  'CHANGESTO',
  'CHANGESFROM',
  'ON',
  'NOTON',
  'RELATIVEGT',
  'RELATIVEGE',
  'RELATIVELT',
  'RELATIVELE',
  'RELATIVEEE',
  'DATEPART',
  'MORETHAN',
  'LESSTHAN',
  'INSTANCEOF',
  'DYNAMIC',
  'IN_HIERARCHY',
] as const;

export type Operator = (typeof OPERATORS)[number] | 'RELATED';

/** How two values of a column compare. */
export type ValueType = 'text' | 'number' | 'boolean' | 'time';

/**
 * A column, perhaps dot-walked. `bindFilter` adds the type and the tables, so that a reader needs
 * no dictionary.
 */
export interface Path {
  field: string;
  /** Without it, values that look like numbers are ordered as numbers. */
  type?: ValueType;
  /** The table that each dot leads to. */
  through?: readonly string[];
}

export interface Term extends Path {
  /** The text of a term whose operator we do not know. It has no field, so binding drops it. */
  unparsed?: string;
  operator: Operator;
  value: string;
  /**
   * The operands of `IN`, `NOT IN` and `BETWEEN`. They are kept apart because a value may hold the
   * separator.
   */
  values?: readonly string[];
  /** For `DATEPART`: the zone on whose clocks the part is read. Without it, UTC. */
  zone?: string;
  /** The column on the right of `SAMEAS` and its kin. */
  other?: Path;
  /**
   * For `RELATED`: the rows of `table` whose `field` equals this term's field and that match
   * `filter` must number `value`, such as `>=1`.
   */
  related?: { table: string; field: string; filter: Filter };
}

/** Alternatives (`^NQ`) of conjunctions (`^`) of alternatives (`^OR`). */
export type Filter = readonly Branch[];
export type Branch = readonly (readonly Term[])[];

export interface Sort extends Path {
  descending?: boolean;
}

export const EVERYTHING: Filter = [[]];
export const NOTHING: Filter = [];

export const is = (field: string, value: string): Term => ({ field, operator: '=', value });
export const isIn = (field: string, values: readonly string[]): Term => ({
  field,
  operator: 'IN',
  value: '',
  values,
});
export const isNotIn = (field: string, values: readonly string[]): Term => ({
  field,
  operator: 'NOT IN',
  value: '',
  values,
});

/** All of the parts must hold; a part that is a list holds when any of its terms does. */
export const where = (...parts: readonly (Term | readonly Term[])[]): Filter => [
  parts.map((part) => ('field' in part ? [part] : part)),
];

export const both = (first: Filter = EVERYTHING, second: Filter = EVERYTHING): Filter =>
  first.flatMap((left) => second.map((right) => [...left, ...right]));

// Every read passes these two several times, and loops are quicker than `flat` and `flatMap`.
export function termsOf(filter: Filter = EVERYTHING): Term[] {
  const terms: Term[] = [];
  for (const branch of filter) {
    for (const group of branch) for (const term of group) terms.push(term);
  }
  return terms;
}

/** Every column that a filter looks at. */
export function pathsOf(filter?: Filter): Path[] {
  const paths: Path[] = [];
  for (const term of termsOf(filter)) {
    paths.push(term);
    if (term.other) paths.push(term.other);
  }
  return paths;
}

/** The column of the table itself at which a path starts. */
export const firstField = ({ field }: Path): string => textBefore(field, '.');

/** Replaces each term by any number of alternatives. */
export const mapTerms = (filter: Filter, replace: (term: Term) => Term | readonly Term[]): Filter =>
  filter.map((branch) => branch.map((group) => group.flatMap(replace)));
