import { Decimal } from 'decimal.js';
import { spend } from '../../budget/budget.ts';

function units(suffixes: string[], base: number): [string, Decimal][] {
  return suffixes.map((suffix, index) => [suffix, Decimal.pow(base, index - suffixes.indexOf(''))]);
}

const DECIMAL = units(['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'], 1000);
const BINARY = [...DECIMAL, ...units(['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'], 1024)];

/** A valid quantity as Kubernetes stores it: a whole number with the largest suffix of its kind, so 0.5 is 500m. */
export function canonicalQuantity(written: string): string {
  spend(20 + written.length);
  const [text = '', digits = '', suffix = ''] = /^([+-]?[\d.]*)(.*)$/.exec(written.trim()) ?? [];
  const candidates = suffix.endsWith('i') ? BINARY : DECIMAL;
  const [, size] = candidates.find(([name]) => name === suffix) ?? [];
  // An exponent is kept as it is written.
  if (!size) return text;
  const value = size.times(/\d/.test(digits) ? digits : 0).toDecimalPlaces(9, Decimal.ROUND_UP);
  const [name = '', unit = 1] = candidates.findLast(([, one]) => value.dividedBy(one).isInteger()) ?? [];
  return value.isZero() ? '0' : `${value.dividedBy(unit).toFixed()}${name}`;
}
