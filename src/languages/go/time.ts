// Go's durations and times, in nanoseconds, for every evaluator.
import { spend } from '../../core/budget.ts';
import { isInt64 } from './integers.ts';

export const MILLISECOND = 1_000_000n;
export const SECOND = 1000n * MILLISECOND;
export const MINUTE = 60n * SECOND;
export const HOUR = 60n * MINUTE;

/** There are two spellings of micro: the sign and the Greek letter. */
const UNITS: Readonly<Record<string, bigint>> = {
  ns: 1n,
  us: 1000n,
  µs: 1000n,
  μs: 1000n,
  ms: MILLISECOND,
  s: SECOND,
  m: MINUTE,
  h: HOUR,
};

const DURATION_PART = /(?=\.?\d)(\d*)(?:\.(\d*))?([nuµμm]?s|m|h)/gy;

/** Go's zero time, which is the start of the year 1. */
export const ZERO_TIME = -62_135_596_800n * SECOND;

export interface Time {
  /** Since 1970. */
  readonly nanoseconds: bigint;
  /** Of its zone, in minutes east of UTC. */
  readonly offset: number;
}

export function fromMilliseconds(milliseconds: number): bigint {
  return BigInt(Math.round(milliseconds)) * MILLISECOND;
}

export function toMilliseconds(nanoseconds: bigint): number {
  return Number(nanoseconds) / 1e6;
}

/** What `time.ParseDuration` reads, such as `1h30m`. */
export function parseDuration(text: string): bigint | undefined {
  spend(text.length);
  const unsigned = text.replace(/^[+-]/, '');
  let total = 0n;
  let read = 0;
  for (const [part, whole = '', fraction = '', name = ''] of unsigned.matchAll(DURATION_PART)) {
    if (Number(whole) > 2 ** 63) return undefined;
    const unit = UNITS[name] ?? 1n;
    const decimals = fraction.slice(0, 18);
    total += BigInt(whole) * unit + (BigInt(decimals) * unit) / 10n ** BigInt(decimals.length);
    read += part.length;
  }
  if (unsigned !== '0' && (read === 0 || read < unsigned.length)) return undefined;
  const duration = text.startsWith('-') ? -total : total;
  return isInt64(duration) ? duration : undefined;
}

/** As `Duration.String` writes it. */
export function formatDuration(nanoseconds: bigint): string {
  if (nanoseconds < 0) return `-${formatDuration(-nanoseconds)}`;
  if (nanoseconds === 0n) return '0s';
  if (nanoseconds < 1000) return `${nanoseconds.toString()}ns`;
  if (nanoseconds < 1e6) return `${Number(nanoseconds) / 1e3}µs`;
  if (nanoseconds < 1e9) return `${Number(nanoseconds) / 1e6}ms`;
  const minutes = Number(nanoseconds / MINUTE);
  const seconds = (Number(nanoseconds % MINUTE) / 1e9).toFixed(9).replace(/\.?0+$/, '');
  return `${minutes >= 60 ? `${Math.floor(minutes / 60)}h` : ''}${minutes > 0 ? `${minutes % 60}m` : ''}${seconds}s`;
}

/** A duration as a float, as `Duration.Seconds` and its like give it. */
export function inUnits(nanoseconds: bigint, unit: bigint): number {
  return Number(nanoseconds / unit) + Number(nanoseconds % unit) / Number(unit);
}

/** The nanoseconds within the time's second. They are never negative, even before 1970. */
export function fractionOf({ nanoseconds }: Time): bigint {
  return ((nanoseconds % SECOND) + SECOND) % SECOND;
}

export function unixSeconds(time: Time): bigint {
  return (time.nanoseconds - fractionOf(time)) / SECOND;
}

export function unixMilliseconds(time: Time): bigint {
  return unixSeconds(time) * 1000n + fractionOf(time) / MILLISECOND;
}

/** A date whose UTC fields show what a clock in the time's zone shows. */
export function wallClock(time: Time): Date {
  return new Date(Number(unixMilliseconds(time)) + time.offset * 60_000);
}

/** In UTC, where 1 January is day 1. */
export function dayOfYear(date: Date): number {
  const newYear = new Date(date).setUTCMonth(0, 1);
  return (date.getTime() - newYear) / 86_400_000 + 1;
}
