// The builtins that loop.
import { allocate, spend } from '../../../../core/budget.ts';
import {
  argumentsOf,
  type Callable,
  computed,
  type Filter,
  type Item,
  members,
  valuesOf,
} from '../filter.ts';
import { add } from '../operators.ts';
import { compare, isCollection, isTruthy, type Value } from '../value.ts';
import { asNumber, select } from './control.ts';
import { type Builtins, passing } from './define.ts';

export const LOOPS: Builtins = {
  'range/1': range(([end = null]) => [0n, end, 1n]),
  'range/2': range(([start = null, end = null]) => [start, end, 1n]),
  'range/3': range(([start = null, end = null, step = null]) => [start, end, step]),
  'recurse/0': descendants,
  'recurse/1': passing(recurse),
  'recurse/2': passing((input, next, test) => recurse(input, where(next, test))),
  'while/2': passing(function* (input, test, next) {
    for (const item of select(input, test)) yield* recurse(item, where(next, test));
  }),
  'until/2': passing(until),
  // gojq runs the filter on the same input each time.
  'repeat/1': passing(function* (input, source) {
    while (true) yield* source(input);
  }),
};

function range(complete: (args: readonly Value[]) => [start: Value, end: Value, step: Value]): Callable {
  return function* (input, filters) {
    for (const args of argumentsOf(filters, input.value)) {
      for (const bound of args) asNumber('range', bound);
      const [start, end, step] = complete(args);
      const direction = compare(step, 0n);
      for (let at = start; compare(at, end) * direction < 0; at = add(at, step)) yield computed(input, at);
    }
  };
}

function where(source: Filter, test: Filter): Filter {
  return function* (input) {
    for (const item of source(input)) yield* select(item, test);
  };
}

export function descendants(input: Item): Iterable<Item> {
  return recurse(input, (item) => (isCollection(item.value) ? members(item) : []));
}

/** About the memory that one unfinished filter keeps. */
const PENDING_BYTES = 2000;

/** Depth first, on a stack of its own, so that a long loop does not use up JavaScript's. */
function* recurse<State>(start: State, next: (state: State) => Iterable<State>): Iterable<State> {
  const pending: Iterator<State>[] = [[start].values()];
  for (let top = pending.at(-1), deepest = 1; top; top = pending.at(-1)) {
    spend();
    const result = top.next();
    if (result.done) {
      pending.pop();
      continue;
    }
    yield result.value;
    if (pending.push(next(result.value)[Symbol.iterator]()) > deepest) {
      allocate(PENDING_BYTES);
      deepest++;
    }
  }
}

function* until(input: Item, test: Filter, next: Filter): Iterable<Item> {
  const states = recurse({ item: input, isDone: false }, function* ({ item, isDone }) {
    for (const value of isDone ? [] : valuesOf(test, item.value)) {
      for (const child of isTruthy(value) ? [item] : next(item))
        yield { item: child, isDone: isTruthy(value) };
    }
  });
  for (const { item, isDone } of states) if (isDone) yield item;
}
