import { quote } from '../../text/printable.ts';
import { SyntaxProblem } from '../problem.ts';
import type { Span } from '../span.ts';

export interface Token extends Span {
  /** The keywords `in`, `true`, `false` and `null` are symbols. */
  readonly kind: 'name' | 'symbol' | 'number' | 'quoted' | 'end';
  /** As written, with any prefix and quotes. */
  readonly text: string;
}

const BLANK = /[ \t\r\n\f]+|\/\/[^\n]*/y;
const OPENING_QUOTE = /[bB]?([rR]?)("""|'''|"|')/y;
const NAME = /[A-Za-z_]\w*/y;
const NUMBER = /0x[\da-fA-F]+[uU]?|\d*\.\d+(?:[eE][+-]?\d+)?|\d+(?:[eE][+-]?\d+|[uU])?/y;
const SYMBOL = /[=!]=(?!=)|[<>]=|&&|\|\||!(?!=)|[<>()[\]{}.,?:+*/%-]/y;

const KEYWORDS = new Set(['in', 'true', 'false', 'null']);

/** What people bring along from other languages, longest first. */
const FOREIGN_SYMBOLS = [
  ['===', 'write =='],
  ['!==', 'write !='],
  ['=~', 'write text.matches("pattern")'],
  ['=', 'write == to compare'],
  ['&', 'write &&'],
  ['|', 'CEL has no pipes, and "or" is ||'],
  ['`', 'put text in quotes, and write an unusual key as ["key"]'],
  ['#', 'a comment starts with //'],
  ['$', 'a variable is written without it'],
] as const;

/** The tokens of a text, without blanks and comments. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  for (let start = 0; start < text.length;) {
    const blank = matchAt(BLANK, text, start);
    if (blank) {
      start += blank.length;
    } else {
      const token = tokenAt(text, start);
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
  if (name) return token(KEYWORDS.has(name) ? 'symbol' : 'name', name, start);
  const number = matchAt(NUMBER, text, start);
  if (number) return token('number', number, start);
  const symbol = matchAt(SYMBOL, text, start);
  if (symbol) return token('symbol', symbol, start);
  throw strayCharacter(text, start);
}

function token(kind: Token['kind'], text: string, start: number): Token {
  return { kind, text, start, end: start + text.length };
}

function matchAt(pattern: RegExp, text: string, start: number): string | undefined {
  pattern.lastIndex = start;
  return pattern.test(text) ? text.slice(start, pattern.lastIndex) : undefined;
}

/** Only finds where a string ends; literals.ts reads its escapes. */
function quotedAt(text: string, start: number): string | undefined {
  OPENING_QUOTE.lastIndex = start;
  const match = OPENING_QUOTE.exec(text);
  if (!match) return undefined;
  const [opening, raw, mark = ''] = match;
  for (let at = start + opening.length; at < text.length; at++) {
    if (text.startsWith(mark, at)) return text.slice(start, at + mark.length);
    if (mark.length === 1 && (text[at] === '\n' || text[at] === '\r')) {
      throw new SyntaxProblem(start, `this string is not closed on its line; end it with ${mark}`);
    }
    if (text[at] === '\\' && !raw) at++;
  }
  throw new SyntaxProblem(start, `this string is never closed; end it with ${mark}`);
}

function strayCharacter(text: string, start: number): SyntaxProblem {
  const [symbol, fix] = FOREIGN_SYMBOLS.find(([foreign]) => text.startsWith(foreign, start)) ?? [
    String.fromCodePoint(text.codePointAt(start) ?? 0),
    'remove it, or put it in a string',
  ];
  return new SyntaxProblem(start, `unexpected ${quote(symbol)}; ${fix}`);
}
