// Java's date patterns, in which the platform writes and reads dates.
import { DAY, formatTime, HOUR, MINUTE, parseTime, SECOND } from './time.js';

const MONTHS = [
  'January',
  'February',
  'March',
  'April',
  'May',
  'June',
  'July',
  'August',
  'September',
  'October',
  'November',
  'December',
];
const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];
const TOKEN = /'[^']*'|([a-zA-Z])\1*|[^]/g;

export const pad = (value: number | string, width = 2): string =>
  String(value).padStart(width, '0');

/** Formats with a Java date pattern, such as `dd MMM yyyy HH:mm`. */
export function formatPattern(ms: number, pattern: string): string {
  const date = new Date(ms);
  const named = (names: readonly string[], index: number, width: number) =>
    width > 3 ? names[index]! : names[index]!.slice(0, 3);
  return pattern.replace(TOKEN, (token) => {
    const width = token.length;
    switch (token[0]) {
      case "'":
        return token.slice(1, -1) || "'";
      case 'y':
      case 'Y':
        return width === 2 ? pad(date.getUTCFullYear() % 100) : String(date.getUTCFullYear());
      case 'M':
        return width > 2
          ? named(MONTHS, date.getUTCMonth(), width)
          : pad(date.getUTCMonth() + 1, width);
      case 'd':
        return pad(date.getUTCDate(), width);
      case 'D':
        return pad(Math.floor((ms - Date.UTC(date.getUTCFullYear(), 0, 1)) / DAY) + 1, width);
      case 'E':
        return named(WEEKDAYS, date.getUTCDay(), width);
      case 'u':
        return String(date.getUTCDay() || 7);
      case 'H':
        return pad(date.getUTCHours(), width);
      case 'h':
        return pad(date.getUTCHours() % 12 || 12, width);
      case 'm':
        return pad(date.getUTCMinutes(), width);
      case 's':
        return pad(date.getUTCSeconds(), width);
      case 'S':
        return pad(date.getUTCMilliseconds(), 3);
      case 'a':
        return date.getUTCHours() < 12 ? 'AM' : 'PM';
      case 'z':
        return 'UTC';
      case 'Z':
        return '+0000';
      case 'X':
        return 'Z';
      default:
        return token;
    }
  });
}

/** A time from its parts, each under its letter in a pattern. */
export function assembleTime(
  parts: Readonly<Record<string, string | undefined>>,
): number | undefined {
  const { y = '1970', M = '1', d = '1', m = '0', s = '0', a } = parts;
  const month = /^\d+$/.test(M)
    ? M
    : MONTHS.findIndex((name) => name.toLowerCase().startsWith(M.toLowerCase())) + 1;
  const hour = a
    ? (Number(parts.h ?? parts.H ?? 0) % 12) + (a.toUpperCase() === 'PM' ? 12 : 0)
    : (parts.H ?? parts.h ?? 0);
  return parseTime(
    `${y.length === 2 ? `20${y}` : y}-${pad(month)}-${pad(d)} ${pad(hour)}:${pad(m)}:${pad(s)}`,
  );
}

function parserFor(pattern: string): { expression: RegExp; letters: string[] } {
  const letters: string[] = [];
  const source = pattern.replace(TOKEN, (token, letter?: string) => {
    if (!letter) return token.replace(/^'(.+)'$/, '$1').replace(/[^\w\s]/g, '\\$&');
    letters.push(letter);
    return 'EazZX'.includes(letter) || (letter === 'M' && token.length > 2)
      ? '([\\w+:-]+)'
      : `(\\d{1,${Math.max(token.length, letter === 'y' && token.length !== 2 ? 4 : 2)}})`;
  });
  return { expression: new RegExp(`^${source}`), letters };
}

/** The same pattern is nearly always asked for again. */
let latest: { pattern: string; expression: RegExp; letters: string[] } | undefined;

export function parsePattern(text: string, pattern: string): number | undefined {
  if (latest?.pattern !== pattern) latest = { pattern, ...parserFor(pattern) };
  const { expression, letters } = latest;
  const found = expression.exec(text.trim());
  return found
    ? assembleTime(Object.fromEntries(letters.map((letter, index) => [letter, found[index + 1]])))
    : undefined;
}

/** The stored format, and then the platform's fallbacks, which try the month before the day. */
export function parseLoosely(text: string): number | undefined {
  const exact = parseTime(text);
  if (exact !== undefined) return exact;
  const [, first = '', second, third, H, m, s, a] =
    /^(\d{1,4})[-/.](\d{1,2})[-/.](\d{1,4})(?:[ T](\d{1,2})[:.](\d{1,2})(?:[:.](\d{1,2}))?(?: ?([AP]M))?)?/i.exec(
      text.trim(),
    ) ?? [];
  if (first === '') return undefined;
  const time = { H, m, s, a };
  if (first.length === 4) return assembleTime({ y: first, M: second, d: third, ...time });
  // Each format with dots has the day first.
  const monthFirst = /^\s*\d+\./.test(text)
    ? undefined
    : assembleTime({ M: first, d: second, y: third, ...time });
  return monthFirst ?? assembleTime({ d: first, M: second, y: third, ...time });
}

export interface DateFormats {
  date: string;
  time: string;
}

/** Text in a user's formats, and failing that in any that the platform falls back on. */
export function parseDisplayed(text: string, { date, time }: DateFormats): number | undefined {
  const hasTime = /\d[ T]\d\d?[:.]\d/.test(text);
  const patterns = hasTime ? [`${date} ${time}`, `${date} HH:mm:ss`, `${date} HH:mm`] : [date];
  for (const pattern of patterns) {
    const ms = parsePattern(text, pattern);
    if (ms !== undefined) return ms;
  }
  return parseLoosely(text);
}

export const formatDate = (ms: number): string => formatTime(ms).slice(0, 10);

/** A length of time: `d HH:mm:ss` or `HH:mm:ss`. */
export function parseSpan(text: string): number | undefined {
  const [found, days = 0, hours, minutes, seconds = 0] =
    /^(?:(\d+) )?(\d{1,2}):(\d{1,2})(?::(\d{1,2}))?$/.exec(text.trim()) ?? [];
  if (!found) return undefined;
  return (
    Number(days) * DAY + Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * SECOND
  );
}
