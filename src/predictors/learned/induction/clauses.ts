import { arithmetic } from '../formulas/arithmetic.js';
import { calendar } from '../formulas/calendar.js';
import { formula, type Formula, type Puzzle } from '../formulas/formula.js';
import { constants, copies, lookups, meanings } from '../formulas/plain.js';
import { counters, templates } from '../formulas/text.js';
import { byFrequency, sum } from '../formulas/values.js';
import type { Column } from './columns.js';
import { findCondition } from './conditions.js';
import { costOf, type Clause } from './effect.js';
import type { Fact } from './episode.js';
import type { Site } from './scene.js';

/** One field at the sites of one trigger. */
export interface Problem {
  sites: readonly Site[];
  columns: readonly Column[];
  own: Column;
  given: readonly boolean[];
  /** The places of the sites that say anything about the field. */
  rows: readonly number[];
  expected: readonly Fact[];
  weights: readonly number[];
  /** Formulas that other effects on the field use already. */
  known: readonly Formula[];
  /** Above 1 where the examples are noisy, so that an exception needs more of them to earn a condition. */
  doubt: number;
}

export interface Solution {
  clauses: Clause[];
  /** Examples explained, less mistakes and costs. */
  score: number;
  /** What it earns beyond its score by telling when the field changes, if not to what: later effects can rest on that. */
  foreseen: number;
  /** Examples that there were to explain. */
  due: number;
  /** It explains them all, and makes no mistake. */
  flawless: boolean;
}

export const UNKNOWN = '<opaque>';

const MOST_CLAUSES = 6;
/** A change is worth predicting when it is right more than about a third of the time, since a miss lowers the overlap as well. */
const MISTAKE = 0.55;
const LEAVES_ALONE = 0.02;
const SHARE_OF_CREDIT = { generated: 0.38, unknown: 0.12 };
const FORESIGHT = 0.8;

const isDue = ({ own, expected }: Problem, row: number): boolean => own.values[row] !== expected[row]!.value;

function vagueFormulas({ expected }: Problem, due: readonly number[]): Formula[] {
  const outlines = byFrequency(due.flatMap((row) => expected[row]!.outline ?? [])).slice(0, 1);
  return [
    ...outlines.map(([outline]): Formula => ({ ...formula('a generated value', [], 0.1, () => outline), vague: 'generated' })),
    { ...formula('another value', [], 0.1, () => UNKNOWN), vague: 'unknown' },
  ];
}

/** 1 where the value is right, -1 where it is wrong, and about 0 where it does no harm. */
export function verdict({ vague }: Formula, value: string, current: string, { value: truth, outline }: Fact, outlineOf = sameOutline): number {
  if (current === truth) return value === current ? LEAVES_ALONE : -1;
  if (value === truth || vague === 'unknown' || value === outline) return 1;
  if (outline !== undefined && !vague && outlineOf(value, truth)) return 0;
  return value === current ? -0.4 : -1;
}

const sameOutline = (a: string, b: string): boolean => a.length === b.length && a.replace(/[\da-f]/g, '') === b.replace(/[\da-f]/g, '');

interface Candidate {
  clause: Clause;
  rows: number[];
  score: number;
  mistakes: number;
}

function weigh(problem: Problem, among: readonly number[], candidate: Formula, toBeat: number): Candidate | undefined {
  const { sites, columns, own, expected, weights, doubt } = problem;
  const inputs = candidate.inputs.map((variable) => columns.find((column) => column.variable === variable)?.values ?? sites.map(variable.read));
  const worths = sites.map(() => 0);
  const answered = among.filter((row) => {
    const value = candidate.compute(inputs.map((values) => values[row]!));
    if (value !== undefined) worths[row] = weights[row]! * verdict(candidate, value, own.values[row]!, expected[row]!);
    return value !== undefined;
  });
  const share = candidate.vague ? SHARE_OF_CREDIT[candidate.vague] : 1;
  const cost = problem.known.includes(candidate) ? Math.min(0.1, candidate.cost) : candidate.cost;
  if ((sum(worths.filter((worth) => worth > 0)) - cost) * share <= toBeat) return undefined;
  const { tests, rows } = findCondition(columns, answered, worths, doubt);
  if (!rows.some((row) => worths[row]! > 0 && isDue(problem, row))) return undefined;
  const clause = { tests, formula: candidate, examples: [], right: 0, wrong: 0 };
  const earned = sum(rows.map((row) => (worths[row]! < 0 ? MISTAKE : 1) * worths[row]!));
  const score = (earned - cost - (costOf(clause) - candidate.cost) * doubt) * share;
  const mistakes = rows.filter((row) => worths[row]! <= 0).length;
  return score > toBeat ? { clause, rows, score, mistakes } : undefined;
}

/** Cheap kinds of formula first: the dear ones are searched only while some example is unexplained, or explained at a cost. */
const SEARCHES: readonly ((puzzle: Puzzle) => Formula[])[] = [constants, copies, meanings, arithmetic, calendar, templates, counters, lookups];
const CHEAP_SEARCHES = 3;

function bestClause(problem: Problem, among: readonly number[], due: readonly number[], searches: number): Candidate | undefined {
  const { columns, own, given, expected, weights, known } = problem;
  const puzzle = { columns, own, given, rows: due, wanted: due.map((row) => expected[row]!.value) };
  const attainable = sum(due.map((row) => weights[row]!));
  const single = new Set(puzzle.wanted).size === 1;
  let best: Candidate | undefined;
  const offer = (formulas: readonly Formula[]) => {
    for (const candidate of formulas) best = weigh(problem, among, candidate, best?.score ?? 0) ?? best;
  };
  offer(known);
  for (const search of SEARCHES.slice(0, single && due.length > 2 && !given[due[0]!] ? CHEAP_SEARCHES : searches)) if ((best?.score ?? 0) < attainable - 0.2) offer(search(puzzle));
  offer(vagueFormulas(problem, due));
  return best;
}

/** Covers the examples with clauses, the best first. */
export function solve(problem: Problem): Solution {
  let among = problem.rows;
  let last = Infinity;
  let due = among.filter((row) => isDue(problem, row));
  const solution: Solution = { clauses: [], score: 0, foreseen: 0, due: sum(due.map((row) => problem.weights[row]!)), flawless: true };
  while (due.length > 0 && solution.clauses.length < MOST_CLAUSES) {
    // What a clause of little worth leaves over is noise, and not worth the dear searches.
    const best = bestClause(problem, among, due, last < 0.8 ? CHEAP_SEARCHES : SEARCHES.length);
    if (!best) break;
    solution.clauses.push(best.clause);
    solution.score += last = best.score;
    const { vague } = best.clause.formula;
    if (vague) solution.foreseen += best.score * (FORESIGHT / SHARE_OF_CREDIT[vague] - 1);
    solution.flawless &&= best.mistakes === 0 && vague !== 'unknown';
    const decided = new Set(best.rows);
    among = among.filter((row) => !decided.has(row));
    due = due.filter((row) => !decided.has(row));
  }
  return { ...solution, flawless: solution.flawless && due.length === 0 };
}
