// Dates. A time is seconds since 1970, or "broken down" into an array. The local time zone is taken to be UTC.
import { printable } from '../../../../core/wording.ts';
import { dayOfYear, fromMilliseconds, SECOND, ZERO_TIME } from '../../../go/time.ts';
import { formatTime, fullYear, MONTHS, WEEKDAYS } from '../../../go/time-layout.ts';
import { unsupported } from '../../../run-errors.ts';
import { Misapplied, preview } from '../errors.ts';
import { isList, type List, type Value } from '../value.ts';
import { type Builtins, float, list, ofValues, text } from './define.ts';
import { replace } from './strings.ts';

const toDate = ofValues((input) => strftime(input, '%Y-%m-%dT%H:%M:%SZ'));
const fromDate = ofValues((input) => strptime(text(input), '%Y-%m-%dT%H:%M:%S%z'));
const brokenDown = ofValues((input) => breakDown(float(input)));
const formatted = ofValues((input, layout) => strftime(input, text(layout)));

export const TIME: Builtins = {
  'todate/0': toDate,
  'todateiso8601/0': toDate,
  'fromdate/0': fromDate,
  'fromdateiso8601/0': fromDate,
  'gmtime/0': brokenDown,
  'localtime/0': brokenDown,
  'mktime/0': ofValues((input) => secondsOf(list(input))),
  'strftime/1': formatted,
  'strflocaltime/1': formatted,
  'strptime/1': ofValues((input, layout) => breakDown(strptime(text(input), text(layout)))),
};

function dateAt(seconds: number): Date {
  const date = new Date(Math.trunc(seconds) * 1000);
  const year = date.getUTCFullYear();
  if (!(year >= 0 && year <= 9999)) unsupported('a jq date outside the years 0 to 9999');
  return date;
}

function fractionOf(seconds: number): number {
  return Math.trunc((seconds - Math.floor(seconds)) * 1e9) / 1e9;
}

function breakDown(seconds: number): List {
  const date = dateAt(seconds);
  const toMinute = [
    date.getUTCFullYear(),
    date.getUTCMonth(),
    date.getUTCDate(),
    date.getUTCHours(),
    date.getUTCMinutes(),
  ];
  const days = [date.getUTCDay(), dayOfYear(date) - 1];
  return [...toMinute.map(BigInt), date.getUTCSeconds() + fractionOf(seconds), ...days.map(BigInt)];
}

function secondsOf(parts: List): number {
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0] = parts.slice(0, 8).map(float);
  const midnight = new Date(0).setUTCFullYear(year, month, day);
  return new Date(midnight).setUTCHours(hour, minute, second) / 1000 + fractionOf(second);
}

/** Directives that stand for others. */
const SHORTHANDS: Readonly<Record<string, string>> = {
  '%F': '%Y-%m-%d',
  '%T': '%H:%M:%S',
  '%X': '%H:%M:%S',
  '%R': '%H:%M',
  '%D': '%m/%d/%y',
  '%x': '%m/%d/%y',
  '%r': '%I:%M:%S %p',
  '%c': '%a %b %e %H:%M:%S %Y',
  '%h': '%b',
};

function expand(layout: string): string {
  return replace(layout, /%./gs, (directive) => SHORTHANDS[directive] ?? directive);
}

/** The directives that Go's layouts have too. */
const LAYOUTS: Readonly<Record<string, string>> = {
  '%Y': '2006',
  '%y': '06',
  '%m': '01',
  '%B': 'January',
  '%b': 'Jan',
  '%d': '02',
  '%e': '_2',
  '%j': '002',
  '%A': 'Monday',
  '%a': 'Mon',
  '%H': '15',
  '%I': '03',
  '%p': 'PM',
  '%M': '04',
  '%S': '05',
  '%z': '-0700',
  '%Z': 'MST',
};

const WRITERS: Readonly<Record<string, (date: Date, seconds: number) => string>> = {
  '%w': (date) => String(date.getUTCDay()),
  '%u': (date) => String(date.getUTCDay() || 7),
  '%f': (_, seconds) => String(Math.trunc(fractionOf(seconds) * 1e6)).padStart(6, '0'),
  '%s': (date) => String(date.getTime() / 1000),
  '%%': () => '%',
};

function strftime(time: Value, layout: string): string {
  const seconds = isList(time) ? secondsOf(time) : float(time);
  const date = dateAt(seconds);
  const goTime = { nanoseconds: fromMilliseconds(date.getTime()), offset: 0 };
  return replace(
    expand(layout),
    /%.?/gs,
    (directive) => WRITERS[directive]?.(date, seconds) ?? formatTime(goTime, directiveIn(LAYOUTS, directive)),
  );
}

const DEFAULT_FIELDS = {
  year: 1900,
  month: 1,
  day: 1,
  hour: 0,
  minute: 0,
  second: 0,
  fraction: 0,
  offset: 0,
  ignored: 0,
};

type Reader = [field: keyof typeof DEFAULT_FIELDS, pattern: RegExp, read?: (written: string) => number];

const named = (field: Reader[0], names: string[], length?: number): Reader => {
  const words = names.map((name) => name.slice(0, length).toLowerCase());
  return [field, new RegExp(words.join('|'), 'iy'), (word) => words.indexOf(word.toLowerCase()) + 1];
};

/** A number takes two digits where it can, and must then be in range. */
const READERS: Readonly<Record<string, Reader>> = {
  '%Y': ['year', /\d{1,4}/y],
  '%y': ['year', /\d\d?/y, (year) => fullYear(Number(year))],
  '%m': ['month', /0[1-9]|1[0-2]|[1-9](?!\d)/y],
  '%B': named('month', MONTHS),
  '%b': named('month', MONTHS, 3),
  '%d': ['day', /0[1-9]|[12]\d|3[01]|[1-9](?!\d)/y],
  '%e': ['day', / ?(?:0[1-9]|[12]\d|3[01]|[1-9](?!\d))/y],
  '%A': named('ignored', WEEKDAYS),
  '%a': named('ignored', WEEKDAYS, 3),
  '%H': ['hour', /[01]\d|2[0-3]|\d(?!\d)/y],
  '%M': ['minute', /[0-5]\d|\d(?!\d)/y],
  '%S': ['second', /[0-5]\d|60|\d(?!\d)/y],
  '%f': ['fraction', /\d{1,6}/y, (digits) => Number(`0.${digits}`)],
  '%z': ['offset', /Z|[+-]\d\d(?::?\d\d)?/y, offsetSeconds],
  '%%': ['ignored', /%/y],
};

function offsetSeconds(zone: string): number {
  const digits = zone.replace(/\D/g, '');
  return (zone.startsWith('-') ? -60 : 60) * (Number(digits.slice(0, 2)) * 60 + Number(digits.slice(2)));
}

function strptime(written: string, layout: string): number {
  const time = { ...DEFAULT_FIELDS };
  let at = 0;
  for (const [part] of expand(layout).matchAll(/%.?|[^%]+/gs)) {
    let found = written.startsWith(part, at) ? part : undefined;
    if (part.startsWith('%')) {
      const [field, pattern, read = Number] = directiveIn(READERS, part);
      pattern.lastIndex = at;
      found = pattern.exec(written)?.[0];
      time[field] = read(found ?? '');
    }
    if (found === undefined) throw new Misapplied(`failed to parse it with ${preview(layout)}`);
    at += found.length;
  }
  if (at < written.length) throw new Misapplied(`failed to parse it with ${preview(layout)}`);
  const { year, month, day, hour, minute, second, fraction, offset } = time;
  const seconds = secondsOf([year, month - 1, day, hour, minute, second + fraction]) - offset;
  // gojq takes Go's zero time for a failure.
  if (seconds === Number(ZERO_TIME / SECOND)) throw new Misapplied();
  return seconds;
}

function directiveIn<Entry>(table: Readonly<Record<string, Entry>>, directive: string): Entry {
  const entry = table[directive];
  if (!entry) unsupported(`the jq date directive ${printable(directive)}`);
  return entry;
}
