import { runesOf } from '../../../go/strings.ts';
import { trimmedSpan } from '../../characters.ts';
import type { Family } from '../call.ts';
import { fail, unsupported } from '../errors.ts';
import { show } from '../format.ts';
import { charged, fromBytes, goQuote, repeat, replaceAll, toBytes } from '../text.ts';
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

  trim,
  trimAll,
  trimall: trimAll,
  trimPrefix: (prefix: string, text: string) => (text.startsWith(prefix) ? text.slice(prefix.length) : text),
  trimSuffix: (suffix: string, text: string) =>
    text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text,
  nospace: (text: string) => ascii('nospace', text).replace(/\s/g, ''),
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

  upper: (text: string) => text.replace(/[a-z]+|\P{ASCII}/gu, upper),
  lower: (text: string) => text.replace(/[A-Z]+|\P{ASCII}/gu, lower),
  title: (text: string) => text.replace(/(?<=^|[^\w\P{ASCII}]|\p{White_Space})\p{L}/gu, upper),
  untitle: (text: string) => text.replace(/(?<=^|\p{White_Space})\p{L}/gu, lower),
  initials: (text: string) => ascii('initials', text).replace(/(?<=\S)\S+|\s/g, ''),
  snakecase: (text: string) => wordsOf('snakecase', text).join('_').toLowerCase(),
  kebabcase: (text: string) => wordsOf('kebabcase', text).join('-').toLowerCase(),
  camelcase,
};

/** Nil is left out. */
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

function trim(text: string): string {
  const { start, end } = trimmedSpan(text);
  return text.slice(start, end);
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

/** Go changes the case of one character into one, and so leaves ß alone. */
function upper(letters: string): string {
  return letters.toUpperCase().length === letters.length ? recased(letters.toUpperCase()) : letters;
}

function lower(letters: string): string {
  return recased(letters.toLowerCase().slice(0, letters.length));
}

/** A byte that is no part of a character does not survive. */
function recased(letters: string): string {
  return charged(letters.replace(/\p{Cs}/u, '\ufffd'));
}

/** For the functions that take each byte for a character. */
function ascii(name: string, text: string): string {
  return /\P{ASCII}/u.test(text) ? unsupported(`${name} of text that is not ASCII`) : text;
}

/** Sprig has intricate rules for digits, punctuation and doubled separators. */
function wordsOf(name: string, text: string): string[] {
  if (/[^A-Za-z _-]|[ _-]{2}|^[ _-]|[ _-]$/.test(text))
    unsupported(`${name} of anything but words of letters`);
  return text.split(/[ _-]|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/);
}

function camelcase(text: string): string {
  if (/[^\w -]|[ _-]{2}|^[ _-]|[ _-]$|[A-Z]{2}/.test(text))
    unsupported('camelcase of anything but plain words');
  return text.replace(/(?:^|[ _-])(.)/g, (_, first: string) => upper(first));
}
