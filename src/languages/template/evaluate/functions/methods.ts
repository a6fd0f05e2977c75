// The methods of the values that are more than data. Each takes the value itself first.
import { printable } from '../../../../core/wording.ts';
import { parseInt64 } from '../../../go/numerals.ts';
import {
  fractionOf,
  HOUR,
  inUnits,
  MILLISECOND,
  MINUTE,
  SECOND,
  unixMilliseconds,
  unixSeconds,
  wallClock,
  ZERO_TIME,
} from '../../../go/time.ts';
import { formatTime } from '../../../go/time-layout.ts';
import { unsupported } from '../../../run-errors.ts';
import { readSignatures } from '../../signature.ts';
import type { Callable, Family } from '../call.ts';
import { fail } from '../errors.ts';
import { duration, Time } from '../time.ts';
import { Integer, type JsonNumber, Named, type Value } from '../value.ts';
import type { Version } from './versions.ts';

const SIGNATURES = new Map(
  readSignatures(`
  () string: String Original Prerelease Metadata
  () bool: IsZero
  () int: Year Day Hour Minute Second Nanosecond
  () int64: Int64 Unix UnixMilli UnixNano Milliseconds
  () float64: Float64 Seconds Minutes Hours
  () any: Month Weekday Major Minor Patch
  () time.Time: UTC Local
  (string) string: Format
  (time.Duration) time.Time: Add
  (int, int, int) time.Time: AddDate
  (time.Time) time.Duration: Sub
  (time.Time) bool: Before After Equal`),
);

const METHODS: Partial<Record<string, Family>> = {
  'json.Number': {
    String: ({ text }: JsonNumber) => text,
    Int64: ({ text }: JsonNumber) => parseInt64(text) ?? fail(`${text} is no whole number`),
    Float64: ({ text }: JsonNumber) => Number(text),
  },
  'time.Time': {
    String: (time: Time) => time.toString(),
    Format: (time: Time, layout: string) => formatTime(time, layout),
    Year: (time: Time) => wallClock(time).getUTCFullYear(),
    Month: (time: Time) =>
      named(wallClock(time).getUTCMonth() + 1, 'time.Month', formatTime(time, 'January')),
    Day: (time: Time) => wallClock(time).getUTCDate(),
    Weekday: (time: Time) => named(wallClock(time).getUTCDay(), 'time.Weekday', formatTime(time, 'Monday')),
    Hour: (time: Time) => wallClock(time).getUTCHours(),
    Minute: (time: Time) => wallClock(time).getUTCMinutes(),
    Second: (time: Time) => wallClock(time).getUTCSeconds(),
    Nanosecond: (time: Time) => fractionOf(time),
    Unix: (time: Time) => unixSeconds(time),
    UnixMilli: (time: Time) => unixMilliseconds(time),
    UnixNano: (time: Time) => time.nanoseconds,
    UTC: (time: Time) => new Time(time.nanoseconds),
    Local: (time: Time) => new Time(time.nanoseconds),
    Add: (time: Time, { value }: Integer) => time.plus(value),
    AddDate: addDate,
    Sub: (time: Time, other: Time) => duration(time.since(other)),
    Before: (time: Time, other: Time) => time.since(other) < 0,
    After: (time: Time, other: Time) => time.since(other) > 0,
    Equal: (time: Time, other: Time) => time.since(other) === 0n,
    IsZero: (time: Time) => time.nanoseconds === ZERO_TIME,
  },
  'time.Duration': {
    String: (span: Integer) => span.toString(),
    Milliseconds: ({ value }: Integer) => value / MILLISECOND,
    Seconds: ({ value }: Integer) => inUnits(value, SECOND),
    Minutes: ({ value }: Integer) => inUnits(value, MINUTE),
    Hours: ({ value }: Integer) => inUnits(value, HOUR),
  },
  '*semver.Version': {
    String: (version: Version) => version.toString(),
    Original: ({ original }: Version) => original,
    Major: ({ parts }: Version) => new Integer(BigInt(parts.major), 'uint64'),
    Minor: ({ parts }: Version) => new Integer(BigInt(parts.minor), 'uint64'),
    Patch: ({ parts }: Version) => new Integer(BigInt(parts.patch), 'uint64'),
    Prerelease: ({ parts }: Version) => parts.prerelease.join('.'),
    Metadata: ({ parts }: Version) => parts.build.join('.'),
  },
};

/** Gives nothing where Go has no such method. */
export function methodOf(value: Value, name: string): Callable | undefined {
  if (!(value instanceof Named) || !/^[A-Z]/.test(name)) return undefined;
  const signature = SIGNATURES.get(name);
  const method = METHODS[value.type]?.[name];
  if (signature && method) return { signature, implementation: (...args) => method(value, ...args) };
  const hasMore = value.type !== 'json.Number' && value.type !== value.kind;
  return hasMore ? unsupported(`the method ${printable(name)} of a ${value.type}`) : undefined;
}

function named(value: number, type: string, name: string): Integer {
  return new Integer(BigInt(value), 'int', type, name);
}

function addDate(time: Time, years: number, months: number, days: number): Time {
  const date = wallClock(time);
  const moved = date.setUTCFullYear(
    date.getUTCFullYear() + years,
    date.getUTCMonth() + months,
    date.getUTCDate() + days,
  );
  if (Number.isNaN(moved)) unsupported('a time so far from today');
  return time.plus(BigInt(moved - wallClock(time).getTime()) * MILLISECOND);
}
