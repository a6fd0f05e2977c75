// Paths as values, and a value as a stream of `[path, leaf]` events.
import { expected } from '../errors.ts';
import { below, type Filter, pathsOf, valuesOf } from '../filter.ts';
import { deletePaths, getPath, index, membersOf, setPath, sliceKey } from '../paths.ts';
import { compare, isCollection, isList, type List, listOf, type Value } from '../value.ts';
import { select } from './control.ts';
import { type Builtins, generator, list, ofFilters, ofValues, passing } from './define.ts';
import { descendants } from './loops.ts';

export const PATHS: Builtins = {
  'path/1': generator((input, target) => pathsOf(target, input)),
  'paths/0': generator((input) => pathsBelow(input, () => [{ value: true }])),
  'paths/1': generator(pathsBelow),
  'getpath/1': passing(function* (input, paths) {
    for (const path of valuesOf(paths, input.value)) {
      const value = getPath(input.value, path);
      yield below(input, list(path), value);
    }
  }),
  'setpath/2': ofValues(setPath),
  'delpaths/1': ofValues(deletePaths),
  'del/1': ofFilters((input, target) => deletePaths(input, listOf(pathsOf(target, input)))),
  'pick/1': ofFilters((input, target) =>
    listOf(pathsOf(target, input)).reduce<Value>(
      (picked, path) => setPath(picked, path, getPath(input, path)),
      null,
    ),
  ),
  'tostream/0': generator((input) => toStream(input, [])),
  'fromstream/1': generator((input, events) => fromStream(valuesOf(events, input))),
  'truncate_stream/1': generator(function* (depth, events) {
    for (const event of valuesOf(events, null)) {
      const path = pathIn(event);
      if (compare(BigInt(path.length), depth) > 0)
        yield setPath(event, [0n], index(path, sliceKey(depth, null)));
    }
  }),
};

function* pathsBelow(input: Value, test: Filter): Iterable<List> {
  const chosen: Filter = function* (root) {
    for (const item of descendants(root)) yield* select(item, test);
  };
  for (const path of pathsOf(chosen, input)) if (path.length > 0) yield path;
}

/** An event without a leaf closes the container whose last member is at that path. */
function* toStream(value: Value, path: List): Iterable<List> {
  const members = isCollection(value) ? membersOf(value) : [];
  for (const [key, member] of members) yield* toStream(member, listOf([...path, key]));
  const last = members.at(-1);
  yield last ? [[...path, last[0]]] : [path, value];
}

function* fromStream(events: Iterable<Value>): Iterable<Value> {
  let value: Value = null;
  for (const event of events) {
    const path = pathIn(event);
    const hasLeaf = list(event).length === 2;
    if (hasLeaf) value = setPath(value, path, index(event, 1n));
    if (path.length !== (hasLeaf ? 0 : 1)) continue;
    yield value;
    value = null;
  }
}

function pathIn(event: Value): List {
  const path = isList(event) ? (event[0] ?? null) : null;
  if (!isList(path)) throw expected('an event of a stream', event);
  return path;
}
