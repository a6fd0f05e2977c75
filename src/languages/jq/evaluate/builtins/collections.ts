// Arrays and objects.
import { spend } from '../../../../core/budget.ts';
import { includes, runesOf, sortedEntries } from '../../../go/strings.ts';
import { applying, expected, JqError, Misapplied, preview } from '../errors.ts';
import { type Filter, product, valuesOf } from '../filter.ts';
import { toText } from '../json.ts';
import { sum } from '../operators.ts';
import { index, membersOf, positionsOf } from '../paths.ts';
import {
  allocateItems,
  compare,
  dictionaryOf,
  isCollection,
  isDictionary,
  isEqual,
  isList,
  isTruthy,
  type List,
  listOf,
  typeOf,
  type Value,
} from '../value.ts';
import { asCount } from './control.ts';
import { type Builtins, contents, float, generator, list, ofFilters, ofValues, text } from './define.ts';
import { absolute } from './math.ts';

export const COLLECTIONS: Builtins = {
  'length/0': ofValues(length),
  'keys/0': ofValues((input) => listOf(entriesOf(input).map(([key]) => key))),
  'has/1': ofValues(has),
  'in/1': ofValues((key, container) => has(container, key)),
  'contains/1': ofValues(containsAlike),
  'inside/1': ofValues((part, whole) => containsAlike(whole, part)),
  'indices/1': ofValues(indices),
  'index/1': ofValues((input, part) => indices(input, part)?.[0] ?? null),
  'rindex/1': ofValues((input, part) => indices(input, part)?.at(-1) ?? null),
  'bsearch/1': ofValues((input, wanted) => search(list(input), wanted)),

  'map/1': ofFilters(map),
  'map_values/1': ofFilters(mapValues),
  'walk/1': generator(walk),
  'to_entries/0': ofValues(toEntries),
  'from_entries/0': ofValues(fromEntries),
  'with_entries/1': ofFilters((input, change) => fromEntries(map(toEntries(input), change))),
  'INDEX/1': ofFilters((input, key) => indexBy(contents(input), key)),
  'INDEX/2': ofFilters((input, rows, key) => indexBy(listOf(valuesOf(rows, input)), key)),

  'add/0': ofValues((input) => sum(contents(input))),
  'add/1': ofFilters((input, source) => sum(listOf(valuesOf(source, input)))),
  'reverse/0': ofValues((input) => listOf(list(input)).reverse()),
  'flatten/0': ofValues((input) => flatten(contents(input), Infinity)),
  'flatten/1': ofValues((input, depth) => flatten(contents(input), float(depth))),
  'transpose/0': ofValues((input) => transpose(list(input).map(list))),
  'combinations/0': generator(combinations),
  'combinations/1': generator(function* (input, counts) {
    let length = 0;
    for (const count of valuesOf(counts, input)) length += Math.ceil(asCount('limit', 'count', count));
    allocateItems(length);
    yield* combinations(Array.from({ length }, () => input));
  }),
};

function length(input: Value): Value {
  if (input === null) return 0n;
  if (typeof input === 'string') return BigInt(runesOf(input).length);
  if (isList(input)) return BigInt(input.length);
  return isDictionary(input) ? BigInt(input.size) : absolute(input);
}

function entriesOf(input: Value): (readonly [Value, Value])[] {
  if (!isCollection(input)) throw new Misapplied();
  return membersOf(input);
}

function has(container: Value, key: Value): boolean {
  if (container === null) return false;
  if (isDictionary(container)) return container.has(text(key));
  if (!isList(container)) throw new Misapplied();
  return Math.trunc(float(key)) in container;
}

function containsAlike(whole: Value, part: Value): boolean {
  if (typeOf(whole) !== typeOf(part) || (typeof whole === 'boolean' && whole !== part))
    throw new Misapplied();
  return contains(whole, part);
}

function contains(whole: Value, part: Value): boolean {
  spend();
  if (typeof whole === 'string' && typeof part === 'string') return includes(whole, part);
  if (isList(whole) && isList(part))
    return part.every((wanted) => whole.some((item) => contains(item, wanted)));
  if (!isDictionary(whole) || !isDictionary(part)) return isEqual(whole, part);
  return sortedEntries(part).every(([key, wanted]) => whole.has(key) && contains(index(whole, key), wanted));
}

function indices(input: Value, part: Value): bigint[] | null {
  if (input === null) return null;
  if (typeof input === 'string') return positionsOf(runesOf(text(part)), runesOf(input));
  return positionsOf(isList(part) ? part : [part], list(input));
}

/** The index of `wanted`. If it is absent and would be inserted at i, the result is -1 - i. */
function search(sorted: List, wanted: Value): bigint {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (compare(sorted[middle] ?? null, wanted) < 0) low = middle + 1;
    else high = middle;
  }
  return BigInt(low < sorted.length && isEqual(sorted[low] ?? null, wanted) ? low : -1 - low);
}

function map(input: Value, change: Filter): List {
  return listOf(membersOf(input).flatMap(([, item]) => listOf(valuesOf(change, item))));
}

/** Only the first new value counts, and a member that gets none is dropped. */
function mapValues(input: Value, change: Filter): Value {
  const entries = membersOf(input).flatMap(([key, old]): [string, Value][] => {
    const [value] = valuesOf(change, old);
    return value === undefined ? [] : [[toText(key), value]];
  });
  return isList(input) ? listOf(entries.map(([, value]) => value)) : dictionaryOf(entries);
}

function walk(input: Value, change: Filter): Iterable<Value> {
  const visit: Filter = ({ value }) => {
    if (isList(value)) return change({ value: map(value, visit) });
    return change({ value: isDictionary(value) ? mapValues(value, visit) : value });
  };
  return valuesOf(visit, input);
}

function toEntries(input: Value): List {
  return entriesOf(input).map(([key, value]) => dictionaryOf(Object.entries({ key, value })));
}

function fromEntries(input: Value): Value {
  const entries = membersOf(input).map(([, entry]): [string, Value] => {
    const key =
      ['key', 'Key', 'name'].map((name) => index(entry, name)).find(isTruthy) ?? index(entry, 'Name');
    if (typeof key !== 'string') throw expected('a string for object key', key);
    return [key, index(entry, has(entry, 'value') ? 'value' : 'Value')];
  });
  return dictionaryOf(entries);
}

function indexBy(rows: List, keys: Filter): Value {
  return dictionaryOf(
    rows.flatMap((row) => listOf(valuesOf(keys, row)).map((key): [string, Value] => [toText(key), row])),
  );
}

function flatten(items: List, depth: number, flat: Value[] = []): List {
  if (!(depth >= 0)) throw new JqError(`flatten depth should not be negative: ${preview(depth)}`);
  allocateItems(items.length);
  for (const item of items) {
    // gojq counts down to exactly 0, so a fraction is no limit.
    if (isList(item) && depth !== 0)
      flatten(list(item), Number.isInteger(depth) ? depth - 1 : Infinity, flat);
    else flat.push(item);
  }
  return flat;
}

function transpose(rows: readonly List[]): List {
  const length = rows.reduce((longest, row) => Math.max(longest, row.length), 0);
  return Array.from({ length }, (_, column) => listOf(rows.map((row) => row[column] ?? null)));
}

function* combinations(input: Value): Iterable<List> {
  const sets = applying('combinations', input, [], () => (isEqual(length(input), 0n) ? [] : list(input)));
  for (const chosen of product(sets.map((set) => () => membersOf(set)))) {
    yield listOf(chosen.map(([, item]) => item));
  }
}
