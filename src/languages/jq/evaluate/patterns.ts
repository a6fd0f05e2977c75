// The patterns after `as`, which take a value apart into variables.
import { spend } from '../../../core/budget.ts';
import { type Pattern, type PatternEntry, type Query, walk } from '../tree.ts';
import { type Filter, valuesOf } from './filter.ts';
import { asList, index } from './paths.ts';
import { type Scope, withValue } from './scope.ts';
import type { Value } from './value.ts';

/** How to run a key, which may be any query. */
type FilterOf = (key: Query, scope: Scope) => Filter;

/** Yields `scope` with the pattern's variables added, once for each output of a computed key. */
export function* destructure(
  pattern: Pattern,
  value: Value,
  scope: Scope,
  filterOf: FilterOf,
  position = 0,
): Iterable<Scope> {
  spend();
  if (pattern.type === 'capture') {
    yield withValue(scope, pattern.name, value);
    return;
  }
  const part = (pattern.type === 'array pattern' ? pattern.items : pattern.entries)[position];
  if (!part) {
    yield scope;
    return;
  }
  const scopes =
    part.type === 'pattern entry'
      ? destructureEntry(part, value, scope, filterOf)
      : destructure(part, asList(value)[position] ?? null, scope, filterOf);
  for (const inner of scopes) yield* destructure(pattern, value, inner, filterOf, position + 1);
}

function* destructureEntry(
  { key, value: pattern }: PatternEntry,
  object: Value,
  scope: Scope,
  filterOf: FilterOf,
): Iterable<Scope> {
  for (const name of key.type === 'capture' ? [key.name.slice(1)] : valuesOf(filterOf(key, scope), object)) {
    const value = index(object, name);
    const inner = key.type === 'capture' ? withValue(scope, key.name, value) : scope;
    yield* pattern ? destructure(pattern, value, inner, filterOf) : [inner];
  }
}

/** Declares each variable of the pattern as null. */
export function withNulls(outer: Scope, pattern: Pattern): Scope {
  let scope = outer;
  walk(pattern, (node) => {
    if (node.type === 'capture') scope = withValue(scope, node.name, null);
  });
  return scope;
}
