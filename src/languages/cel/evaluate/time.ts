// The parts of timestamps and durations, and how they are written.
import { spend } from '../../../core/budget.ts';
import { quote } from '../../../core/text/printable.ts';
import { dayOfYear, HOUR, MILLISECOND, MINUTE, SECOND } from '../../go/time.ts';
import { duration, type Functions, type Implementation, overload, string, timestamp } from './overloads.ts';
import { CelError, type Duration, type Timestamp } from './value.ts';

/** Months, and days of the month, week and year, count from 0. Only `getDate` counts from 1. */
export const TIME_PARTS: Functions = {
  getFullYear: ofDate((date) => date.getUTCFullYear()),
  getMonth: ofDate((date) => date.getUTCMonth()),
  getDate: ofDate((date) => date.getUTCDate()),
  getDayOfMonth: ofDate((date) => date.getUTCDate() - 1),
  getDayOfWeek: ofDate((date) => date.getUTCDay()),
  getDayOfYear: ofDate((date) => dayOfYear(date) - 1),
  getHours: [...ofDate((date) => date.getUTCHours()), inUnits(HOUR)],
  getMinutes: [...ofDate((date) => date.getUTCMinutes()), inUnits(MINUTE)],
  getSeconds: [...ofDate((date) => date.getUTCSeconds()), inUnits(SECOND)],
  getMilliseconds: [...ofDate((date) => date.getUTCMilliseconds()), inUnits(MILLISECOND)],
};

export function unixSeconds({ nanoseconds }: Timestamp): bigint {
  return floorDivide(nanoseconds, SECOND);
}

/** Go's `RFC3339Nano`. */
export function formatTimestamp(time: Timestamp): string {
  const { nanoseconds, offset } = time;
  const fraction = `.${String(nanoseconds - unixSeconds(time) * SECOND).padStart(9, '0')}`.replace(
    /\.?0*$/,
    '',
  );
  const distance = dateAt(offset < 0n ? -offset : offset)
    .toISOString()
    .slice(11, 16);
  const zone = offset === 0n ? 'Z' : `${offset < 0n ? '-' : '+'}${distance}`;
  return (
    dateAt(nanoseconds + offset)
      .toISOString()
      .slice(0, 19) +
    fraction +
    zone
  );
}

export function formatDuration({ nanoseconds }: Duration): string {
  const seconds = Number(nanoseconds / SECOND) + Number(nanoseconds % SECOND) / 1e9;
  return `${String(seconds).includes('e') ? seconds.toFixed(9).replace(/0+$/, '') : seconds}s`;
}

function ofDate(part: (date: Date) => number): Implementation[] {
  return [
    overload([timestamp], ({ nanoseconds }) => BigInt(part(dateAt(nanoseconds)))),
    overload([timestamp, string], ({ nanoseconds }, zone) =>
      BigInt(part(dateAt(nanoseconds + offsetOf(zone, dateAt(nanoseconds))))),
    ),
  ];
}

/** The whole duration is counted, so 90 seconds are 90 and not 30. */
function inUnits(unit: bigint): Implementation {
  return overload([duration], ({ nanoseconds }) => nanoseconds / unit);
}

/** A zone is a name such as `Europe/Paris`, or an offset such as `+02:00`. The local one is taken to be UTC. */
function offsetOf(zone: string, date: Date): bigint {
  if (zone === '' || zone === 'UTC' || zone === 'Local') return 0n;
  const written = zone.includes(':') ? zone : namedOffset(zone, date);
  const [, sign, hours, minutes = 0] = /^([+-]?)(\d{1,4}):(\d{1,4})$/.exec(written) ?? [];
  if (hours === undefined) throw new CelError(`${quote(zone)} is no time zone`);
  return (BigInt(hours) * HOUR + BigInt(minutes) * MINUTE) * (sign === '-' ? -1n : 1n);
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

function dateAt(nanoseconds: bigint): Date {
  return new Date(Number(floorDivide(nanoseconds, MILLISECOND)));
}

function floorDivide(value: bigint, unit: bigint): bigint {
  return value / unit - (value % unit < 0n ? 1n : 0n);
}
