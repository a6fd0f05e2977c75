// Reads numbers as Go writes them, in source code and for the package strconv.
import { isInt64 } from './integers.ts';

/** An underscore may only stand between two digits, or between a base prefix and a digit. */
const STRAY_UNDERSCORE = /(?<![\dbo])_|_(?!\d)/;
const STRAY_HEX_UNDERSCORE = /(?<![\da-fx])_|_(?![\da-f])/;

/** In base 10, with or without a fraction and an exponent. JavaScript's `Number` reads these as Go does. */
export const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

/** These two see a number in lower case, without its underscores. */
const INTEGER = /^([+-]?)(0x[\da-f]+|0o[0-7]+|0b[01]+|0[0-7]*|[1-9]\d*)$/;
const HEX_FLOAT = /^[+-]?0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)$/;

/** Hex digits that are enough to fill a float's 53 bits. */
const SIGNIFICANT_DIGITS = 16;

/** Reads an integer in any base: `010` is 8, `0x10` is 16 and `1_000` is 1000. Its size is capped at 2^64. */
export function integerValue(text: string): bigint | undefined {
  const [, sign, digits] = INTEGER.exec(withoutUnderscores(text)) ?? [];
  if (digits === undefined) return undefined;
  const prefixed = digits.replace(/^0(?=\d)/, '0o');
  // BigInt takes more than linear time, so it only sees what is known to be small.
  const magnitude = Number(prefixed) > 2 ** 64 ? 2n ** 64n : BigInt(prefixed);
  return sign === '-' ? -magnitude : magnitude;
}

/** Reads a decimal or hexadecimal float. One that is too large is infinite. */
export function floatValue(text: string): number | undefined {
  const bare = withoutUnderscores(text);
  if (DECIMAL.test(bare)) return Number(bare);
  const magnitude = hexFloatMagnitude(bare);
  return magnitude !== undefined && bare.startsWith('-') ? -magnitude : magnitude;
}

/** What `strconv.ParseInt` reads in base 0. */
export function parseInt64(text: string): bigint | undefined {
  const value = integerValue(text.slice(0, 200));
  return value !== undefined && isInt64(value) ? value : undefined;
}

/** What `strconv.ParseFloat` reads. */
export function parseFloat64(text: string): number | undefined {
  if (/^(?:[+-]?inf(?:inity)?|nan)$/i.test(text)) return Number(text.replace(/inf.*/i, 'Infinity'));
  const value = floatValue(text);
  return Number.isFinite(value) ? value : undefined;
}

function hexFloatMagnitude(bare: string): number | undefined {
  const [, whole = '', fraction = '', exponent] = HEX_FLOAT.exec(bare) ?? [];
  if (exponent === undefined) return undefined;
  const digits = (whole + fraction).replace(/^0+/, '');
  if (digits === '') return 0;
  const leading = digits.slice(0, SIGNIFICANT_DIGITS);
  const shift = 4 * (digits.length - leading.length - fraction.length);
  return Number(`0x${leading}`) * 2 ** (Number(exponent) + shift);
}

/** Leaves the underscores in when one is misplaced, so that no pattern matches. */
function withoutUnderscores(numeral: string): string {
  const lowerCase = numeral.toLowerCase();
  const stray = lowerCase.includes('x') ? STRAY_HEX_UNDERSCORE : STRAY_UNDERSCORE;
  return stray.test(lowerCase) ? lowerCase : lowerCase.replaceAll('_', '');
}
