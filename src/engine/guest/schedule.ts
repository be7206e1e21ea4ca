import { DAY, parseTime, SECOND } from '../../core/time.js';
import { call } from './bridge.js';
import { dayStart, GlideDateTime, GlideDuration, local } from './date-time.js';
import { text } from './platform-object.js';
import { GlideRecord } from './record.js';

type Interval = [start: number, end: number];

/** One `cmn_schedule_span` row. */
interface Span {
  start: number;
  length: number;
  excluded: boolean;
  until: number;
  repeatsOn(day: number): boolean;
}

/** A schedule with no working time would otherwise be searched for ever. */
const MOST_DAYS = 3660;

/** `20260302T090000` */
const spanTime = (value: string | null): number | undefined =>
  parseTime((value ?? '').replace(/^(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)(\d\d)Z?)?$/, (_, y, m, d, h = '00', i = '00', s = '00') => `${y}-${m}-${d} ${h}:${i}:${s}`));

function repetition(row: GlideRecord, first: number): Span['repeatsOn'] {
  const [type, every] = [row.getValue('repeat_type') ?? '', Number(row.getValue('repeat_count')) || 1];
  const weekdays = { weekdays: '12345', weekends: '67', weekMWF: '135', weekTT: '24', weekly: row.getValue('days_of_week') ?? '' }[type];
  const weekday = (day: number) => new Date(day).getUTCDay() || 7;
  const monday = first - (weekday(first) - 1) * DAY;
  const part = (day: number, from: number) => new Date(day).toISOString().slice(from, 10);
  if (weekdays !== undefined) return (day) => weekdays.includes(String(weekday(day))) && Math.floor((day - monday) / (7 * DAY)) % every === 0;
  if (type === '') return (day) => day === first;
  if (type === 'daily') return (day) => ((day - first) / DAY) % every === 0;
  if (type === 'yearly' && (row.getValue('yearly_type') ?? 'doy') === 'doy') return (day) => part(day, 5) === part(first, 5);
  if (type === 'monthly' && (row.getValue('monthly_type') ?? 'dom') === 'dom') return (day) => part(day, 8) === part(first, 8);
  return call('stop', 'unsupported_api', `It uses a schedule whose entries repeat by a floating ${type} date, which we lack.`, 'GlideSchedule');
}

function spansOf(id: string, seen = new Set<string>()): Span[] {
  if (seen.size === seen.add(id).size) return [];
  const [rows, children] = [new GlideRecord('cmn_schedule_span'), new GlideRecord('cmn_other_schedule')];
  rows.query('schedule', id);
  children.query('schedule', id);
  const spans: Span[] = [];
  while (rows.next()) {
    const [start = 0, end = 0] = ['start_date_time', 'end_date_time'].map((field) => spanTime(rows.getValue(field)));
    // A span that ends at 23:59:59 lasts until midnight.
    const length = end - start + ((end + SECOND) % DAY === 0 ? SECOND : 0);
    spans.push({ start, length, excluded: rows.getValue('type') === 'exclude', until: spanTime(rows.getValue('repeat_until')) ?? Infinity, repeatsOn: repetition(rows, dayStart(start)) });
  }
  while (children.next()) spans.push(...spansOf(children.getValue('child_schedule') ?? '', seen));
  return spans;
}

function occurrences(spans: readonly Span[], day: number): Interval[] {
  return spans.flatMap(({ start, length, until, repeatsOn }) => {
    const found: Interval[] = [];
    for (let from = Math.max(dayStart(start), dayStart(day - length)); from <= Math.min(day, until); from += DAY) {
      if (repeatsOn(from)) found.push([from + (start % DAY), from + (start % DAY) + length]);
    }
    return found;
  });
}

/** Working time from `cmn_schedule`. One without entries is always open. */
export class GlideSchedule {
  #spans: Span[] = [];
  #name = '';
  #valid = false;

  constructor(id?: unknown, zone?: unknown) {
    if (text(id)) this.load(id, zone);
  }

  /** The working intervals from a moment on, in order. */
  *#intervals(from: number, to = from + MOST_DAYS * DAY): Iterable<Interval> {
    const [open, closed] = [false, true].map((excluded) => this.#spans.filter((span) => span.excluded === excluded)) as [Span[], Span[]];
    for (let day = dayStart(from); day < to; day += DAY) {
      const [inside, outside] = [open.length > 0 ? occurrences(open, day) : [[day, day + DAY] as Interval], occurrences(closed, day)];
      const [first, last] = [Math.max(day, from), Math.min(day + DAY, to)];
      const edges = [...new Set([first, last, ...inside.flat(), ...outside.flat()])].filter((edge) => edge >= first && edge <= last).toSorted((a, b) => a - b);
      for (const [at, start] of edges.slice(0, -1).entries()) {
        const covers = ([begin, end]: Interval) => begin <= start && start < end;
        if (inside.some(covers) && !outside.some(covers)) yield [start, edges[at + 1]!];
      }
    }
  }

  load(id: unknown, zone?: unknown): void {
    const schedule = new GlideRecord('cmn_schedule');
    this.#valid = schedule.get('sys_id', id);
    if (!this.#valid) call('stop', 'missing_record', `It uses the schedule ${text(id)}, which the sources lack.`, 'cmn_schedule');
    this.#name = schedule.getValue('name') ?? '';
    this.setTimeZone(text(zone) || schedule.getValue('time_zone'));
    this.#spans = spansOf(text(id));
  }

  setTimeZone(zone: unknown): void {
    if (!/^(|UTC|GMT|Etc\/UTC)$/.test(local(text(zone)))) call('stop', 'unsupported_api', `It uses a schedule in the zone ${text(zone)}, and we know only UTC.`, 'GlideSchedule');
  }

  getName(): string { return this.#name; }
  isValid(): boolean { return this.#valid; }
  isInSchedule(time: unknown): boolean { return this.whenNext(time) === 0; }

  /** Milliseconds until working time; -1 if there is none. */
  whenNext(time: unknown): number {
    const from = new GlideDateTime(time).getNumericValue();
    for (const [start] of this.#intervals(from)) return start - from;
    return -1;
  }

  duration(start: unknown, end: unknown): GlideDuration {
    const [from = 0, to] = [start, end].map((time) => new GlideDateTime(time).getNumericValue());
    return new GlideDuration([...this.#intervals(from, to)].reduce((total, [first, last]) => total + last - first, 0));
  }

  add(start: unknown, span: unknown): GlideDateTime | null {
    let left = new GlideDuration(span).getNumericValue();
    for (const [first, last] of this.#intervals(new GlideDateTime(start).getNumericValue())) {
      if (left <= last - first) return new GlideDateTime(first + left);
      left -= last - first;
    }
    return null;
  }
}

/** The stock include for due dates, without its relative durations. */
export class DurationCalculator {
  #schedule = new GlideSchedule();
  #start: GlideDateTime | undefined;
  #end: GlideDateTime | null = null;
  #seconds = 0;

  setSchedule(id: unknown, zone?: unknown): void { this.#schedule = new GlideSchedule(id, zone); }
  setTimeZone(zone: unknown): void { this.#schedule.setTimeZone(zone); }
  setStartDateTime(time: unknown): void { this.#start = new GlideDateTime(time); }
  getEndDateTime(): GlideDateTime | null { return this.#end; }
  getSeconds(): number { return this.#seconds; }
  getTotalSeconds(): number { return GlideDateTime.subtract(this.#start, this.#end).getNumericValue() / SECOND; }

  calcDuration(seconds: unknown): boolean {
    this.#seconds = Number(seconds);
    this.#end = this.#schedule.add((this.#start ??= new GlideDateTime()), this.#seconds * SECOND);
    return this.#end !== null;
  }

  calcScheduleDuration(start: unknown, end: unknown): number {
    [this.#start, this.#end] = [start ? new GlideDateTime(start) : (this.#start ?? new GlideDateTime()), new GlideDateTime(end)];
    return (this.#seconds = this.#schedule.duration(this.#start, this.#end).getNumericValue() / SECOND);
  }
}
