// Sprig's arithmetic. A value that it cannot read as a number counts as 0.
import { Decimal } from 'decimal.js';
import { spend } from '../../../../core/budget.ts';
import { clampToInt64, toInt64 } from '../../../go/integers.ts';
import { integerValue, parseFloat64, parseInt64 } from '../../../go/numerals.ts';
import type { Family } from '../call.ts';
import { fail } from '../errors.ts';
import { show } from '../format.ts';
import { chargeItems, Integer, underlying, type Value } from '../value.ts';

/** Enough digits for the sum of the largest float and the smallest. */
const Exact = Decimal.clone({ precision: 700 });
const QUOTIENT_DECIMALS = 16;
const DECIMAL_STEPS = 100;

export const NUMBERS: Family = {
  int: toInteger,
  int64: toInteger,
  float64: toFloat,
  atoi,
  toDecimal: (value: Value) => parseInt64(show(value).replace(/^[-+]?/, '$&0o')) ?? 0n,

  add: (...values: Value[]) => values.map(toInteger).reduce((a, b) => a + b, 0n),
  add1: (value: Value) => toInteger(value) + 1n,
  sub: (a: Value, b: Value) => toInteger(a) - toInteger(b),
  mul: (...values: Value[]) => values.map(toInteger).reduce((a, b) => BigInt.asIntN(64, a * b)),
  div: (a: Value, b: Value) => toInteger(a) / (toInteger(b) || divisionByZero()),
  mod: (a: Value, b: Value) => toInteger(a) % (toInteger(b) || divisionByZero()),
  max,
  biggest: max,
  min: (...values: Value[]) => values.map(toInteger).reduce((a, b) => (a < b ? a : b)),

  addf: (...values: Value[]) => inDecimals([0, ...values], (a, b) => a.plus(b)),
  add1f: (value: Value) => inDecimals([value, 1], (a, b) => a.plus(b)),
  subf: (...values: Value[]) => inDecimals(values, (a, b) => a.minus(b)),
  mulf: (...values: Value[]) => inDecimals(values, (a, b) => a.times(b)),
  divf: (...values: Value[]) =>
    inDecimals(values, (a, b) =>
      b.isZero() ? divisionByZero() : a.div(b).toDecimalPlaces(QUOTIENT_DECIMALS),
    ),
  maxf: (...values: Value[]) => Math.max(...values.map(toFloat)),
  minf: (...values: Value[]) => Math.min(...values.map(toFloat)),
  floor: (value: Value) => Math.floor(toFloat(value)),
  ceil: (value: Value) => Math.ceil(toFloat(value)),
  round,

  until: (count: number) => steps(0, count, Math.sign(count)),
  untilStep: steps,
  seq: (...bounds: number[]) => seq(bounds).join(' '),
};

/** A string may have a base prefix, or end in `.0`. With any other fraction it counts as 0. */
export function toInteger(value: Value): bigint {
  const plain = underlying(value);
  if (value instanceof Integer && value.type === 'time.Duration') return 0n;
  if (typeof plain === 'string') return parseInt64(plain.replace(/\.0+$/, '')) ?? 0n;
  if (typeof plain === 'number') return toInt64(plain);
  return typeof plain === 'object' ? 0n : BigInt(plain);
}

function toFloat(value: Value): number {
  const plain = underlying(value);
  if (typeof plain !== 'string') return typeof plain === 'number' ? plain : Number(toInteger(value));
  return parseFloat64(plain) ?? 0;
}

/** As `strconv.Atoi`, which gives the nearest int64 for a number that does not fit. */
function atoi(text: string): bigint {
  const value = /^[-+]?\d+$/.test(text) ? integerValue(text.replace(/(?<!\d)0+(?=\d)/, '')) : undefined;
  return clampToInt64(value ?? 0n);
}

function divisionByZero(): never {
  return fail('division by zero');
}

function max(...values: Value[]): bigint {
  return values.map(toInteger).reduce((a, b) => (a > b ? a : b));
}

function inDecimals(values: Value[], operation: (a: Decimal, b: Decimal) => Decimal): number {
  spend(values.length * DECIMAL_STEPS);
  const floats = values.map(toFloat);
  if (!floats.every(Number.isFinite)) fail('decimal arithmetic needs finite numbers');
  const result = floats.map((float) => new Exact(float)).reduce(operation);
  return result.isZero() ? 0 : result.toNumber();
}

/** Rounds up if the fraction is at least `threshold`. A negative number has a negative fraction, so it rounds down. */
function round(value: Value, decimals: number, ...[threshold = 0.5]: number[]): number {
  const scale = Number(`1e${decimals}`);
  const scaled = toFloat(value) * scale;
  return (scaled % 1 >= threshold ? Math.ceil(scaled) : Math.floor(scaled)) / scale;
}

function steps(start: number, stop: number, step: number): bigint[] {
  const length = step === 0 ? 0 : Math.max(Math.ceil((stop - start) / step), 0);
  chargeItems(length * 2);
  return Array.from({ length }, (_, at) => BigInt(start + at * step));
}

/** The bounds are `last`, `first last` or `first step last`. */
function seq(bounds: number[]): bigint[] {
  const last = bounds.at(-1);
  if (last === undefined || bounds.length > 3) return [];
  const [first = 1, step] = bounds.slice(0, -1);
  const direction = last < first ? -1 : 1;
  return steps(first, last + direction, step ?? direction);
}
