// Go's times and durations, in nanoseconds. The local zone is always UTC.
import { isInt64 } from '../../go/integers.ts';
import { MILLISECOND, MINUTE, SECOND } from '../../go/time.ts';
import { unsupported } from './errors.ts';
import { formatTime, RFC_3339 } from './time-layout.ts';
import { Integer, Named } from './value.ts';

/** A JavaScript date reaches a little further than this from 1970. */
const FURTHEST = 8_000_000_000_000n * SECOND;

export class Time extends Named {
  readonly type = 'time.Time';
  readonly kind = 'struct';

  constructor(
    /** Since 1970. */
    readonly nanoseconds: bigint,
    /** Minutes east of UTC. */
    readonly offset = 0,
  ) {
    super();
    if (nanoseconds > FURTHEST || nanoseconds < -FURTHEST) unsupported('a time so far from today');
  }

  static ofMilliseconds(milliseconds: number): Time {
    return new Time(BigInt(Math.round(milliseconds)) * MILLISECOND);
  }

  /** The nanoseconds within its second. */
  get fraction(): bigint {
    return ((this.nanoseconds % SECOND) + SECOND) % SECOND;
  }

  get seconds(): bigint {
    return (this.nanoseconds - this.fraction) / SECOND;
  }

  /** A date whose UTC fields show what a clock in this time's zone does. */
  get wallClock(): Date {
    return new Date(Number(this.seconds) * 1000 + this.offset * 60_000);
  }

  plus(nanoseconds: bigint): Time {
    return new Time(this.nanoseconds + nanoseconds, this.offset);
  }

  /** Rounded to `unit`. A duration ends at 292 years either way. */
  since(earlier: Time, unit = 1n): bigint {
    const exact = this.nanoseconds - earlier.nanoseconds;
    if (!isInt64(exact)) return exact < 0 ? -(2n ** 63n) : 2n ** 63n - 1n;
    return ((exact + (exact < 0 ? -unit : unit) / 2n) / unit) * unit;
  }

  toRfc3339(): string {
    return formatTime(this, RFC_3339);
  }

  toString(): string {
    return formatTime(this, '2006-01-02 15:04:05.999999999 -0700 MST');
  }
}

/** The first moment of the year 1. */
export const ZERO_TIME = new Time(-62_135_596_800n * SECOND);

export function duration(nanoseconds: bigint): Integer {
  return new Integer(nanoseconds, 'int64', 'time.Duration', formatDuration(nanoseconds));
}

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
