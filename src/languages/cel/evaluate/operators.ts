// CEL's operators, but for those that need not run all their operands, and its functions of strings.
import { allocate } from '../../../core/budget.ts';
import { printable, quote } from '../../../core/wording.ts';
import { compileRegexp } from '../../go/regexp.ts';
import { includes, runesOf } from '../../go/strings.ts';
import {
  bool,
  bytes,
  double,
  duration,
  dyn,
  type Functions,
  type Implementation,
  int,
  list,
  map,
  overload,
  string,
  timestamp,
  uint,
} from './overloads.ts';
import {
  allocateItems,
  CelError,
  checkedInt,
  compare,
  Duration,
  equals,
  type List,
  Timestamp,
  Uint,
  type Value,
} from './value.ts';

export const OPERATORS: Functions = {
  ...orderings(compare),
  '==': [overload([dyn, dyn], equals)],
  '!=': [overload([dyn, dyn], (a, b) => equals(a, b) !== true)],
  '!': [overload([bool], (a) => !a)],
  in: [
    overload([dyn, list], (wanted, items) => items.some((item) => equals(wanted, item))),
    overload([dyn, map], (key, entries) => entries.get(key) !== undefined),
  ],
  '+': [
    ...integers((a, b) => a + b),
    overload([double, double], (a, b) => a + b),
    overload([string, string], joinStrings),
    overload([bytes, bytes], joinBytes),
    overload([list, list], joinLists),
    overload([duration, duration], (a, b) => new Duration(a.nanoseconds + b.nanoseconds)),
    overload([timestamp, duration], (time, by) => later(time, by.nanoseconds)),
    overload([duration, timestamp], (by, time) => later(time, by.nanoseconds)),
  ],
  '-': [
    ...integers((a, b) => a - b),
    overload([double, double], (a, b) => a - b),
    overload([duration, duration], (a, b) => new Duration(a.nanoseconds - b.nanoseconds)),
    overload([timestamp, timestamp], (a, b) => new Duration(a.nanoseconds - b.nanoseconds)),
    overload([timestamp, duration], (time, by) => later(time, -by.nanoseconds)),
    overload([int], (a) => checkedInt(-a)),
    overload([double], (a) => -a),
    overload([duration], (a) => new Duration(-a.nanoseconds)),
  ],
  '*': [...integers((a, b) => a * b), overload([double, double], (a, b) => a * b)],
  '/': [...integers((a, b) => a / divisor(b)), overload([double, double], (a, b) => a / b)],
  '%': integers((a, b) => a % divisor(b)),

  size: [
    overload([string], (text) => BigInt(runesOf(text).length)),
    overload([bytes], ({ length }) => BigInt(length)),
    overload([list], ({ length }) => BigInt(length)),
    overload([map], ({ keys }) => BigInt(keys.length)),
  ],
  contains: [overload([string, string], includes)],
  startsWith: [overload([string, string], (text, prefix) => text.startsWith(prefix))],
  endsWith: [overload([string, string], (text, suffix) => text.endsWith(suffix))],
  matches: [overload([string, string], matches)],
};

/** `<` and its like, from a function that orders two values, or returns nothing for types that it does not know. */
export function orderings(order: (a: Value, b: Value) => number | undefined): Functions {
  const by = (test: (sign: number) => boolean): Implementation[] => [
    overload([dyn, dyn], (a, b) => {
      const sign = order(a, b);
      if (Number.isNaN(sign)) throw new CelError('NaN is neither less nor more than anything');
      return sign === undefined ? undefined : test(sign);
    }),
  ];
  return {
    '<': by((sign) => sign < 0),
    '<=': by((sign) => sign <= 0),
    '>': by((sign) => sign > 0),
    '>=': by((sign) => sign >= 0),
  };
}

export function divisor(value: bigint): bigint {
  if (value === 0n) throw new CelError('division by zero');
  return value;
}

function integers(operate: (a: bigint, b: bigint) => bigint): Implementation[] {
  return [
    overload([int, int], (a, b) => checkedInt(operate(a, b))),
    overload([uint, uint], (a, b) => new Uint(operate(a.value, b.value))),
  ];
}

function later({ nanoseconds, offset }: Timestamp, by: bigint): Timestamp {
  return new Timestamp(nanoseconds + by, offset);
}

function joinStrings(a: string, b: string): string {
  allocate(2 * (a.length + b.length));
  return a + b;
}

function joinBytes(a: Uint8Array, b: Uint8Array): Uint8Array {
  allocate(a.length + b.length);
  return Buffer.concat([a, b]);
}

function joinLists(a: List, b: List): List {
  allocateItems(a.length + b.length);
  return [...a, ...b];
}

function matches(text: string, pattern: string): boolean {
  const regexp = compileRegexp(pattern);
  if (typeof regexp === 'string')
    throw new CelError(`${quote(pattern)} is no regular expression: ${printable(regexp, 120)}`);
  return regexp.test(text);
}
