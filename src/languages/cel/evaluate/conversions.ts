// `int(x)` and its like.
import { allocate } from '../../../core/budget.ts';
import { quote } from '../../../core/wording.ts';
import { formatFloat } from '../../go/floats.ts';
import { parseFloat64 } from '../../go/numerals.ts';
import { decodeUtf8 } from '../../go/strings.ts';
import { parseDuration, SECOND, unixSeconds } from '../../go/time.ts';
import { formatRfc3339, parseRfc3339 } from '../../go/time-layout.ts';
import {
  bool,
  bytes,
  double,
  duration,
  dyn,
  type Functions,
  type Implementation,
  int,
  overload,
  string,
  timestamp,
  uint,
} from './overloads.ts';
import { formatDuration } from './time.ts';
import {
  CelError,
  checkedInt,
  Duration,
  Struct,
  Timestamp,
  typeOf,
  TypeValue,
  Uint,
  type Value,
} from './value.ts';

const BOOLS = new Map([
  ...['1', 't', 'T', 'true', 'True', 'TRUE'].map((word) => [word, true] as const),
  ...['0', 'f', 'F', 'false', 'False', 'FALSE'].map((word) => [word, false] as const),
]);

export const CONVERSIONS: Functions = {
  dyn: [overload([dyn], (value) => value)],
  type: [overload([dyn], (value) => (value instanceof Struct ? undefined : new TypeValue(typeOf(value))))],
  bool: [overload([bool], (value) => value), reading('a bool', (text) => BOOLS.get(text))],
  int: [
    overload([int], (value) => value),
    overload([uint], ({ value }) => checkedInt(value)),
    overload([double], (value) => checkedInt(truncated(value, value > -(2 ** 63)))),
    overload([duration], ({ nanoseconds }) => nanoseconds),
    overload([timestamp], (time) => unixSeconds(time)),
    reading('an int', (text) => (/^[+-]?0*\d{1,20}$/.test(text) ? checkedInt(BigInt(text)) : undefined)),
  ],
  uint: [
    overload([uint], (value) => value),
    overload([int], (value) => new Uint(value)),
    overload([double], (value) => new Uint(truncated(value, value >= 0))),
    reading('a uint', (text) => (/^0*\d{1,20}$/.test(text) ? new Uint(BigInt(text)) : undefined)),
  ],
  double: [
    overload([double], (value) => value),
    overload([int], Number),
    overload([uint], ({ value }) => Number(value)),
    reading('a double', parseFloat64),
  ],
  string: [
    overload([string], (value) => value),
    overload([bool], String),
    overload([int], String),
    overload([uint], ({ value }) => String(value)),
    overload([double], (value) => formatFloat(value)),
    overload([bytes], decode),
    overload([duration], formatDuration),
    overload([timestamp], (time) => formatRfc3339(time)),
  ],
  bytes: [overload([bytes], (value) => value), overload([string], encode)],
  // cel-go declares duration(int) too, but it always fails.
  duration: [overload([duration], (value) => value), overload([string], readDuration)],
  timestamp: [
    overload([timestamp], (value) => value),
    overload([int], (seconds) => new Timestamp(seconds * SECOND)),
    overload([string], readTimestamp),
  ],
};

function readDuration(text: string): Duration {
  return new Duration(parseDuration(text) ?? unreadable(text, 'a duration, such as "1m30s"'));
}

export function readTimestamp(text: string): Timestamp {
  const { nanoseconds, offset } =
    parseRfc3339(text) ?? unreadable(text, 'a time, such as "2030-01-31T12:00:00Z"');
  return new Timestamp(nanoseconds, offset);
}

export function unreadable(text: string, wanted: string): never {
  throw new CelError(`cannot read ${quote(text)} as ${wanted}`);
}

function reading(wanted: string, read: (text: string) => Value | undefined): Implementation {
  return overload([string], (text) => read(text) ?? unreadable(text, wanted));
}

function truncated(value: number, isLargeEnough: boolean): bigint {
  if (!isLargeEnough || value === Infinity)
    throw new CelError(`${formatFloat(value)} is out of the integer's range`);
  return BigInt(Math.trunc(value));
}

function encode(text: string): Uint8Array {
  allocate(3 * text.length);
  return Buffer.from(text);
}

function decode(value: Uint8Array): string {
  allocate(2 * value.length);
  const text = decodeUtf8(value);
  if (text === undefined) throw new CelError('these bytes are not UTF-8');
  return text;
}
