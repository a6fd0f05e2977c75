// Go's own functions. `and` and `or` are in the evaluator, since they stop at the argument that settles them.
import { counted } from '../../../../core/wording.ts';
import type { Family } from '../call.ts';
import { equals, isLess } from '../compare.ts';
import { fail, refuse } from '../errors.ts';
import { show, sprint } from '../format.ts';
import { printf } from '../printf.ts';
import { charged, hex, toBytes } from '../text.ts';
import { Dict, Integer, isTrue, List, underlying, type Value } from '../value.ts';

const HTML_ESCAPES: Partial<Record<string, string>> = {
  '"': '&#34;',
  "'": '&#39;',
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
};

export const BUILTINS: Family = {
  not: (value: Value) => !isTrue(value),
  eq: (value: Value, ...others: Value[]) =>
    others.length > 0
      ? others.some((other) => equals(value, other))
      : fail('eq needs a second value to compare with'),
  ne: (a: Value, b: Value) => !equals(a, b),
  lt: isLess,
  le: isAtMost,
  gt: (a: Value, b: Value) => !isAtMost(a, b),
  ge: (a: Value, b: Value) => !isLess(a, b),
  len: length,
  index: (value: Value, ...keys: Value[]) => keys.reduce(itemOf, value ?? refuse(null, 'a list or a map')),
  // No value that a template can reach is a function.
  call: (value: Value) => refuse(value, 'a function'),

  print: (...values: Value[]) => sprint(values),
  println: (...values: Value[]) => `${values.map(show).join(' ')}\n`,
  printf: (layout: string, ...values: Value[]) => printf(layout, values),
  html: (...values: Value[]) =>
    escaped(values, /["'&<>\0]/g, (character) => HTML_ESCAPES[character] ?? '\ufffd'),
  js: (...values: Value[]) =>
    escaped(values, /["'\\<>&=]|[^\p{L}\p{M}\p{N}\p{P}\p{S}\p{Cs} \x7f]/gu, jsEscape),
  urlquery: (...values: Value[]) => escaped(values, /[^\w.~-]/gu, queryEscape),
};

function isAtMost(a: Value, b: Value): boolean {
  return isLess(a, b) || equals(a, b);
}

function length(value: Value): number {
  const text = underlying(value);
  if (typeof text === 'string') return toBytes(text).length;
  if (value instanceof List) return value.items.length;
  return value instanceof Dict ? value.size : refuse(value, 'a list, a map or a string');
}

function itemOf(holder: Value, key: Value): Value {
  if (holder === null) fail('index of nothing: the key before this one has no value');
  if (holder instanceof Dict) {
    if (typeof key !== 'string') refuse(key, 'a string');
    return holder.get(key) ?? (holder.type === 'map[string]string' ? '' : null);
  }
  const text = underlying(holder);
  const items = holder instanceof List ? holder.items : typeof text === 'string' ? toBytes(text) : undefined;
  if (!items) refuse(holder, 'a list or a map');
  const at = underlying(key);
  if (typeof at !== 'bigint') refuse(key, 'an int');
  const item = items[Number(at)];
  if (item === undefined)
    fail(`index ${String(at)} is out of range for ${counted(items.length, 'item')}; the first is 0`);
  return holder instanceof List ? item : new Integer(BigInt(Number(item)), 'uint8');
}

function escaped(values: Value[], pattern: RegExp, escape: (character: string) => string): string {
  return sprint(values.map((value) => value ?? '<no value>')).replace(pattern, (found) =>
    charged(escape(found)),
  );
}

function jsEscape(character: string): string {
  return `"'\\`.includes(character)
    ? `\\${character}`
    : `\\u${hex(character.codePointAt(0) ?? 0, 4).toUpperCase()}`;
}

function queryEscape(character: string): string {
  return character === ' ' ? '+' : toBytes(character).toString('hex').toUpperCase().replace(/../g, '%$&');
}
