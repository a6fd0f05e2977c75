// A filter takes one input and lazily yields any number of outputs. These are the ways to make and join them.
import { spend } from '../../../core/budget.ts';
import { describe, JqError } from './errors.ts';
import { deletePaths, getPath, index, membersOf, setPath } from './paths.ts';
import { type List, listOf, type Value } from './value.ts';

/** What flows through a filter. */
export interface Item {
  readonly value: Value;
  /** Inside `path(...)`: the path taken so far, and what was there. A path can only go on from that value. */
  readonly trail?: { readonly path: List; readonly value: Value } | undefined;
}

export type Filter = (input: Item) => Iterable<Item>;

/** A builtin, or a function of the program's own. */
export type Callable = (input: Item, args: readonly Filter[], name: string) => Iterable<Item>;

/** An output that was computed, and not found by following keys. */
export function computed({ trail }: Item, value: Value): Item {
  return { value, trail };
}

/** An output that lies below `from`, at `keys`. */
export function below(from: Item, keys: List, value: Value): Item {
  if (!from.trail) return { value };
  return { value, trail: { path: listOf([...pathOf(from), ...keys]), value } };
}

export function member(from: Item, key: Value): Item {
  return below(from, [key], index(from.value, key));
}

export function members(from: Item): Item[] {
  return membersOf(from.value).map(([key, value]) => below(from, [key], value));
}

/** `Array.map`, done only as the results are asked for. */
export function* mapped<From, To>(items: Iterable<From>, change: (item: From) => To): Iterable<To> {
  for (const item of items) yield change(item);
}

export function* valuesOf(filter: Filter, input: Value): Iterable<Value> {
  for (const { value } of filter({ value: input })) yield value;
}

export function* pathsOf(filter: Filter, input: Value): Iterable<List> {
  for (const item of filter({ value: input, trail: { path: [], value: input } })) yield pathOf(item);
}

function pathOf({ value, trail }: Item): List {
  if (trail && Object.is(trail.value, value)) return trail.path;
  throw new JqError(`invalid path against: ${describe(value)}`, [value]);
}

/** Every way to take one value from each source. The last source changes fastest. */
export function* product<Choice>(
  sources: readonly (() => Iterable<Choice>)[],
  chosen: readonly Choice[] = [],
): Iterable<readonly Choice[]> {
  spend(1 + (chosen.length >> 3));
  const source = sources[chosen.length];
  if (!source) {
    yield chosen;
    return;
  }
  for (const choice of source()) {
    for (const all of product(sources, [...chosen, choice])) {
      spend();
      yield all;
    }
  }
}

/** Every way to take one output from each filter. The last filter changes fastest. */
export function argumentsOf(filters: readonly Filter[], input: Value): Iterable<List> {
  return product(filters.map((filter) => () => valuesOf(filter, input)));
}

/** The same, but the first changes fastest, as it does for gojq's operators and most of its builtins. */
export function* operandsOf(filters: readonly Filter[], input: Value): Iterable<List> {
  for (const values of argumentsOf(filters.toReversed(), input)) yield values.toReversed();
}

/** `target |= update`. Only the first new value counts, and a path that gets none is deleted. */
export function modify(root: Value, target: Filter, update: (old: Value) => Iterable<Value>): Value {
  let result = root;
  const deleted: List[] = [];
  for (const path of pathsOf(target, root)) {
    const [value] = update(getPath(result, path));
    if (value === undefined) deleted.push(path);
    else result = setPath(result, path, value);
  }
  return deletePaths(result, deleted);
}
