// Go's strings are UTF-8, and JavaScript's are UTF-16.
import { spend } from '../../core/budget.ts';
import type { Span } from '../../core/span.ts';

/** All that Go's `TrimSpace` removes. JavaScript's `trim` differs in U+0085 and U+FEFF. */
const UNICODE_SPACE = /\p{White_Space}/u;

/** What the letter after a backslash stands for. */
// prettier-ignore
export const CONTROL_ESCAPES: Partial<Record<string, string>> = {
  a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v',
};

/** Orders by code points, as comparing bytes does. JavaScript's own order differs past U+D7FF. */
export function compareStrings(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  spend(1 + (at >> 5));
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** In the order of the keys, which is how gojq, templates and JSON all go through a map. */
export function sortedEntries<Value>(map: ReadonlyMap<string, Value>): [string, Value][] {
  return [...map].sort(([a], [b]) => compareStrings(a, b));
}

/** Go's runes: a character outside the basic plane is one. */
export function runesOf(text: string): string[] {
  spend(text.length >> 1);
  return Array.from(text);
}

/** Go's `string(rune)`, which gives U+FFFD for a number that is no character. */
export function fromRune(code: number): string {
  return String.fromCodePoint(isRune(code) ? code : 0xfffd);
}

export function isRune(code: number): boolean {
  return code >= 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
}

/** Gives nothing for bytes that are not UTF-8. */
export function decodeUtf8(bytes: Uint8Array): string | undefined {
  const text = Buffer.from(bytes).toString();
  return Buffer.from(text).equals(bytes) ? text : undefined;
}

/** The part of `text` that Go's `TrimSpace` keeps. */
export function trimmedSpan(text: string): Span {
  let start = 0;
  let end = text.length;
  while (start < end && UNICODE_SPACE.test(text.charAt(start))) start++;
  while (start < end && UNICODE_SPACE.test(text.charAt(end - 1))) end--;
  return { start, end };
}

export function trimSpace(text: string): string {
  const { start, end } = trimmedSpan(text);
  return text.slice(start, end);
}

export function trimPrefix(text: string, prefix: string): string {
  return text.startsWith(prefix) ? text.slice(prefix.length) : text;
}

export function trimSuffix(text: string, suffix: string): string {
  return text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text;
}

/** To be called before looking for `part` in `text`. At worst, V8 compares most of it at each place. */
export function spendOnSearch(text: string, part: string): void {
  spend(Math.floor((text.length * (1 + part.length / 32)) / 16));
}

export function includes(text: string, part: string): boolean {
  spendOnSearch(text, part);
  return text.includes(part);
}
