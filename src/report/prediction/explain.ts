import type { TraceEntry } from '../../engine/execution.js';
import type { FieldWrite } from '../../predictors/writes-to.js';
import { printable } from '../printable.js';
import type { Labels } from './labels.js';
import { causeText, chainText, clip, editText } from './text.js';
import type { View } from './view.js';

type RuleEntry = Extract<TraceEntry, { kind: 'rule' }>;

const LONGEST_VALUE = 60;

const FATES: Readonly<Record<FieldWrite['fate'], string>> = { stored: 'stored', overwritten: 'overwritten', lost: 'never stored' };

function failureText({ part, term, values }: NonNullable<RuleEntry['failed']>, view: View): string {
  const seen = Object.entries(values).map(([name, value]) => `${name} is ${value === '' ? 'empty' : clip(value, view.verbose ? Infinity : LONGEST_VALUE)}`);
  return `${part === 'role' ? `needs the role ${term}` : `${part} ${term} is false`}${seen.length > 0 ? ` (${seen.join(', ')})` : ''}`;
}

function ruleLine(entry: RuleEntry, view: View): string {
  const { green, dim, yellow } = view.colors;
  const { result, failed, reason } = entry;
  const paint = result === 'fired' || result === 'queued' ? green : result === 'skipped' ? dim : yellow;
  const why = failed ? failureText(failed, view) : (reason ?? (result === 'recursive' ? 'already running, so the platform skips this call' : ''));
  const place = `${entry.when.padEnd(6)} ${String(entry.order).padStart(5)}`;
  return `${paint(result.padEnd(9))} ${dim(place)}  ${causeText({ ...entry.cause, line: undefined })}${why && dim(`: ${printable(why)}`)}`;
}

/** Every rule that was considered, in order, under the write that it was considered for. */
export function explainLines(trace: readonly TraceEntry[], labels: Labels, view: View): string[] {
  const lines = trace.flatMap((entry) => {
    const indent = '  '.repeat(entry.depth + 1);
    if (entry.kind === 'write') return indent + view.colors.bold(printable(`${entry.op} ${entry.table} ${labels.record(entry)}`));
    return entry.kind === 'rule' ? indent + ruleLine(entry, view) : [];
  });
  return ['', view.colors.bold('Rules considered, in order'), ...lines];
}

/** Each write to one field, in order, with the whole way to it. */
export function whyLines(name: string, writes: readonly FieldWrite[], complete: boolean, labels: Labels, view: View): string[] {
  const { bold, cyan, yellow } = view.colors;
  const lines = writes.flatMap((write, at) => {
    const fate = FATES[write.fate] + (write.unaudited && write.fate !== 'lost' ? ', unaudited' : '');
    const record = printable(`${write.table} ${labels.record(write)}`);
    const steps = write.cause.filter(({ kind }) => kind !== 'action');
    const number = `  ${at + 1}. `;
    return [
      `${number}${record}: ${editText(write, labels, view.verbose ? Infinity : 2 * LONGEST_VALUE)}  ${fate === 'stored' ? fate : yellow(fate)}`,
      `${' '.repeat(number.length)}${cyan(`by ${chainText(steps) || 'the action'}`)}`,
    ];
  });
  const nothing = complete ? '  Nothing writes it.' : '  Nothing that could be run writes it. A gap above may.';
  return ['', bold(`Writes to ${printable(name)}`), ...(lines.length > 0 ? lines : [nothing])];
}
