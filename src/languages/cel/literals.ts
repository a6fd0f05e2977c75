import { printable } from '../../text/printable.ts';
import { SyntaxProblem } from '../problem.ts';
import type { Token } from './lexer.ts';
import type { Value } from './tree.ts';

export const KEYWORD_VALUES: ReadonlyMap<string, Value> = new Map([
  ['true', { type: 'bool', value: true }],
  ['false', { type: 'bool', value: false }],
  ['null', { type: 'null', value: null }],
]);

const INTEGER_RANGES = {
  int: { least: -(2n ** 63n), most: 2n ** 63n - 1n },
  uint: { least: 0n, most: 2n ** 64n - 1n },
};

/** A line break, a whole escape, or the backslash of a broken one. */
const SPECIAL = /\r\n?|\\(?:[abfnrtv"'\\?`]|[0-3][0-7]{2}|[xX]\p{AHex}{2}|u\p{AHex}{4}|U\p{AHex}{8})?/gu;

const CONTROLS: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

export function numberType({ text }: Token): 'int' | 'uint' | 'double' {
  if (/[uU]$/.test(text)) return 'uint';
  return !text.startsWith('0x') && /[.eE]/.test(text) ? 'double' : 'int';
}

/** The sign is part of a literal, since the least int has no positive twin. */
export function numberValue(token: Token, sign: 1 | -1): Value {
  const type = numberType(token);
  const digits = type === 'uint' ? token.text.slice(0, -1) : token.text;
  if (Number.isFinite(Number(digits))) {
    if (type === 'double') return { type, value: sign * Number(digits) };
    const value = BigInt(sign) * BigInt(digits);
    if (value >= INTEGER_RANGES[type].least && value <= INTEGER_RANGES[type].most) return { type, value };
  }
  throw new SyntaxProblem(token.start, `${printable(token.text)} does not fit in a 64-bit ${type}`);
}

export function quotedValue({ text, start }: Token): Value {
  const prefix = text.slice(0, text.search(/["']/)).toLowerCase();
  const marks = text.startsWith(text.slice(-1).repeat(3), prefix.length) ? 3 : 1;
  const body = text.slice(prefix.length + marks, -marks);
  const isBytes = prefix.startsWith('b');

  let value = '';
  let copied = 0;
  for (const { 0: special, index } of body.matchAll(prefix.endsWith('r') ? /\r\n?/g : SPECIAL)) {
    value += plain(body.slice(copied, index), isBytes);
    value += unescape(special, isBytes, start + prefix.length + marks + index);
    copied = index + special.length;
  }
  value += plain(body.slice(copied), isBytes);
  return isBytes ? { type: 'bytes', value: Buffer.from(value, 'latin1') } : { type: 'string', value };
}

/** Bytes are gathered one to a character, since an escape may give half of a UTF-8 sequence. */
function plain(text: string, isBytes: boolean): string {
  return isBytes ? Buffer.from(text).toString('latin1') : text;
}

function unescape(special: string, isBytes: boolean, offset: number): string {
  if (special.startsWith('\r')) return '\n';
  if (special === '\\') {
    throw new SyntaxProblem(
      offset,
      'unknown escape; write \\\\ for a backslash, or use a raw string: r"..."',
    );
  }
  const letter = special.charAt(1);
  if (special.length === 2) return CONTROLS[letter] ?? letter;
  if (isBytes && letter.toLowerCase() === 'u') {
    throw new SyntaxProblem(offset, `bytes cannot hold ${special}; write each byte as \\x00`);
  }
  const code = /\d/.test(letter) ? parseInt(special.slice(1), 8) : parseInt(special.slice(2), 16);
  if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
    throw new SyntaxProblem(
      offset,
      `${special} is no Unicode character; write one past \\uffff as \\U0001f600`,
    );
  }
  return String.fromCodePoint(code);
}
