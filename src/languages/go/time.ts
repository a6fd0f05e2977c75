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
const RFC_3339 =
  /^(\d{4}-\d\d-\d\d)T(\d?\d:\d\d:\d\d)(?:[.,](\d+))?(?:Z|([+-])([01]\d|2[0-4]):([0-5]\d|60))$/;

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

export interface Time {
  /** Since 1970. */
  readonly nanoseconds: bigint;
  /** How far the zone that it was written in is ahead of UTC. */
  readonly offset: bigint;
}

/** What `time.Parse` reads with the layout `RFC3339`. */
export function parseRfc3339(text: string): Time | undefined {
  const [, day, clock, fraction = '', sign, hours = 0, minutes = 0] = RFC_3339.exec(text) ?? [];
  if (!day || !clock) return undefined;
  const written = `${day}T${clock.padStart(8, '0')}.000Z`;
  const date = new Date(written);
  // JavaScript reads 30 February as a day in March.
  if (date.toJSON() !== written) return undefined;
  const offset = (BigInt(hours) * HOUR + BigInt(minutes) * MINUTE) * (sign === '-' ? -1n : 1n);
  const local = BigInt(date.getTime()) * MILLISECOND + BigInt(fraction.slice(0, 9).padEnd(9, '0'));
  return { nanoseconds: local - offset, offset };
}

/** From 1 on 1 January, in UTC. */
export function dayOfYear(date: Date): number {
  const newYear = new Date(date).setUTCMonth(0, 1);
  return (date.getTime() - newYear) / 86_400_000 + 1;
}
