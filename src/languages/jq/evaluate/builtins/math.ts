// Numbers. All but `abs` make floats, even of ints. A logarithm, a root or a sine may differ from Go's in its last digit.
import { withSign } from '../operators.ts';
import { numeric, type Value } from '../value.ts';
import { type Builtins, float, ofValues } from './define.ts';

const SMALLEST_NORMAL = 2 ** -1022;

// prettier-ignore
const AS_IN_JAVASCRIPT = [
  'acos', 'acosh', 'asin', 'asinh', 'atan', 'atanh', 'cbrt', 'ceil', 'cos', 'cosh', 'exp', 'expm1', 'floor', 'log',
  'log1p', 'log2', 'sin', 'sinh', 'sqrt', 'tan', 'tanh', 'trunc',
] as const;

const OF_INPUT: Readonly<Record<string, (x: number) => number>> = {
  ...Object.fromEntries(AS_IN_JAVASCRIPT.map((name) => [name, (x: number) => Math[name](x)])),
  fabs: Math.abs,
  round: (x) => Math.sign(x) * Math.round(Math.abs(x)),
  rint: roundToEven,
  nearbyint: roundToEven,
  exp2: (x) => 2 ** x,
  exp10: (x) => power(10, x),
  // In Go, the log10 of 1000 is just under 3.
  log10: (x) => Math.log(x) * Math.LOG10E,
};

const OF_ARGUMENTS: Readonly<Record<string, (x: number, y: number) => number>> = {
  pow: power,
  atan2: Math.atan2,
  hypot: Math.hypot,
  fmod: (x, y) => x % y,
  fdim: (x, y) => Math.max(x - y, 0),
  fmin: (x, y) => (Number.isNaN(x) || y < x ? y : x),
  fmax: (x, y) => (Number.isNaN(x) || y > x ? y : x),
  copysign: (x, y) => (y < 0 || Object.is(y, -0) ? -Math.abs(x) : Math.abs(x)),
};

export const MATH: Builtins = {
  ...Object.fromEntries(
    Object.entries(OF_INPUT).map(([name, f]) => [`${name}/0`, ofValues((x) => f(float(x)))]),
  ),
  ...Object.fromEntries(
    Object.entries(OF_ARGUMENTS).map(([name, f]) => [
      `${name}/2`,
      ofValues((_, x, y) => f(float(x), float(y))),
    ]),
  ),
  'abs/0': ofValues(absolute),
  'infinite/0': ofValues(() => Infinity),
  'nan/0': ofValues(() => NaN),
  'isnan/0': ofValues((input) => input !== null && Number.isNaN(float(input))),
  'isinfinite/0': ofValues(isInfinite),
  'isfinite/0': ofValues(isFinite),
  'isnormal/0': ofValues(isNormal),
  'finites/0': (input) => (isFinite(input.value) ? [input] : []),
  'normals/0': (input) => (isNormal(input.value) ? [input] : []),
};

export function absolute(input: Value): Value {
  const number = float(input);
  return withSign(number < 0 || Object.is(number, -0) ? '-' : '+', input);
}

/** Go multiplies a whole power out. V8 does not, and makes ten to the -5 a little less than 0.00001. */
function power(base: number, exponent: number): number {
  if (!Number.isSafeInteger(exponent)) return base === 1 ? 1 : base ** exponent;
  let product = 1;
  for (
    let left = Math.abs(exponent), square = base;
    left > 0;
    left = Math.floor(left / 2), square *= square
  ) {
    if (left % 2 === 1) product *= square;
  }
  return exponent < 0 ? 1 / product : product;
}

function roundToEven(x: number): number {
  return Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x);
}

function isInfinite(input: Value): boolean {
  return Math.abs(Number(numeric(input))) === Infinity;
}

/** To gojq, NaN is finite. */
function isFinite(input: Value): boolean {
  return numeric(input) !== undefined && !isInfinite(input);
}

function isNormal(input: Value): boolean {
  return isFinite(input) && Math.abs(float(input)) >= SMALLEST_NORMAL;
}
