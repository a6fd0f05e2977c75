import { allocate, spend } from '../../core/budget.ts';
import { replace } from '../../core/fix.ts';
import { type Span, spanOf } from '../../core/span.ts';
import { printable, quote } from '../../core/wording.ts';
import { isInt64, isUint64 } from '../go/integers.ts';
import { CONTROL_ESCAPES, isRune } from '../go/strings.ts';
import { SyntaxProblem } from '../problem.ts';
import { characterAt, endOfMatch } from '../syntax.ts';
import type { Value } from './tree.ts';

export interface Token extends Span {
  /** The keywords `in`, `true`, `false` and `null` are symbols. */
  readonly type: 'name' | 'symbol' | 'number' | 'quoted' | 'end';
  /** As written, with any prefix and quotes. */
  readonly text: string;
}

/** The memory that a token takes, together with its node of the tree. */
const TOKEN_BYTES = 200;

const BLANK = /[ \t\r\n\f]+|\/\/[^\n]*/y;
const OPENING_QUOTE = /[bB]?([rR]?)("""|'''|"|')/y;
const NAME = /[A-Za-z_]\w*/y;
const NUMBER = /0x[\da-fA-F]+[uU]?|\d*\.\d+(?:[eE][+-]?\d+)?|\d+(?:[eE][+-]?\d+|[uU])?/y;
const SYMBOL = /[=!]=(?!=)|[<>]=|&&|\|\||!(?!=)|[<>()[\]{}.,?:+*/%-]/y;

export const KEYWORD_VALUES: ReadonlyMap<string, Value> = new Map([
  ['true', { scalar: 'bool', value: true }],
  ['false', { scalar: 'bool', value: false }],
  ['null', { scalar: 'null', value: null }],
]);

/** What people bring along from other languages, longest first, with the advice and the symbol that was meant. */
const FOREIGN_SYMBOLS = [
  ['===', 'write ==', '=='],
  ['!==', 'write !=', '!='],
  ['=~', 'write text.matches("pattern")'],
  ['=', 'write == to compare', '=='],
  ['&', 'write &&', '&&'],
  ['|', 'CEL has no pipes, and "or" is ||'],
  ['`', 'put text in quotes, and write an unusual key as ["key"]'],
  ['#', 'a comment starts with //'],
  ['$', 'a variable is written without it'],
] as const;

/** The tokens of a text, without blanks and comments. */
export function tokenize(text: string): Token[] {
  spend(text.length >> 4);
  const tokens: Token[] = [];
  for (let start = 0; start < text.length;) {
    const blankEnd = endOfMatch(BLANK, text, start);
    if (blankEnd > start) {
      start = blankEnd;
    } else {
      const token = tokenAt(text, start);
      spend();
      allocate(TOKEN_BYTES);
      tokens.push(token);
      start = token.end;
    }
  }
  return tokens;
}

function tokenAt(text: string, start: number): Token {
  const quoted = quotedAt(text, start);
  if (quoted) return token('quoted', quoted, start);
  const name = matchAt(NAME, text, start);
  if (name) return token(name === 'in' || KEYWORD_VALUES.has(name) ? 'symbol' : 'name', name, start);
  const number = matchAt(NUMBER, text, start);
  if (number) return token('number', number, start);
  const symbol = matchAt(SYMBOL, text, start);
  if (symbol) return token('symbol', symbol, start);
  throw strayCharacter(text, start);
}

function token(type: Token['type'], text: string, start: number): Token {
  return { type, text, start, end: start + text.length };
}

function matchAt(pattern: RegExp, text: string, start: number): string {
  return text.slice(start, endOfMatch(pattern, text, start));
}

/** Only finds where a string ends; `quotedValue` reads its escapes. */
function quotedAt(text: string, start: number): string | undefined {
  OPENING_QUOTE.lastIndex = start;
  const match = OPENING_QUOTE.exec(text);
  if (!match) return undefined;
  const [opening, raw, mark = ''] = match;
  const unclosed = (end: number, problem: string): SyntaxProblem =>
    new SyntaxProblem({ start, end }, `this string is ${problem}; end it with ${mark}`, mark);
  for (let at = start + opening.length; at < text.length; at++) {
    if (text.startsWith(mark, at)) return text.slice(start, at + mark.length);
    if (mark.length === 1 && (text[at] === '\n' || text[at] === '\r'))
      throw unclosed(at, 'not closed on its line');
    if (text[at] === '\\' && !raw) at++;
  }
  throw unclosed(text.length, 'never closed');
}

function strayCharacter(text: string, start: number): SyntaxProblem {
  const [symbol, advice, meant] = FOREIGN_SYMBOLS.find(([foreign]) => text.startsWith(foreign, start)) ?? [
    characterAt(text, start),
    'remove it, or put it in a string',
  ];
  const span = spanOf(symbol, start);
  // The "=" of => or =< is no test for equality.
  const fix = /[<>]/.test(text.charAt(span.end)) ? [] : replace(span, meant);
  return new SyntaxProblem(span, `unexpected ${quote(symbol)}; ${advice}`, undefined, fix);
}

/** A line break, a whole escape, or the backslash of a broken one. */
const SPECIAL = /\r\n?|\\(?:[abfnrtv"'\\?`]|[0-3][0-7]{2}|[xX]\p{AHex}{2}|u\p{AHex}{4}|U\p{AHex}{8})?/gu;

export function numberType({ text }: Token): 'int' | 'uint' | 'double' {
  if (/[uU]$/.test(text)) return 'uint';
  return !text.startsWith('0x') && /[.eE]/.test(text) ? 'double' : 'int';
}

/** The sign is part of a literal, since the least int has no positive twin. */
export function numberValue(token: Token, sign: 1 | -1): Value {
  const scalar = numberType(token);
  const digits = scalar === 'uint' ? token.text.slice(0, -1) : token.text;
  if (Number.isFinite(Number(digits))) {
    if (scalar === 'double') return { scalar, value: sign * Number(digits) };
    const value = BigInt(sign) * BigInt(digits);
    if (scalar === 'int' ? isInt64(value) : isUint64(value)) return { scalar, value };
  }
  throw new SyntaxProblem(token, `${printable(token.text)} does not fit in a 64-bit ${scalar}`);
}

export function quotedValue({ text, start }: Token): Value {
  const prefix = text.slice(0, text.search(/["']/)).toLowerCase();
  const marks = text.startsWith(text.slice(-1).repeat(3), prefix.length) ? 3 : 1;
  const body = text.slice(prefix.length + marks, -marks);
  const isBytes = prefix.startsWith('b');

  let value = '';
  let copied = 0;
  for (const { 0: special, index } of body.matchAll(prefix.endsWith('r') ? /\r\n?/g : SPECIAL)) {
    spend();
    value += plain(body.slice(copied, index), isBytes);
    value += unescape(special, isBytes, spanOf(special, start + prefix.length + marks + index));
    copied = index + special.length;
  }
  value += plain(body.slice(copied), isBytes);
  return isBytes ? { scalar: 'bytes', value: Buffer.from(value, 'latin1') } : { scalar: 'string', value };
}

/** Bytes are gathered one to a character, since an escape may give half of a UTF-8 sequence. */
function plain(text: string, isBytes: boolean): string {
  return isBytes ? Buffer.from(text).toString('latin1') : text;
}

function unescape(special: string, isBytes: boolean, span: Span): string {
  if (special.startsWith('\r')) return '\n';
  if (special === '\\') {
    throw new SyntaxProblem(span, 'unknown escape; write \\\\ for a backslash, or use a raw string: r"..."');
  }
  const letter = special.charAt(1);
  if (special.length === 2) return CONTROL_ESCAPES[letter] ?? letter;
  if (isBytes && letter.toLowerCase() === 'u') {
    throw new SyntaxProblem(span, `bytes cannot hold ${special}; write each byte as \\x00`);
  }
  const code = /\d/.test(letter) ? parseInt(special.slice(1), 8) : parseInt(special.slice(2), 16);
  if (!isRune(code)) {
    throw new SyntaxProblem(
      span,
      `${special} is no Unicode character; write one past \\uffff as \\U0001f600`,
    );
  }
  return String.fromCodePoint(code);
}
