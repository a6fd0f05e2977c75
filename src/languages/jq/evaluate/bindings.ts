// The queries that declare something: functions, variables and labels.
import { spend } from '../../../core/budget.ts';
import {
  type Binding,
  type Definition,
  type Loop,
  type Pattern,
  type PatternEntry,
  type Query,
  walk,
} from '../tree.ts';
import { expected, Halt, JqError, THROW_STEPS } from './errors.ts';
import { argumentsOf, computed, type Item, valuesOf } from './filter.ts';
import { filterOf, run } from './interpreter.ts';
import { index } from './paths.ts';
import { type Scope, withFunction, withValue } from './scope.ts';
import { isList, type Value } from './value.ts';

/** A parameter `$x` is both the filter `x` and, in turn, each of its outputs. */
export function define(outer: Scope, { name, parameters, body }: Definition): Scope {
  spend();
  const scope = withFunction(outer, name, parameters.length, function* (input, args) {
    const isValue = (_: unknown, position: number): boolean => parameters[position]?.startsWith('$') ?? false;
    const withFilters = args.reduce(
      (inner, filter, position) =>
        withFunction(inner, parameters[position]?.replace('$', '') ?? '', 0, filter),
      scope,
    );
    for (const values of argumentsOf(args.filter(isValue), input.value)) {
      spend(args.length);
      const inner = parameters
        .filter(isValue)
        .reduce(
          (bound, parameter, position) => withValue(bound, parameter, values[position] ?? null),
          withFilters,
        );
      yield* run(body, input, inner);
    }
  });
  return scope;
}

/** With `?//`, an error moves on to the next pattern, and the variables that a pattern lacks are null. */
export function* runBinding({ source, patterns, body }: Binding, input: Item, scope: Scope): Iterable<Item> {
  const start = patterns.length > 1 ? patterns.reduce(withNulls, scope) : scope;
  for (const value of valuesOf(filterOf(source, scope), input.value)) {
    for (const pattern of patterns) {
      try {
        for (const inner of destructure(pattern, value, start)) yield* run(body, input, inner);
        break;
      } catch (error) {
        if (!(error instanceof JqError) || error instanceof Halt || pattern === patterns.at(-1)) throw error;
      }
    }
  }
}

/** The state becomes the update's last output, and stays as it is if there is none. */
export function* runLoop(loop: Loop, input: Item, scope: Scope): Iterable<Item> {
  for (let state of valuesOf(filterOf(loop.initial, scope), input.value)) {
    for (const item of run(loop.source, input, scope)) {
      for (const inner of destructure(loop.pattern, item.value, scope)) {
        for (const output of run(loop.update, computed(item, state), inner)) {
          state = output.value;
          yield* emitted(loop, output, inner);
        }
      }
    }
    if (loop.type === 'reduce') yield computed(input, state);
  }
}

function emitted({ type, extract }: Loop, state: Item, scope: Scope): Iterable<Item> {
  if (type === 'reduce') return [];
  return extract ? run(extract, state, scope) : [state];
}

export function* runLabel(name: string, body: Query, input: Item, scope: Scope): Iterable<Item> {
  spend(THROW_STEPS);
  const signal = new Error(`break ${name}`);
  const leave = (): never => {
    throw signal;
  };
  try {
    yield* run(body, input, withFunction(scope, signal.message, 0, leave));
  } catch (error) {
    if (error !== signal) throw error;
  }
}

/** There can be several scopes, since a computed key can have several outputs. */
function* destructure(pattern: Pattern, value: Value, scope: Scope, position = 0): Iterable<Scope> {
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
      ? destructureEntry(part, value, scope)
      : destructure(part, itemAt(value, position), scope);
  for (const inner of scopes) yield* destructure(pattern, value, inner, position + 1);
}

function* destructureEntry(
  { key, value: pattern }: PatternEntry,
  object: Value,
  scope: Scope,
): Iterable<Scope> {
  for (const name of key.type === 'capture' ? [key.name.slice(1)] : valuesOf(filterOf(key, scope), object)) {
    const value = index(object, name);
    const inner = key.type === 'capture' ? withValue(scope, key.name, value) : scope;
    yield* pattern ? destructure(pattern, value, inner) : [inner];
  }
}

function itemAt(value: Value, position: number): Value {
  if (value !== null && !isList(value)) throw expected('an array', value);
  return value?.[position] ?? null;
}

function withNulls(outer: Scope, pattern: Pattern): Scope {
  let scope = outer;
  walk(pattern, (node) => {
    if (node.type === 'capture') scope = withValue(scope, node.name, null);
  });
  return scope;
}
