// Go's times and durations as a template's values. The local zone is always UTC.
import { clampToInt64, isInt64 } from '../../go/integers.ts';
import { formatDuration, SECOND } from '../../go/time.ts';
import { formatTime } from '../../go/time-layout.ts';
import { unsupported } from '../../run-errors.ts';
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

  plus(nanoseconds: bigint): Time {
    return new Time(this.nanoseconds + nanoseconds, this.offset);
  }

  /** Rounded to `unit`. As in Go, the result is capped at 292 years either way. */
  since(earlier: Time, unit = 1n): bigint {
    const exact = this.nanoseconds - earlier.nanoseconds;
    if (!isInt64(exact)) return clampToInt64(exact);
    return ((exact + (exact < 0 ? -unit : unit) / 2n) / unit) * unit;
  }

  toString(): string {
    return formatTime(this, '2006-01-02 15:04:05.999999999 -0700 MST');
  }
}

export function duration(nanoseconds: bigint): Integer {
  return new Integer(nanoseconds, 'int64', 'time.Duration', formatDuration(nanoseconds));
}
