// The parts of timestamps and durations, and how a duration is written.
import { spend } from '../../../core/budget.ts';
import { quote } from '../../../core/wording.ts';
import { dayOfYear, HOUR, inUnits, MILLISECOND, MINUTE, SECOND, wallClock } from '../../go/time.ts';
import { duration, type Functions, type Implementation, overload, string, timestamp } from './overloads.ts';
import { CelError, type Duration } from './value.ts';

/** Months, and days of the month, week and year, count from 0. Only `getDate` counts from 1. */
export const TIME_PARTS: Functions = {
  getFullYear: ofDate((date) => date.getUTCFullYear()),
  getMonth: ofDate((date) => date.getUTCMonth()),
  getDate: ofDate((date) => date.getUTCDate()),
  getDayOfMonth: ofDate((date) => date.getUTCDate() - 1),
  getDayOfWeek: ofDate((date) => date.getUTCDay()),
  getDayOfYear: ofDate((date) => dayOfYear(date) - 1),
  getHours: [...ofDate((date) => date.getUTCHours()), counted(HOUR)],
  getMinutes: [...ofDate((date) => date.getUTCMinutes()), counted(MINUTE)],
  getSeconds: [...ofDate((date) => date.getUTCSeconds()), counted(SECOND)],
  getMilliseconds: [...ofDate((date) => date.getUTCMilliseconds()), counted(MILLISECOND)],
};

export function formatDuration({ nanoseconds }: Duration): string {
  const seconds = inUnits(nanoseconds, SECOND);
  return `${String(seconds).includes('e') ? seconds.toFixed(9).replace(/0+$/, '') : seconds}s`;
}

function ofDate(part: (date: Date) => number): Implementation[] {
  return [
    overload([timestamp], ({ nanoseconds }) => BigInt(part(wallClock({ nanoseconds, offset: 0 })))),
    overload([timestamp, string], ({ nanoseconds }, zone) =>
      BigInt(part(wallClock({ nanoseconds, offset: offsetOf(zone, nanoseconds) }))),
    ),
  ];
}

/** The whole duration is counted, so 90 seconds are 90 and not 30. */
function counted(unit: bigint): Implementation {
  return overload([duration], ({ nanoseconds }) => nanoseconds / unit);
}

/** A zone is a name such as `Europe/Paris`, or an offset such as `+02:00`. The local one is taken to be UTC. */
function offsetOf(zone: string, nanoseconds: bigint): number {
  if (zone === '' || zone === 'UTC' || zone === 'Local') return 0;
  const written = zone.includes(':') ? zone : namedOffset(zone, wallClock({ nanoseconds, offset: 0 }));
  const [, sign, hours, minutes = 0] = /^([+-]?)(\d{1,4}):(\d{1,4})$/.exec(written) ?? [];
  if (hours === undefined) throw new CelError(`${quote(zone)} is no time zone`);
  return (Number(hours) * 60 + Number(minutes)) * (sign === '-' ? -1 : 1);
}

function namedOffset(timeZone: string, date: Date): string {
  spend(2000);
  try {
    const written = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }).format(date);
    return /GMT([+-]\d+:\d+)/.exec(written)?.[1] ?? '0:0';
  } catch {
    return '';
  }
}
