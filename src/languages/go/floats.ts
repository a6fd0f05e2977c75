import { Decimal } from 'decimal.js';
import { spend } from '../../core/budget.ts';

/** Writes a float as Go does for the verbs e, f and g. Without a precision, it takes as few digits as identify it. */
export function formatFloat(value: number, verb = 'g', precision?: number): string {
  spend(10);
  if (Number.isNaN(value)) return 'NaN';
  if (!Number.isFinite(value)) return value > 0 ? '+Inf' : '-Inf';
  const sign = value < 0 || Object.is(value, -0) ? '-' : '';
  const size = precision === undefined ? new Decimal(Math.abs(value)) : exactly(Math.abs(value));
  if (verb === 'f') return sign + size.toFixed(precision ?? size.decimalPlaces(), Decimal.ROUND_HALF_EVEN);
  if (verb === 'e') return sign + scientific(size, precision);

  const digits = Math.max(precision ?? size.precision(), 1);
  const rounded = size.toSignificantDigits(digits, Decimal.ROUND_HALF_EVEN);
  const isExtreme = rounded.e < -4 || rounded.e >= (precision === undefined ? 6 : digits);
  return sign + (isExtreme ? scientific(rounded) : rounded.toFixed());
}

function scientific(size: Decimal, precision?: number): string {
  const text =
    precision === undefined ? size.toExponential() : size.toExponential(precision, Decimal.ROUND_HALF_EVEN);
  return text.replace(/(?<=e[+-])\d$/, '0$&');
}

/** Go rounds the binary value itself, and so writes 2.675 as 2.67. */
function exactly(size: number): Decimal {
  return new Decimal(size.toPrecision(100));
}
