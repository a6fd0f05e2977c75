import { quote } from '../../core/text/printable.ts';
import { SyntaxProblem } from '../problem.ts';
import { endOfName } from './characters.ts';

/** Whatever looks like a number, sound or not. Every part is optional, so it never has to backtrack. */
const NUMERAL =
  /[+-]?(?:0x[\da-f_]*\.?[\da-f_]*(?:p[+-]?[\d_]*)?|0o[0-7_]*\.?[0-7_]*|0b[01_]*\.?[01_]*|[\d_]*\.?[\d_]*(?:e[+-]?[\d_]*)?)/iy;

/** An underscore may only stand between two digits, or between a base prefix and a digit. */
const STRAY_UNDERSCORE = /(?<![\dbo])_|_(?!\d)/;
const STRAY_HEX_UNDERSCORE = /(?<![\da-fx])_|_(?![\da-f])/;

/** These three see a number in lower case, without its underscores. */
const INTEGER = /^([+-]?)(0x[\da-f]+|0o[0-7]+|0b[01]+|0[0-7]*|[1-9]\d*)$/;
const DECIMAL_FLOAT = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/;
const HEX_FLOAT = /^[+-]?0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)$/;

/** The first value that is too large, by sign: only a number without one may be unsigned. */
const INTEGER_LIMITS: Record<string, bigint> = { '': 2n ** 64n, '+': 2n ** 63n, '-': 2n ** 63n + 1n };

/** Hex digits that are enough to fill a float's 53 bits. */
const SIGNIFICANT_DIGITS = 16;

type Verdict = 'sound' | 'malformed' | 'too large';

/** Checks the number that starts at `start`, and returns its end. */
export function scanNumber(text: string, start: number): number {
  const firstEnd = endOfNumeral(text, start);
  const isComplex = text[firstEnd] === '+' || text[firstEnd] === '-';
  const digitsEnd = isComplex ? endOfNumeral(text, firstEnd) : firstEnd;
  const end = endOfName(text, digitsEnd);
  const first = text.slice(start, firstEnd);
  const suffix = text.slice(digitsEnd, end);

  let verdict: Verdict = 'malformed';
  if (suffix === '' && !isComplex) verdict = judgeReal(first);
  if (suffix === 'i') verdict = judgeFloat(first);
  if (verdict === 'sound' && isComplex) verdict = judgeFloat(text.slice(firstEnd, digitsEnd));
  if (verdict === 'sound') return end;
  throw new SyntaxProblem(start, explain(text.slice(start, end), verdict));
}

/** What a sound literal stands for: a whole number, a float, or nothing if it is imaginary. */
export function numberValue(literal: string): bigint | number | undefined {
  const [, sign, digits] = INTEGER.exec(withoutUnderscores(literal)) ?? [];
  if (digits !== undefined) return BigInt(withOctalPrefix(digits)) * (sign === '-' ? -1n : 1n);
  return floatValue(literal);
}

/** Reads a decimal or hexadecimal float. */
export function floatValue(text: string): number | undefined {
  const bare = withoutUnderscores(text);
  if (DECIMAL_FLOAT.test(bare)) return Number(bare);
  const magnitude = hexFloatMagnitude(bare);
  return magnitude !== undefined && bare.startsWith('-') ? -magnitude : magnitude;
}

function withOctalPrefix(digits: string): string {
  return digits.replace(/^0(?=\d)/, '0o');
}

function endOfNumeral(text: string, start: number): number {
  NUMERAL.lastIndex = start;
  NUMERAL.test(text);
  return NUMERAL.lastIndex;
}

function judgeReal(numeral: string): Verdict {
  const bare = withoutUnderscores(numeral);
  const [, sign = '', digits] = INTEGER.exec(bare) ?? [];
  if (digits === undefined) return /[.ep]/.test(bare) ? judgeFloat(numeral) : 'malformed';
  const prefixed = withOctalPrefix(digits);
  // BigInt takes more than linear time, so it only sees what is known to be small.
  if (Number(prefixed) > 2 ** 64) return 'too large';
  return BigInt(prefixed) < (INTEGER_LIMITS[sign] ?? 0n) ? 'sound' : 'too large';
}

function judgeFloat(numeral: string): Verdict {
  const value = floatValue(numeral);
  if (value === undefined) return 'malformed';
  return Number.isFinite(value) ? 'sound' : 'too large';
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

function explain(number: string, verdict: Verdict): string {
  if (verdict === 'too large') return `the number ${quote(number)} does not fit in 64 bits; quote it as text`;
  if (/^[+-]?0\d+$/.test(number)) return `a leading zero makes ${quote(number)} octal; drop the zero`;
  if (/^\d*[+-]\d*$/.test(number)) {
    return `unexpected ${quote(number)}; for arithmetic write add 1 2 or sub 2 1, and a trim marker needs a space: "{{- " or " -}}"`;
  }
  return `${quote(number)} is not a number; put text in double quotes`;
}
