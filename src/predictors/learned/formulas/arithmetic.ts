import { formatTime, SECOND } from '../../../core/time.js';
import type { Column } from '../induction/columns.js';
import { fittest, formula, sample, type Formula, type Puzzle } from './formula.js';
import { numberIn, secondsIn } from './values.js';

interface Operator {
  cost: number;
  symmetric?: boolean;
  text(a: string, b: string): string;
  of(a: number, b: number): number;
}

const DIFFERENCE: Operator = { cost: 0.2, text: (a, b) => `(${a} - ${b})`, of: (a, b) => a - b };
const PRODUCT: Operator = { cost: 0.2, symmetric: true, text: (a, b) => `${a} * ${b}`, of: (a, b) => a * b };
const QUOTIENT: Operator = { cost: 0.3, text: (a, b) => `${a} / ${b}`, of: (a, b) => a / b };
const OPERATORS: readonly Operator[] = [
  DIFFERENCE,
  { cost: 0.2, symmetric: true, text: (a, b) => `(${a} + ${b})`, of: (a, b) => a + b },
  PRODUCT,
  QUOTIENT,
  { cost: 0.4, text: (a, b) => `${a} less ${b} per cent`, of: (a, b) => a * (1 - b / 100) },
  { cost: 0.4, text: (a, b) => `${a} plus ${b} per cent`, of: (a, b) => a * (1 + b / 100) },
  { cost: 0.4, symmetric: true, text: (a, b) => `min(${a}, ${b})`, of: Math.min },
  { cost: 0.4, symmetric: true, text: (a, b) => `max(${a}, ${b})`, of: Math.max },
  { cost: 0.5, symmetric: true, text: (a, b) => `|${a} - ${b}|`, of: (a, b) => Math.abs(a - b) },
  { cost: 0.6, text: (a, b) => `${a} mod ${b}`, of: (a, b) => a % b },
];

const shareAfter = (kept: number): Operator => ({ cost: 0.9, text: (a, b) => `(${a} - ${kept}) / ${b}`, of: (a, b) => (a - kept) / b });

/** `base + scale * term + offset`, where the term is one variable, two under an operator, or absent. */
interface Line {
  base?: Column | undefined;
  operands: readonly Column[];
  operator?: Operator | undefined;
  scale: number;
  offset: number;
}

const DAY_SECONDS = 86_400;
const COARSE_STEP = 10;
const TINY = 1e-7;
/** Scales that need no explaining: signs, percentages, halves, and units of time. */
const USUAL_SCALES = [1, -1, 100, 0.01, 0.5, 60, 3600, DAY_SECONDS, -DAY_SECONDS, 7 * DAY_SECONDS, 1 / 60, 1 / 3600, 1 / DAY_SECONDS];
const MOST_OPERANDS = 12;

type Format = (amount: number) => string;

const rounded = (places: number): Format => (amount) => String(Math.round(amount * 10 ** places + TINY) / 10 ** places + 0);
const NUMBER_FORMATS: readonly Format[] = [
  rounded(6), rounded(2), rounded(0), (amount) => String(Math.floor(amount + TINY)), (amount) => String(Math.ceil(amount - TINY) + 0),
  (amount) => amount.toFixed(2), rounded(1), (amount) => amount.toFixed(1), String,
  ...[5, 10].flatMap((step) => [Math.round, Math.floor, Math.ceil].map((round): Format => (amount) => String(round(amount / step) * step + 0))),
];
const asTime: Format = (amount) => (amount >= 0 && amount < 2e11 ? formatTime(Math.round(amount) * SECOND) : '');
const TIME_FORMATS: readonly Format[] = [asTime, (amount) => asTime(amount).slice(0, 10)];

const readerOf = (column: Column) => (column.kind === 'time' ? secondsIn : numberIn);

/** The number with the fewest significant digits between two bounds. */
export function roundestBetween(low: number, high: number): number {
  if (low <= 0 && high >= 0) return 0;
  for (let unit = 10 ** Math.ceil(Math.log10(Math.max(Math.abs(low), Math.abs(high)))); unit > 1e-9; unit /= 10) {
    for (const step of [unit, unit / 2]) {
      const candidate = Number((Math.round((low + high) / 2 / step) * step).toPrecision(12));
      if (candidate >= low && candidate <= high) return candidate;
    }
  }
  return (low + high) / 2;
}

const digitsOf = (number: number): number => Math.abs(number).toExponential().replace(/\.|e.*/g, '').length;
const scaleCost = (scale: number): number => (Math.abs(scale) === 1 ? 0 : USUAL_SCALES.includes(scale) ? 0.3 : 0.5 + 0.25 * digitsOf(scale));
const offsetCost = (offset: number): number => (offset === 0 ? 0 : Math.abs(offset) === 1 ? 0.1 : offset % 3600 === 0 ? 0.35 : 0.85);

/** Finds lines through examples whose wanted amounts may have been rounded by up to `slack`. */
class LineSearch {
  readonly found: { line: Line; rank: number }[] = [];
  private readonly term: Float64Array;
  private readonly needed: number;

  constructor(private readonly rows: readonly number[], private readonly wanted: readonly number[], private readonly slack: number) {
    this.term = new Float64Array(rows.length);
    this.needed = Math.ceil(rows.length * 0.3);
  }

  get solved(): boolean {
    return this.found.some(({ rank }) => rank > this.rows.length - 0.9);
  }

  rest(base: Column | undefined): number[] {
    return this.wanted.map((amount, at) => amount - (base?.amounts[this.rows[at]!] ?? 0));
  }

  /** What may have been taken off an amount before it was divided: the least that any example has lost. */
  deductions({ amounts }: Column, { amounts: divisors }: Column): number[] {
    const lost = this.rows.flatMap((row, at) => (this.wanted[at]! > 0 ? [amounts[row]! - this.wanted[at]! * divisors[row]!] : []));
    return lost.length > 3 && Math.min(...lost) !== 0 ? [Math.min(...lost)] : [];
  }

  shifts(base: Column): void {
    this.term.fill(0);
    const rest = this.rest(base);
    for (const offset of new Set(rest)) this.consider(rest, base, [], undefined, 1, Number(offset.toFixed(6)));
  }

  terms(bases: readonly (readonly [Column | undefined, number[]])[], operands: readonly Column[], operator?: Operator): void {
    const { term, rows, slack } = this;
    const [a, b] = [operands[0]!.amounts, operands[1]?.amounts];
    for (let at = 0; at < rows.length; at++) term[at] = operator ? operator.of(a[rows[at]!]!, b![rows[at]!]!) : a[rows[at]!]!;
    let [largest, least] = [0, 0];
    for (let at = 1; at < rows.length; at++) {
      if (Math.abs(term[at]!) > Math.abs(term[largest]!)) largest = at;
      if (Math.abs(term[at]!) < Math.abs(term[least]!)) least = at;
    }
    for (const [base, rest] of bases) {
      for (const scale of operator && operands[0]!.kind !== 'time' ? USUAL_SCALES.slice(0, base ? 2 : 5) : USUAL_SCALES) this.consider(rest, base, operands, operator, scale, 0);
      for (const seed of operator ? [largest] : new Set([largest, 0, rows.length - 1])) {
        const scale = rest[seed]! / term[seed]!;
        if (!Number.isFinite(scale) || scale === 0 || this.fits(rest, scale, 0, 2 * slack) < Math.max(2, rows.length * (operator ? 0.75 : 0.3))) continue;
        const margin = Math.abs(slack / term[seed]!);
        for (const near of new Set([roundestBetween(scale - margin, scale + margin), Number(scale.toPrecision(3)), 1 / Math.round(1 / scale)])) this.consider(rest, base, operands, operator, near, 0);
      }
      if (base || rows.length < 3) continue;
      if (operator) {
        if (operator.cost < 0.3) for (const offset of new Set([1, -1, Number((rest[largest]! - term[largest]!).toFixed(4))])) this.consider(rest, base, operands, operator, 1, offset);
        continue;
      }
      const slope = Number(((rest[largest]! - rest[least]!) / (term[largest]! - term[least]!)).toPrecision(6));
      for (const scale of new Set([slope, -1])) this.consider(rest, base, operands, operator, scale, Number((rest[largest]! - scale * term[largest]!).toFixed(4)));
    }
  }

  private fits(rest: readonly number[], scale: number, offset: number, slack: number): number {
    let fits = 0;
    for (let at = 0; at < rest.length; at++) if (Math.abs(scale * this.term[at]! + offset - rest[at]!) <= slack) fits++;
    return fits;
  }

  private consider(rest: readonly number[], base: Column | undefined, operands: readonly Column[], operator: Operator | undefined, scale: number, offset: number): void {
    if (scale === 0) return;
    const near = this.fits(rest, scale, offset, this.slack);
    if (near < this.needed) return;
    const line = { base, operands, operator, scale, offset };
    // A whole number is within rounding of much, so a near miss counts for less than a hit.
    const fits = near * 0.85 + this.fits(rest, scale, offset, Math.min(this.slack, 0.006)) * 0.15;
    this.found.push({ line, rank: fits - inputsOf(line).reduce((total, { variable }) => total + variable.cost, costOf(line)) });
  }
}

const inputsOf = ({ base, operands }: Line): Column[] => (base ? [base, ...operands] : [...operands]);
const costOf = ({ base, operands, operator, scale, offset }: Line): number =>
  0.1 + (operator?.cost ?? 0) + (base && operands.length > 0 ? 0.1 : 0) + scaleCost(scale) + offsetCost(offset);

function describe({ base, operands, operator, scale, offset }: Line): string {
  const [a = '', b = ''] = operands.map(({ variable }) => variable.name);
  const term = a && `${scale === 1 ? '' : `${Number(scale.toPrecision(6))} * `}${operator ? operator.text(a, b) : a}`;
  return [base?.variable.name, term, offset].filter(Boolean).join(' + ');
}

function evaluator(line: Line): (inputs: readonly string[]) => number {
  const { base, operator, scale, offset } = line;
  const readers = inputsOf(line).map(readerOf);
  return (inputs) => {
    const amounts = inputs.map((value, at) => readers[at]!(value));
    const [start, a = 0, b = 0] = base ? amounts : [0, ...amounts];
    return start! + scale * (operator ? operator.of(a, b) : a) + offset;
  };
}

/** The line as a formula, with the rounding that fits best and any floor or ceiling that the examples show. */
function finish(line: Line, { rows, wanted }: Puzzle, isTime: boolean): [Formula, number] {
  const [inputs, evaluate] = [inputsOf(line), evaluator(line)];
  const amounts = rows.map((row) => evaluate(inputs.map(({ values }) => values[row]!)));
  const targets = wanted.map(isTime ? secondsIn : numberIn);
  const bound = (edge: number, sign: number) => (!isTime && amounts.some((amount, at) => targets[at] === edge && sign * (amount - edge) >= 1) ? edge : sign * Infinity);
  const [floor, ceiling] = [bound(Math.min(...targets), -1), bound(Math.max(...targets), 1)];
  const clamp = (amount: number) => Math.min(ceiling, Math.max(floor, amount));
  const [format, fits] = (isTime ? TIME_FORMATS : NUMBER_FORMATS)
    .map((candidate) => [candidate, amounts.filter((amount, at) => Number.isFinite(amount) && candidate(clamp(amount)) === wanted[at]).length] as const)
    .reduce((best, next) => (next[1] > best[1] ? next : best));
  const bounds = [floor, ceiling].filter(Number.isFinite);
  const text = describe(line) + (Number.isFinite(floor) ? `, at least ${floor}` : '') + (Number.isFinite(ceiling) ? `, at most ${ceiling}` : '');
  const cost = bounds.reduce((total, edge) => total + (edge === 0 ? 0.6 : 1.1), costOf(line));
  return [formula(text, inputs, cost, (values) => (Number.isFinite(evaluate(values)) ? format(clamp(evaluate(values))) : undefined)), fits];
}

/** Sums, products, ratios and shifts of numbers and times. */
export function arithmetic(whole: Puzzle): Formula[] {
  const isTime = whole.wanted.some((value) => !Number.isNaN(secondsIn(value)));
  const read = isTime ? secondsIn : numberIn;
  const usable = [...whole.wanted.keys()].filter((at) => whole.wanted[at] !== '' && !Number.isNaN(read(whole.wanted[at]!)));
  if (usable.length === 0) return [];
  const { columns, own, rows, wanted } = sample({ ...whole, rows: usable.map((at) => whole.rows[at]!), wanted: usable.map((at) => whole.wanted[at]!) }, 10);
  const places = Math.max(...wanted.map((value) => value.split('.')[1]?.length ?? 0));
  const slack = isTime ? (wanted[0]!.length === 10 ? DAY_SECONDS - 1 : 0.5) : places === 0 ? 0.999 : 0.51 / 10 ** Math.min(places, 6);
  const search = new LineSearch(rows, wanted.map(read), slack);

  const times = columns.filter(({ kind }) => kind === 'time');
  const numbers = columns.filter(({ kind, amounts }) => kind === 'number' && rows.some((row) => amounts[row] !== (rows.length > 1 ? amounts[rows[0]!] : 0)));
  const withRest = (bases: (Column | undefined)[]) => bases.map((base) => [base, search.rest(base)] as const);
  const bases = withRest(isTime ? [undefined, ...times.slice(0, 6)] : [undefined, ...(numbers.includes(own) ? [own] : [])]);
  for (const base of isTime ? times : new Set([...(own.kind === 'number' ? [own] : []), ...numbers])) search.shifts(base);
  for (const column of numbers) search.terms(bases, [column]);
  for (const a of times.slice(0, 6)) for (const b of times.slice(0, 6)) if (a !== b) search.terms(bases.slice(0, 2), [a, b], DIFFERENCE);
  if (!search.solved && !isTime && new Set(wanted).size > 2) searchPairs(search, numbers, bases, withRest(numbers.slice(0, 8)));

  // Amounts that are all multiples of ten may have been rounded to that.
  if (!search.solved && !isTime && new Set(wanted).size > 3 && wanted.every((value) => Number(value) % COARSE_STEP === 0)) {
    const coarse = new LineSearch(rows, wanted.map(read), COARSE_STEP - 0.001);
    for (const column of numbers.filter(({ variable }) => !variable.filtered)) coarse.terms(bases.slice(0, 1), [column]);
    search.found.push(...coarse.found);
  }

  const lines = search.found.sort((a, b) => b.rank - a.rank).slice(0, 8).map(({ line }) => line);
  const dated = (line: Line): Line => (isTime && slack > 1 && line.offset !== 0 ? { ...line, offset: Math.ceil(line.offset / DAY_SECONDS) * DAY_SECONDS } : line);
  return fittest(lines.map((line) => finish(dated(line), whole, isTime)).filter(([, fits]) => fits > 0), 2);
}

type Bases = readonly (readonly [Column | undefined, number[]])[];

function searchPairs(search: LineSearch, numbers: readonly Column[], bases: Bases, thirds: Bases): void {
  const operands = numbers.slice(0, MOST_OPERANDS);
  for (const [i, a] of operands.entries()) {
    for (const [j, b] of operands.entries()) {
      for (const operator of OPERATORS) if (operator.symmetric ? i < j : i !== j) search.terms(bases, [a, b], operator);
    }
  }
  // An aggregate is usually combined with a near variable, as in a share of a budget, or with another over the same records, as in a spread.
  const aggregates = numbers.filter(({ variable }) => variable.over !== undefined);
  for (const a of search.solved ? [] : aggregates) {
    if (!a.variable.filtered) search.terms(thirds, [a]);
    for (const b of a.variable.filtered ? [] : operands.slice(0, 3)) {
      for (const operator of [QUOTIENT, PRODUCT]) search.terms(bases.slice(0, 1), [b, a], operator);
      if (a.values.every((value) => value.length === 1)) for (const kept of search.deductions(b, a)) search.terms(bases.slice(0, 1), [b, a], shareAfter(kept));
    }
    for (const b of aggregates) {
      if (a === b || a.variable.over !== b.variable.over || b.variable.filtered) continue;
      search.terms(bases.slice(0, 1), [a, b], a.variable.filtered ? QUOTIENT : DIFFERENCE);
    }
  }
  if (search.solved) return;
  for (const [i, a] of operands.slice(0, 8).entries()) {
    for (const b of operands.slice(0, i)) for (const operator of OPERATORS.slice(0, 3)) search.terms(thirds, [b, a], operator);
  }
}
