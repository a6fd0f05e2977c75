import { runesOf, trimPrefix, trimSpace, trimSuffix } from '../../../go/strings.ts';
import type { Family } from '../call.ts';
import { fail } from '../errors.ts';
import { show } from '../format.ts';
import { fromBytes, goQuote, repeat, replaceAll, toBytes } from '../text.ts';
import { chargeItems, Dict, type Value } from '../value.ts';

export const STRINGS: Family = {
  hello: () => 'Hello!',
  toString: show,
  cat: (...values: Value[]) => words(values, (text) => text),
  quote: (...values: Value[]) => words(values, (text) => goQuote(text)),
  squote: (...values: Value[]) => words(values, (text) => `'${text}'`),
  plural: (one: string, many: string, count: number) => (count === 1 ? one : many),

  contains: (part: string, text: string) => text.includes(part),
  hasPrefix: (prefix: string, text: string) => text.startsWith(prefix),
  hasSuffix: (suffix: string, text: string) => text.endsWith(suffix),

  trim: trimSpace,
  trimAll,
  trimall: trimAll,
  trimPrefix: (prefix: string, text: string) => trimPrefix(text, prefix),
  trimSuffix: (suffix: string, text: string) => trimSuffix(text, suffix),
  trunc: (count: number, text: string) =>
    fromBytes(count < 0 ? toBytes(text).subarray(count) : toBytes(text).subarray(0, count)),
  substr,
  abbrev: (width: number, text: string) =>
    width < 4 || toBytes(text).length <= width ? text : `${substr(0, width - 3, text)}...`,

  repeat: (count: number, text: string) => repeat(text, notNegative(count)),
  replace: (old: string, replacement: string, text: string) => replaceAll(text, old, replacement),
  indent,
  nindent: (count: number, text: string) => `\n${indent(count, text)}`,

  splitList: (separator: string, text: string) => split(separator, -1, text),
  split: (separator: string, text: string) => numbered(split(separator, -1, text)),
  splitn: (separator: string, limit: number, text: string) => numbered(split(separator, limit, text)),
};

/** Joins the values with spaces, and leaves out nil. */
function words(values: Value[], write: (text: string) => string): string {
  return values.flatMap((value) => (value === null ? [] : write(show(value)))).join(' ');
}

function notNegative(count: number): number {
  return count < 0 ? fail(`a text cannot be repeated ${count} times`) : count;
}

function indent(count: number, text: string): string {
  const margin = repeat(' ', notNegative(count));
  return margin + replaceAll(text, '\n', `\n${margin}`);
}

function trimAll(unwanted: string, text: string): string {
  const cut = new Set(runesOf(unwanted));
  const runes = runesOf(text);
  const isKept = (rune: string): boolean => !cut.has(rune);
  return runes.slice(Math.max(runes.findIndex(isKept), 0), runes.findLastIndex(isKept) + 1).join('');
}

function substr(start: number, end: number, text: string): string {
  const bytes = toBytes(text);
  const last = start >= 0 && (end < 0 || end > bytes.length) ? bytes.length : end;
  const first = Math.max(start, 0);
  if (first > last || last > bytes.length)
    fail(`substr ${start} ${end} does not fit a text of ${bytes.length} bytes`);
  return fromBytes(bytes.subarray(first, last));
}

/** Into at most `limit` parts, unless that is negative. */
function split(separator: string, limit: number, text: string): string[] {
  const parts = separator === '' ? runesOf(text) : text.split(separator);
  chargeItems(parts.length);
  if (limit < 0 || parts.length <= limit) return parts;
  return limit === 0 ? [] : [...parts.slice(0, limit - 1), parts.slice(limit - 1).join(separator)];
}

function numbered(parts: string[]): Dict {
  chargeItems(parts.length * 4);
  return Object.assign(new Dict(parts.map((part, at) => [`_${at}`, part])), { type: 'map[string]string' });
}
