// jq's operators on values. One that returns nothing does not apply to its operands.
import { allocate } from '../../../core/budget.ts';
import { toInt64 } from '../../go/integers.ts';
import { runesOf, spendOnSearch } from '../../go/strings.ts';
import { describe, JqError, preview } from './errors.ts';
import {
  allocateItems,
  compare,
  type Dictionary,
  dictionaryOf,
  isDictionary,
  isEqual,
  isList,
  isTruthy,
  JsonNumber,
  type List,
  listOf,
  numeric,
  type Numeric,
  spendOnInt,
  type Value,
} from './value.ts';

type Operator = (left: Value, right: Value) => Value;

/** Go cannot repeat a string to this length. */
const LONGEST_REPEAT = 2 ** 31 - 1;

export const add = arithmetic('add', {
  ints: (a, b) => a + b,
  floats: (a, b) => a + b,
  others(a, b) {
    if (a === null || b === null) return a ?? b;
    if (typeof a === 'string' && typeof b === 'string') return joinStrings([a, b]);
    if (isList(a) && isList(b)) return joinLists([a, b]);
    return isDictionary(a) && isDictionary(b) ? dictionaryOf([...a, ...b]) : undefined;
  },
});

const subtract = arithmetic('subtract', {
  ints: (a, b) => a - b,
  floats: (a, b) => a - b,
  others(a, b) {
    if (!isList(a) || !isList(b)) return undefined;
    return listOf(a.filter((item) => !b.some((other) => isEqual(item, other))));
  },
});

const multiply = arithmetic('multiply', {
  ints: (a, b) => a * b,
  floats: (a, b) => a * b,
  others(a, b) {
    if (typeof a === 'string') return repeat(a, numeric(b));
    if (typeof b === 'string') return repeat(b, numeric(a));
    return isDictionary(a) && isDictionary(b) ? deepMerge(a, b) : undefined;
  },
});

const divide = arithmetic('divide', {
  ints: (a, b) => (b === 0n ? byZero('divide', a, b) : a % b === 0n ? a / b : Number(a) / Number(b)),
  floats: (a, b) => (b === 0 ? byZero('divide', a, b) : a / b),
  others(a, b) {
    if (typeof a !== 'string' || typeof b !== 'string') return undefined;
    return a === '' ? [] : split(a, b);
  },
});

const modulo = arithmetic('modulo', {
  ints: (a, b) => (b === 0n ? byZero('modulo', a, b) : a % b),
  floats(a, b) {
    if (Number.isNaN(a) || Number.isNaN(b)) return NaN;
    return Math.abs(b) < 1 ? byZero('modulo', a, b) : saturated(a) % saturated(b);
  },
});

const OPERATORS: Readonly<Record<string, Operator>> = {
  '+': add,
  '-': subtract,
  '*': multiply,
  '/': divide,
  '%': modulo,
  '//': (a, b) => (isTruthy(a) ? a : b),
  '==': isEqual,
  '!=': (a, b) => !isEqual(a, b),
  '<': (a, b) => compare(a, b) < 0,
  '<=': (a, b) => compare(a, b) <= 0,
  '>': (a, b) => compare(a, b) > 0,
  '>=': (a, b) => compare(a, b) >= 0,
};

export function operate(symbol: string, left: Value, right: Value): Value {
  const operator = OPERATORS[symbol];
  if (!operator) throw new Error(`the parser has no operator ${symbol}`);
  return operator(left, right);
}

export function withSign(symbol: '+' | '-', value: Value): Value {
  const number = numeric(value);
  if (number === undefined)
    throw new JqError(`cannot ${symbol === '+' ? 'plus' : 'negate'}: ${describe(value)}`, [value]);
  if (symbol === '+') return value;
  return value instanceof JsonNumber
    ? new JsonNumber(`-${value.text}`.replace('--', ''))
    : multiply(number, -1n);
}

/** What `add` does, without copying the total for each item. */
export function sum(values: List): Value {
  const terms = values.filter((value) => value !== null);
  if (terms.length === 0) return null;
  if (terms.every((term) => typeof term === 'string')) return joinStrings(terms);
  if (terms.every(isList)) return joinLists(terms);
  if (terms.every(isDictionary)) return dictionaryOf(terms.flatMap((term) => listOf(term)));
  return values.reduce(add, null);
}

export function joinStrings(parts: readonly string[]): string {
  allocate(2 * parts.reduce((length, part) => length + part.length, 0));
  return parts.join('');
}

export function split(text: string, separator: string): string[] {
  spendOnSearch(text, separator);
  allocateItems(text.length / Math.max(1, separator.length));
  return separator === '' ? runesOf(text) : text.split(separator);
}

interface Arithmetic {
  readonly ints: (a: bigint, b: bigint) => Numeric;
  readonly floats: (a: number, b: number) => Numeric;
  readonly others?: (a: Value, b: Value) => Value | undefined;
}

function arithmetic(verb: string, { ints, floats, others }: Arithmetic): Operator {
  return (left, right) => {
    const [a, b] = [numeric(left), numeric(right)];
    if (typeof a === 'bigint' && typeof b === 'bigint') {
      spendOnInt(a);
      spendOnInt(b);
      return ints(a, b);
    }
    if (a !== undefined && b !== undefined) return floats(Number(a), Number(b));
    const result = others?.(left, right);
    if (result === undefined)
      throw new JqError(`cannot ${verb}: ${describe(left)} and ${describe(right)}`, [left, right]);
    return result;
  };
}

function byZero(verb: string, a: Numeric, b: Numeric): never {
  throw new JqError(`cannot ${verb} ${describe(a)} by: ${describe(b)}`);
}

function saturated(float: number): bigint {
  return float >= 2 ** 63 ? 2n ** 63n - 1n : toInt64(float);
}

function joinLists(lists: readonly List[]): List {
  allocateItems(lists.reduce((length, list) => length + list.length, 0));
  return lists.flat();
}

function repeat(text: string, times: Numeric | undefined): Value | undefined {
  if (times === undefined) return undefined;
  if (!(times >= 0)) return null;
  const count = Math.trunc(Math.min(Number(times), LONGEST_REPEAT));
  if (text.length * count >= LONGEST_REPEAT) {
    throw new JqError(`repeat string result too large: ${preview(text)} * ${preview(times)}`);
  }
  allocate(2 * text.length * count);
  return text.repeat(count);
}

function deepMerge(base: Dictionary, overlay: Dictionary): Dictionary {
  const merged = [...overlay].map(([key, value]): [string, Value] => {
    const under = base.get(key) ?? null;
    return [key, isDictionary(under) && isDictionary(value) ? deepMerge(under, value) : value];
  });
  return dictionaryOf([...base, ...merged]);
}
