// Reading, writing and deleting by key. A key is a string, a number, or a slice's `{start, end}`.
import { spend } from '../../../core/budget.ts';
import { remembered } from '../../../core/remembered.ts';
import { runesOf, sortedEntries } from '../../go/strings.ts';
import { applying, describe, expected, JqError, Misapplied, NotIterable, preview } from './errors.ts';
import { joinStrings } from './operators.ts';
import {
  allocateItems,
  type Dictionary,
  dictionaryOf,
  isCollection,
  isDictionary,
  isEqual,
  isList,
  type List,
  listOf,
  numeric,
  type Value,
} from './value.ts';

const LARGEST_INDEX = 2 ** 29 - 1;

export function sliceKey(start: Value, end: Value): Dictionary {
  return dictionaryOf(Object.entries({ start, end }));
}

/** `container[key]`. */
export function index(container: Value, key: Value): Value {
  if (typeof key === 'string') return asDictionary(container).get(key) ?? null;
  if (key === null || typeof key === 'boolean') throw unfitKey(container, key);
  if (container === null) return null;
  if (isList(key)) return positionsOf(key, asList(container));
  const items = typeof container === 'string' ? runesOf(container) : asList(container);
  if (!isDictionary(key)) return items[positionIn(items, key)] ?? null;
  const [start, end] = boundsIn(items, key);
  allocateItems(end - start);
  return typeof container === 'string'
    ? joinStrings(runesOf(container).slice(start, end))
    : items.slice(start, end);
}

/** The keys and values that `.[]` goes through. */
export function membersOf(container: Value): (readonly [Value, Value])[] {
  if (isDictionary(container)) return sortedEntries(container);
  if (!isList(container)) throw new NotIterable(`cannot iterate over: ${describe(container)}`, [container]);
  spend(container.length);
  return container.map((item, position) => [BigInt(position), item]);
}

/** Where `part` occurs in `items`, overlaps included. */
export function positionsOf(part: List, items: List): bigint[] {
  if (part.length === 0) return [];
  const occursAt = (from: number): boolean =>
    from + part.length <= items.length && part.every((item, at) => isEqual(items[from + at] ?? null, item));
  spend(items.length);
  return listOf([...items.keys()].filter(occursAt).map(BigInt));
}

export function getPath(root: Value, path: Value): Value {
  const step = (container: Value, key: Value): Value => {
    if (container !== null && !isCollection(container)) throw new Misapplied();
    return index(container, key);
  };
  return onPath('getpath', root, [path], (keys) => keys.reduce(step, root));
}

export function setPath(root: Value, path: Value, value: Value): Value {
  return onPath('setpath', root, [path, value], (keys) => replaced(root, keys, value));
}

/** All paths refer to the original value, so one deletion does not shift the indexes of another. */
export function deletePaths(root: Value, paths: Value): Value {
  return onPath('delpaths', root, [paths], (each) => without(root, each.map(asList)) ?? null);
}

function onPath(
  name: string,
  root: Value,
  args: readonly [Value, ...List],
  work: (path: List) => Value,
): Value {
  return applying(name, root, args, () => {
    const [path] = args;
    if (!isList(path)) throw new Misapplied();
    spend(path.length);
    try {
      return work(path);
    } catch (error) {
      throw error instanceof JqError ? new Misapplied(error.message) : error;
    }
  });
}

function replaced(container: Value, path: List, value: Value, depth = 0): Value {
  const key = path[depth];
  if (key === undefined) return value;
  const renewed = (member: Value = null): Value => replaced(member, path, value, depth + 1);
  if (typeof key === 'string') {
    const dictionary = asDictionary(container);
    return dictionaryOf([...dictionary, [key, renewed(dictionary.get(key))]]);
  }
  if (numeric(key) === undefined && !isDictionary(key)) throw unfitKey(container, key);
  const items = asList(container);
  if (isDictionary(key)) {
    const [start, end] = boundsIn(items, key);
    const middle = renewed(items.slice(start, end));
    if (!isList(middle)) throw expected('an array', middle);
    return listOf([...items.slice(0, start), ...middle, ...items.slice(end)]);
  }
  const position = positionIn(items, key);
  if (position < 0) throw new JqError(`array index should not be negative: ${preview(key)}`);
  if (position > LARGEST_INDEX) throw new JqError(`array index too large: ${preview(key)}`);
  const length = Math.max(items.length, position + 1);
  allocateItems(length);
  return Array.from({ length }, (_, at) => (at === position ? renewed(items[at]) : (items[at] ?? null)));
}

/** Nothing, if the value itself is deleted. */
function without(value: Value, paths: readonly List[] = []): Value | undefined {
  if (paths.some((path) => path.length === 0)) return undefined;
  if (paths.length === 0 || value === null) return value;
  const pathsBelow = new Map<Value, List[]>();
  for (const path of paths) {
    for (const [key, rest] of firstSteps(value, path)) {
      spend(1 + (rest.length >> 3));
      remembered(pathsBelow, key, () => []).push(rest);
    }
  }
  const kept = <Key extends Value>([key, member]: readonly [Key, Value]): [Key, Value][] => {
    spend();
    const rest = without(member, pathsBelow.get(key));
    return rest === undefined ? [] : [[key, rest]];
  };
  if (isDictionary(value)) return dictionaryOf([...value].flatMap(kept));
  return listOf([...asList(value).entries()].flatMap(kept).map(([, item]) => item));
}

/** The keys or positions that a path's first key stands for, each with the rest of the path. */
function firstSteps(container: Value, [key = null, ...rest]: List): [string | number, List][] {
  if (typeof key === 'string') return asDictionary(container).has(key) ? [[key, rest]] : [];
  if (numeric(key) === undefined && !isDictionary(key)) throw unfitKey(container, key);
  const items = asList(container);
  if (!isDictionary(key)) {
    const position = positionIn(items, key);
    return position in items ? [[position, rest]] : [];
  }
  const [start, end] = boundsIn(items, key);
  const slice = listOf(items.slice(start, end));
  if (rest.length === 0) return slice.map((_, at) => [start + at, rest]);
  return firstSteps(slice, rest).map(([at, below]) => [start + Number(at), below]);
}

/** A negative index counts from the end. */
function positionIn(items: List, key: Value, round = Math.trunc): number {
  const number = numeric(key);
  if (number === undefined) throw unfitKey(items, key);
  const position = Number.isNaN(number) ? -Infinity : round(Number(number));
  return position < 0 ? position + items.length : position;
}

function boundsIn(items: List, slice: Dictionary): [start: number, end: number] {
  const [from, to] = [slice.get('start'), slice.get('end')];
  if (from === undefined || to === undefined) throw expected('"start" and "end" for slicing', slice);
  const start = Math.min(Math.max(positionIn(items, from ?? 0), 0), items.length);
  return [start, Math.min(Math.max(positionIn(items, to ?? Infinity, Math.ceil), start), items.length)];
}

/** Null counts as an empty array. */
export function asList(container: Value): List {
  if (container !== null && !isList(container)) throw expected('an array', container);
  return container ?? [];
}

function asDictionary(container: Value): Dictionary {
  if (container !== null && !isDictionary(container)) throw expected('an object', container);
  return container ?? new Map();
}

function unfitKey(container: Value, key: Value): JqError {
  if (isList(container)) return expected('a number for indexing an array', key);
  return expected(
    typeof container === 'string' ? 'a number for indexing a string' : 'a string for object key',
    key,
  );
}
