import { compareStrings } from '../../../go/strings.ts';
import { unsupported } from '../../../run-errors.ts';
import type { Family } from '../call.ts';
import { deepEquals } from '../compare.ts';
import { fail, refuse } from '../errors.ts';
import { show } from '../format.ts';
import { join } from '../text.ts';
import { chargeItems, List, type Value } from '../value.ts';
import { isEmpty } from './defaults.ts';
import { toInteger } from './numbers.ts';

export const LISTS: Family = {
  list: (...items: Value[]) => items,
  tuple: (...items: Value[]) => items,
  first: (list: Value) => listOf(list).items[0] ?? null,
  last: (list: Value) => listOf(list).items.at(-1) ?? null,
  rest: (list: Value) => nilIfEmpty(itemsOf(list))?.slice(1) ?? null,
  initial: (list: Value) => nilIfEmpty(itemsOf(list))?.slice(0, -1) ?? null,
  slice,
  chunk,

  append,
  push: append,
  prepend: (list: Value, item: Value) => [item, ...itemsOf(list)],
  concat: (...lists: Value[]) => new List(lists.flatMap(itemsOf), '[]any', lists.every(isEmpty)),
  reverse: (list: Value) => itemsOf(list).toReversed(),

  has: (item: Value, list: Value) => list !== null && includes(listOf(list).items, item),
  without: (list: Value, ...unwanted: Value[]) => itemsOf(list).filter((item) => !includes(unwanted, item)),
  compact: (list: Value) => itemsOf(list).filter((item) => !isEmpty(item)),
  uniq,

  toStrings,
  join: (separator: string, list: Value) => join(toStrings(list), separator),
  sortAlpha: (list: Value) => (list === null ? [show(list)] : toStrings(list).sort(compareStrings)),
};

function listOf(value: Value): List {
  return value instanceof List ? value : refuse(value, 'a list');
}

/** Charges the budget for one pass over the items. */
function itemsOf(value: Value): readonly Value[] {
  const { items } = listOf(value);
  chargeItems(items.length);
  return items;
}

function nilIfEmpty(items: readonly Value[]): readonly Value[] | null {
  return items.length > 0 ? items : null;
}

function append(list: Value, item: Value): Value[] {
  return [...itemsOf(list), item];
}

function includes(items: readonly Value[], wanted: Value): boolean {
  return items.some((item) => deepEquals(item, wanted));
}

function uniq(list: Value): Value[] {
  const kept: Value[] = [];
  for (const item of itemsOf(list)) if (!includes(kept, item)) kept.push(item);
  return kept;
}

function slice(list: Value, ...bounds: Value[]): Value {
  const items = itemsOf(list);
  if (items.length === 0) return null;
  const [start = 0, end = items.length] = bounds.map((bound) => Number(toInteger(bound)));
  // Go checks the bounds against the list's capacity, which doubles as it grows.
  const room = 2 ** Math.ceil(Math.log2(items.length));
  if (start < 0 || start > end || end > room)
    fail(`slice ${start} ${end} does not fit a list of ${items.length}`);
  if (end > items.length) unsupported('a slice just past the end of a list');
  return new List(items.slice(start, end), listOf(list).type);
}

function chunk(size: number, list: Value): List[] {
  const items = itemsOf(list);
  if (size < 1) unsupported('chunk with a size below 1');
  chargeItems(items.length * 4);
  const length = Math.ceil(items.length / size);
  return Array.from({ length }, (_, at) => new List(items.slice(at * size, (at + 1) * size)));
}

/** Nil is left out, and any other value that is no list counts as a list of one. */
function toStrings(value: Value): string[] {
  return (value instanceof List ? itemsOf(value) : [value]).filter((item) => item !== null).map(show);
}
