// Go's layouts, which show how the time 2006-01-02 15:04:05 -0700 would be written.
import { spend } from '../../core/budget.ts';
import { unsupported } from '../run-errors.ts';
import { dayOfYear, fractionOf, MILLISECOND, type Time, wallClock } from './time.ts';

const RFC_3339 = '2006-01-02T15:04:05.999999999Z07:00';

export const MONTHS =
  'January February March April May June July August September October November December'.split(' ');
export const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

/** Splits a layout into literal text and, at the odd places, the parts of a time. */
const PART =
  /(January|Jan(?![a-z])|Monday|Mon(?![a-z])|MST|2006|002|__2|_2(?!006)|0[1-6]|15|[1-5]|PM|pm|[-Z]07(?::00:00|0000|:00|00)?|[.,](?:0+|9+)(?!\d))/;

const FIELDS = {
  year: (date: Date) => date.getUTCFullYear(),
  shortYear: (date: Date) => Math.max(date.getUTCFullYear(), 0) % 100,
  month: (date: Date) => date.getUTCMonth() + 1,
  day: (date: Date) => date.getUTCDate(),
  yearDay: dayOfYear,
  weekday: (date: Date) => date.getUTCDay() + 1,
  hour: (date: Date) => date.getUTCHours(),
  shortHour: (date: Date) => date.getUTCHours() % 12 || 12,
  half: (date: Date) => (date.getUTCHours() < 12 ? 1 : 2),
  minute: (date: Date) => date.getUTCMinutes(),
  second: (date: Date) => date.getUTCSeconds(),
};

type Field = keyof typeof FIELDS;

/** For each part, its field and how that is shown: the width of a number, or the names of the values 1, 2 and so on. */
const PARTS: Partial<Record<string, readonly [Field, number | readonly string[]]>> = {
  '2006': ['year', 4],
  '06': ['shortYear', 2],
  January: ['month', MONTHS],
  Jan: ['month', MONTHS.map((name) => name.slice(0, 3))],
  '01': ['month', 2],
  '1': ['month', 1],
  Monday: ['weekday', WEEKDAYS],
  Mon: ['weekday', WEEKDAYS.map((name) => name.slice(0, 3))],
  '02': ['day', 2],
  _2: ['day', 2],
  '2': ['day', 1],
  '002': ['yearDay', 3],
  __2: ['yearDay', 3],
  '15': ['hour', 2],
  '03': ['shortHour', 2],
  '3': ['shortHour', 1],
  PM: ['half', ['AM', 'PM']],
  pm: ['half', ['am', 'pm']],
  '04': ['minute', 2],
  '4': ['minute', 1],
  '05': ['second', 2],
  '5': ['second', 1],
};

export function formatRfc3339(time: Time): string {
  return formatTime(time, RFC_3339);
}

export function parseRfc3339(text: string): Time | undefined {
  return parseTime(RFC_3339, text);
}

export function formatTime(time: Time, layout: string): string {
  spend(layout.length);
  const clock = wallClock(time);
  return layout
    .split(PART)
    .map((part, at) => (at % 2 ? formatPart(time, clock, part) : part))
    .join('');
}

function formatPart(time: Time, clock: Date, part: string): string {
  const [field, form = 0] = PARTS[part] ?? [];
  if (!field)
    return /^[.,]/.test(part) ? formatFraction(fractionOf(time), part) : formatZone(time.offset, part);
  const value = FIELDS[field](clock);
  if (typeof form !== 'number') return form[value - 1] ?? '';
  return (value < 0 ? '-' : '') + String(Math.abs(value)).padStart(form, part.startsWith('_') ? ' ' : '0');
}

function formatFraction(nanoseconds: bigint, part: string): string {
  const text =
    part.charAt(0) +
    String(nanoseconds)
      .padStart(9, '0')
      .slice(0, part.length - 1);
  return part.endsWith('9') ? text.replace(/[.,]?0*$/, '') : text;
}

function formatZone(offset: number, part: string): string {
  if (part === 'MST') return offset === 0 ? 'UTC' : formatZone(offset, '-0700');
  if (part.startsWith('Z') && offset === 0) return 'Z';
  const numbers = [Math.trunc(Math.abs(offset) / 60), Math.abs(offset) % 60, 0];
  return (
    (offset < 0 ? '-' : '+') + part.slice(1).replace(/\d\d/g, () => String(numbers.shift()).padStart(2, '0'))
  );
}

/** What has been read of a time so far. */
type TimeFields = Partial<Record<Field | 'fraction' | 'offset', number>>;

/** Gives nothing for a text that does not follow the layout, or that names no real time. */
export function parseTime(layout: string, text: string): Time | undefined {
  spend(layout.length);
  const fields: TimeFields = {};
  const parts = layout.split(PART);
  let rest = text;
  for (const [at, part] of parts.entries()) {
    const length = at % 2 ? readPart(part, rest, fields) : readLiteral(part, rest);
    if (length === undefined) return undefined;
    rest = rest.slice(length);
    // Seconds may have a fraction even where the layout shows none.
    if (at % 2 && PARTS[part]?.[0] === 'second' && !/^[.,]/.test(parts[at + 2] ?? '')) {
      rest = rest.slice(readPart('.9', rest, fields));
    }
  }
  return rest === '' ? timeOf(fields) : undefined;
}

/** Returns how many characters it took. A run of spaces in the layout matches any number of spaces. */
function readLiteral(literal: string, text: string): number | undefined {
  let at = 0;
  for (const character of literal.replace(/ +/g, ' ')) {
    if (!text.startsWith(character, at) && !(character === ' ' && at === text.length)) return undefined;
    if (character !== ' ') at += character.length;
    else while (text[at] === ' ') at++;
  }
  return at;
}

/** Reads the part from the start of `text` into `fields`, and returns how many characters it took. */
function readPart(part: string, text: string, fields: TimeFields): number | undefined {
  const [field, form = 0] = PARTS[part] ?? [];
  if (!field) return /^[.,]/.test(part) ? readFraction(part, text, fields) : readZone(part, text, fields);
  if (field === 'yearDay') unsupported('reading the day of the year');
  if (typeof form !== 'number') {
    const fold = (name: string): string => (field === 'half' ? name : name.toLowerCase());
    const index = form.findIndex((name) => fold(name) === fold(text.slice(0, name.length)));
    fields[field] = index + 1;
    return form[index]?.length;
  }
  const loose = part === '_2' ? /^ ?\d\d?/ : /^\d\d?/;
  const [digits] = (form === 4 ? /^\d{4}/ : part.startsWith('0') ? /^\d\d/ : loose).exec(text) ?? [];
  fields[field] = Number(digits);
  return digits?.length;
}

function readFraction(part: string, text: string, fields: TimeFields): number | undefined {
  const isFixed = part.endsWith('0');
  const [found = ''] = /^[.,]\d+/.exec(isFixed ? text.slice(0, part.length) : text) ?? [];
  fields.fraction = Number(found.slice(1, 10).padEnd(9, '0'));
  return isFixed && found.length < part.length ? undefined : found.length;
}

function readZone(part: string, text: string, fields: TimeFields): number | undefined {
  if (part === 'MST') return text.startsWith('UTC') ? 3 : unsupported('reading the name of a time zone');
  if (part.startsWith('Z') && text.startsWith('Z')) return 1;
  const found = text.slice(0, part.length);
  const [hours = 0, minutes = 0] = found.match(/\d\d/g)?.map(Number) ?? [];
  fields.offset = (hours * 60 + minutes) * (found.startsWith('-') ? -1 : 1);
  const shape = (zone: string): string => zone.slice(1).replace(/\d/g, '0');
  return /^[-+]/.test(found) && shape(found) === shape(part) && hours <= 24 && minutes <= 60
    ? part.length
    : undefined;
}

/** The year that two digits stand for. */
export function fullYear(shortYear: number): number {
  return shortYear + (shortYear < 69 ? 2000 : 1900);
}

function timeOf(fields: TimeFields): Time | undefined {
  const { shortYear, month = 1, day = 1, minute = 0, second = 0, fraction = 0, offset = 0 } = fields;
  const year = fields.year ?? (shortYear === undefined ? 0 : fullYear(shortYear));
  const hour = hourOf(fields);
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  // JavaScript takes 30 February for a day in March.
  if (FIELDS.month(date) !== month || hour === undefined || minute > 59 || second > 59) return undefined;
  const milliseconds = date.setUTCHours(hour, minute - offset, second);
  return { nanoseconds: BigInt(milliseconds) * MILLISECOND + BigInt(fraction), offset };
}

function hourOf({ shortHour = 0, hour = shortHour, half }: TimeFields): number | undefined {
  if (hour > 23 || shortHour > 12) return undefined;
  if (half === 2 && hour < 12) return hour + 12;
  return half === 1 && hour === 12 ? 0 : hour;
}
