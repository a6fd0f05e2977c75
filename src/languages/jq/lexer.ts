import { spend } from '../../core/budget.ts';
import { type Span, spanOf } from '../../core/span.ts';
import { printable, quote } from '../../core/wording.ts';
import { SyntaxProblem } from '../problem.ts';
import { characterAt, endOfMatch } from '../syntax.ts';

// prettier-ignore
export const KEYWORDS = [
  'and', 'as', 'break', 'catch', 'def', 'elif', 'else', 'end', 'false', 'foreach', 'if', 'import', 'include',
  'label', 'module', 'null', 'or', 'reduce', 'then', 'true', 'try',
] as const;

/** Longest first, so that the first one that matches is the token. */
// prettier-ignore
export const SYMBOLS = [
  '?//', '//=',
  '..', '//', '|=', '+=', '-=', '*=', '/=', '%=', '==', '!=', '<=', '>=',
  '.', '|', ',', '=', '<', '>', '+', '-', '*', '/', '%', '?', ':', ';', '(', ')', '[', ']', '{', '}',
] as const;

export type TokenType =
  | (typeof KEYWORDS)[number]
  | (typeof SYMBOLS)[number]
  | 'name'
  | 'variable'
  /** `module::name` and `$module::name`, which can be used but never declared. */
  | 'qualified name'
  | 'qualified variable'
  | 'field'
  | 'format'
  | 'number'
  /** Text up to a closing quote. */
  | 'string'
  /** Text up to a `\(`. */
  | 'open string'
  /** A character that jq has no use for. The parser reports it, since it knows what was expected. */
  | 'stray'
  | 'eof';

export interface Token extends Span {
  readonly type: TokenType;
  /** A string's decoded text, a field's name without its dot, or else the token as written. */
  readonly value: string;
}

// Each pattern is anchored and reads a character at most twice.
const WORD = /\w*/y;
const QUALIFIER = /::[A-Za-z_]\w*/y;
const NUMBER = /\d*(?:\.\d*)?(?:[eE][+-]?\d+)?/y;
const NUMBER_TAIL = /[\w.]*/y;
const STRING_TEXT = /[^"\\]*/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\dA-Fa-f]{4})/y;

const KEYWORD_TYPES = new Map<string, TokenType>(KEYWORDS.map((keyword) => [keyword, keyword]));

/** The first token at or after `offset`. */
export function tokenAt(text: string, offset: number): Token {
  const start = skipBlanks(text, offset);
  spend(1 + ((start - offset) >> 4));
  const first = text.charAt(start);
  const second = text.charAt(start + 1);
  if (isEnd(first)) return { type: 'eof', value: '', start, end: start };
  if (first === '"') return stringAt(text, start, start);
  if (first === '.' && isLetter(second)) return fieldAt(text, start);
  if (isLetter(first) || (first === '$' && isLetter(second))) return nameAt(text, start);
  if (isDigit(first) || (first === '.' && isDigit(second))) return numberAt(text, start);
  if (first === '@' && (isLetter(second) || isDigit(second))) {
    return token('format', text, start, endOfMatch(WORD, text, start + 1));
  }
  return symbolAt(text, start);
}

/** The piece of a string that follows the `"`, or the `)` of an interpolation, at `start`. */
export function stringAt(text: string, start: number, openingQuote: number): Token {
  let value = '';
  for (let at = start + 1; ;) {
    const stop = endOfMatch(STRING_TEXT, text, at);
    spend(1 + ((stop - at) >> 6));
    value += text.slice(at, stop);
    if (text[stop] === '"') return { type: 'string', value, start, end: stop + 1 };
    if (stop + 1 >= text.length) {
      const span = { start: openingQuote, end: text.length };
      throw new SyntaxProblem(span, 'this string is never closed; end it with a double quote', '"');
    }
    if (text[stop + 1] === '(') return { type: 'open string', value, start, end: stop + 2 };
    at = endOfMatch(ESCAPE, text, stop);
    if (at === stop) throw badEscape(text, stop);
    value += String(JSON.parse(`"${text.slice(stop, at)}"`));
  }
}

function badEscape(text: string, at: number): SyntaxProblem {
  const character = characterAt(text, at + 1);
  const letter = printable(character);
  const fix = letter === 'u' ? 'it takes four hex digits' : `write \\\\${letter} to keep the backslash`;
  return new SyntaxProblem(spanOf(`\\${character}`, at), `invalid escape \\${letter} in a string; ${fix}`);
}

function fieldAt(text: string, start: number): Token {
  const end = endOfMatch(WORD, text, start + 1);
  return { type: 'field', value: text.slice(start + 1, end), start, end };
}

function nameAt(text: string, start: number): Token {
  const wordEnd = endOfMatch(WORD, text, start + 1);
  const end = endOfMatch(QUALIFIER, text, wordEnd);
  const noun = text[start] === '$' ? 'variable' : 'name';
  if (end > wordEnd) return token(`qualified ${noun}`, text, start, end);
  const value = text.slice(start, end);
  return { type: KEYWORD_TYPES.get(value) ?? noun, value, start, end };
}

function numberAt(text: string, start: number): Token {
  const number = token('number', text, start, endOfMatch(NUMBER, text, start));
  const next = text.charAt(number.end);
  // Only after an exponent does a dot start something new: 1e3.a is a path, and 1.5.a a mistake.
  if (isLetter(next) || (next === '.' && !/e/i.test(number.value))) {
    const written = text.slice(start, endOfMatch(NUMBER_TAIL, text, number.end));
    throw new SyntaxProblem(
      spanOf(written, start),
      `${quote(written)} is not a number; put text in double quotes`,
    );
  }
  return number;
}

function symbolAt(text: string, start: number): Token {
  const symbol = SYMBOLS.find((each) => text.startsWith(each, start));
  const value = symbol ?? characterAt(text, start);
  return { type: symbol ?? 'stray', value, start, end: start + value.length };
}

function skipBlanks(text: string, offset: number): number {
  for (let at = offset; ;) {
    const character = text.charAt(at);
    if (character === '#') at = endOfComment(text, at);
    else if (character === ' ' || character === '\t' || isLineBreak(character)) at++;
    else return at;
  }
}

/** A comment runs to the end of its line, and on into the next after an odd number of backslashes. */
function endOfComment(text: string, start: number): number {
  let at = start;
  while (!isEnd(text.charAt(at)) && !isLineBreak(text.charAt(at))) {
    if (text[at++] !== '\\') continue;
    if (text.startsWith('\r\n', at)) at += 2;
    else if (text[at] === '\\' || isLineBreak(text.charAt(at))) at++;
  }
  return at;
}

function token(type: TokenType, text: string, start: number, end: number): Token {
  return { type, value: text.slice(start, end), start, end };
}

/** Outside a string, gojq takes a NUL for the end of the text. */
function isEnd(character: string): boolean {
  return character === '' || character === '\0';
}

function isLineBreak(character: string): boolean {
  return character === '\n' || character === '\r';
}

function isLetter(character: string): boolean {
  return /[A-Za-z_]/.test(character);
}

function isDigit(character: string): boolean {
  return /\d/.test(character);
}
