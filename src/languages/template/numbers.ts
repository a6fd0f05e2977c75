import { quote } from '../../core/wording.ts';
import { isInt64, isUint64 } from '../go/integers.ts';
import { floatValue, integerValue } from '../go/numerals.ts';
import { SyntaxProblem } from '../problem.ts';
import { endOfMatch } from '../syntax.ts';
import { endOfName } from './characters.ts';

/** Whatever looks like a number, sound or not. Every part is optional, so it never has to backtrack. */
const NUMERAL =
  /[+-]?(?:0x[\da-f_]*\.?[\da-f_]*(?:p[+-]?[\d_]*)?|0o[0-7_]*\.?[0-7_]*|0b[01_]*\.?[01_]*|[\d_]*\.?[\d_]*(?:e[+-]?[\d_]*)?)/iy;

type Verdict = 'sound' | 'malformed' | 'too large';

/** Checks the number that starts at `start`, and returns its end. */
export function scanNumber(text: string, start: number): number {
  const firstEnd = endOfMatch(NUMERAL, text, start);
  const isComplex = text[firstEnd] === '+' || text[firstEnd] === '-';
  const digitsEnd = isComplex ? endOfMatch(NUMERAL, text, firstEnd) : firstEnd;
  const end = endOfName(text, digitsEnd);
  const first = text.slice(start, firstEnd);
  const suffix = text.slice(digitsEnd, end);

  let verdict: Verdict = 'malformed';
  if (suffix === '' && !isComplex) verdict = judgeReal(first);
  if (suffix === 'i') verdict = judgeFloat(first);
  if (verdict === 'sound' && isComplex) verdict = judgeFloat(text.slice(firstEnd, digitsEnd));
  if (verdict === 'sound') return end;
  throw new SyntaxProblem({ start, end }, explain(text.slice(start, end), verdict));
}

function judgeReal(numeral: string): Verdict {
  const value = integerValue(numeral);
  if (value === undefined) return /[.ep]/i.test(numeral) ? judgeFloat(numeral) : 'malformed';
  // Only a number without a sign may be a uint64.
  const fits = /^[+-]/.test(numeral) ? isInt64(value) : isUint64(value);
  return fits ? 'sound' : 'too large';
}

function judgeFloat(numeral: string): Verdict {
  const value = floatValue(numeral);
  if (value === undefined) return 'malformed';
  return Number.isFinite(value) ? 'sound' : 'too large';
}

function explain(number: string, verdict: Verdict): string {
  if (verdict === 'too large') return `the number ${quote(number)} does not fit in 64 bits; quote it as text`;
  if (/^[+-]?0\d+$/.test(number)) return `a leading zero makes ${quote(number)} octal; drop the zero`;
  if (/^\d*[+-]\d*$/.test(number)) {
    return `unexpected ${quote(number)}; for arithmetic write add 1 2 or sub 2 1, and a trim marker needs a space: "{{- " or " -}}"`;
  }
  return `${quote(number)} is not a number; put text in double quotes`;
}
