import { quote } from '../../../../core/wording.ts';
import { formatDuration, parseDuration, SECOND, unixSeconds, ZERO_TIME } from '../../../go/time.ts';
import { formatTime, parseTime } from '../../../go/time-layout.ts';
import { unsupported } from '../../../run-errors.ts';
import type { Family } from '../call.ts';
import { fail } from '../errors.ts';
import { show } from '../format.ts';
import { Time } from '../time.ts';
import { Integer, typeOf, type Value } from '../value.ts';

const HTML_DATE = '2006-01-02';

export function dates(now: Time): Family {
  /** Sprig takes a time or whole seconds since 1970. For anything else, even a timestamp string, it uses now. */
  function timeOf(value: Value): Time {
    if (typeof value === 'bigint') return new Time(value * SECOND);
    if (value instanceof Integer && value.type === 'int64') return timeOf(value.value);
    return value instanceof Time ? value : now;
  }

  function dateInZone(layout: string, value: Value, zone: string): string {
    if (!['', 'UTC', 'Local'].includes(zone)) unsupported(`the time zone ${quote(zone)}`);
    return formatTime(new Time(timeOf(value).nanoseconds), layout);
  }

  return {
    now: () => now,
    date: (layout: string, value: Value) => dateInZone(layout, value, 'UTC'),
    dateInZone,
    date_in_zone: dateInZone,
    htmlDate: (value: Value) => dateInZone(HTML_DATE, value, 'UTC'),
    htmlDateInZone: (value: Value, zone: string) => dateInZone(HTML_DATE, value, zone),
    unixEpoch: (time: Time) => String(unixSeconds(time)),
    ago: (value: Value) => formatDuration(now.since(timeOf(value), SECOND)),
    duration,

    toDate: (layout: string, text: string) => toDate(layout, text) ?? new Time(ZERO_TIME),
    mustToDate: (layout: string, text: string) =>
      toDate(layout, text) ?? fail(`${quote(text)} is no time in the layout ${quote(layout)}`),
    dateModify,
    date_modify: dateModify,
    mustDateModify,
    must_date_modify: mustDateModify,
  };
}

function toDate(layout: string, text: string): Time | undefined {
  const parsed = parseTime(layout, text);
  return parsed && new Time(parsed.nanoseconds, parsed.offset);
}

function dateModify(change: string, time: Time): Time {
  return time.plus(parseDuration(change) ?? 0n);
}

function mustDateModify(change: string, time: Time): Time {
  return time.plus(parseDuration(change) ?? fail(`${quote(change)} is no duration, such as "1h30m"`));
}

/** Only an int64 or a string of digits counts as seconds. */
function duration(value: Value): string {
  const counts = typeOf(value) === 'int64' || (typeof value === 'string' && /^[-+]?\d{1,18}$/.test(value));
  return formatDuration(BigInt.asIntN(64, BigInt(counts ? show(value) : 0) * SECOND));
}
