// Go's strings are bytes. Ours are JavaScript's, with a lone surrogate for each byte that is no part of a character.
import { allocate, spend } from '../../../core/budget.ts';
import { CONTROL_ESCAPES, runesOf } from '../../go/strings.ts';
import { joinLooseBytes, LOOSE_BYTE } from '../strings.ts';

const LOOSE = /([\udc80-\udcff])/u;
const UNPRINTABLE = /["\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu;
const NOT_PRINTABLE_ASCII = /["\\]|[^ -~]/gu;
const ESCAPE_LETTERS = new Map(Object.entries(CONTROL_ESCAPES).map(([letter, control]) => [control, letter]));

/** To be called before a text of this length is made. */
export function chargeText(length: number): void {
  allocate(length);
  spend(1 + Math.floor(length / 4));
}

/** For a text that is no more than a few times as long as what it was made from. */
export function charged(text: string): string {
  chargeText(text.length);
  return text;
}

export function repeat(text: string, count: number): string {
  chargeText(text.length * count);
  return text && text.repeat(count);
}

/** Joins the parts, which may all be one long text. */
export function join(parts: readonly string[], separator: string): string {
  chargeText(parts.reduce((length, part) => length + part.length + separator.length, 0));
  return parts.join(separator);
}

export function replaceAll(text: string, old: string, replacement: string): string {
  return join(old === '' ? ['', ...runesOf(text), ''] : text.split(old), replacement);
}

export function toBytes(text: string): Buffer {
  if (!LOOSE.test(text)) return Buffer.from(text);
  spend(text.length);
  return Buffer.concat(text.split(LOOSE).map((part, at) => Buffer.from(part, at % 2 ? 'latin1' : 'utf8')));
}

export function fromBytes(bytes: Buffer): string {
  const text = bytes.toString();
  if (!text.includes('\ufffd')) return text;
  spend(bytes.length);
  const loosen = (byte: string): string => String.fromCharCode(LOOSE_BYTE + byte.charCodeAt(0));
  return joinLooseBytes(bytes.toString('latin1').replace(/[\x80-\xff]/g, loosen));
}

export function hex(code: number, digits: number): string {
  return code.toString(16).padStart(digits, '0');
}

/** As Go writes a string literal. */
export function goQuote(text: string, asciiOnly = false): string {
  return `"${text.replace(asciiOnly ? NOT_PRINTABLE_ASCII : UNPRINTABLE, escape)}"`;
}

function escape(character: string): string {
  spend();
  const code = character.codePointAt(0) ?? 0;
  const short = '"\\'.includes(character) ? character : ESCAPE_LETTERS.get(character);
  if (short) return `\\${short}`;
  if (code < 0x80 || LOOSE.test(character)) return `\\x${hex(code & 0xff, 2)}`;
  return code > 0xffff ? `\\U${hex(code, 8)}` : `\\u${hex(code, 4)}`;
}
