// How a builtin is written down, and how it reads its input and arguments.
import { spend } from '../../../../core/budget.ts';
import { applying, Misapplied } from '../errors.ts';
import { type Callable, computed, type Filter, type Item, operandsOf } from '../filter.ts';
import { membersOf } from '../paths.ts';
import { isDictionary, isList, type List, numeric, type Value } from '../value.ts';

/** By name and number of arguments, as in `split/1`. */
export type Builtins = Readonly<Record<string, Callable>>;

/** A function of values, which is called for each combination of its arguments' outputs. */
export function ofValues(compute: (input: Value, ...args: Value[]) => Value): Callable {
  return function* (input, filters, name) {
    for (const args of operandsOf(filters, input.value)) {
      const value = applying(name, input.value, args, () => compute(input.value, ...args));
      yield computed(input, value);
    }
  };
}

/** A function that runs its arguments itself, to make one value. */
export function ofFilters(compute: (input: Value, ...args: Filter[]) => Value): Callable {
  return (input, args, name) => {
    const value = applying(name, input.value, [], () => compute(input.value, ...args));
    return [computed(input, value)];
  };
}

/** A function that runs its arguments itself, to make any number of values. */
export function generator(generate: (input: Value, ...args: Filter[]) => Iterable<Value>): Callable {
  return function* (input, args) {
    for (const value of generate(input.value, ...args)) yield computed(input, value);
  };
}

/** A function that passes on its input or its arguments' outputs, and so works inside `path(...)`. */
export function passing(pass: (input: Item, ...args: Filter[]) => Iterable<Item>): Callable {
  return (input, args) => pass(input, ...args);
}

// These charge the budget for one pass over the value, which the caller is about to make.

export function text(value: Value): string {
  if (typeof value !== 'string') throw new Misapplied();
  spend(value.length >> 4);
  return value;
}

export function list(value: Value): List {
  if (!isList(value)) throw new Misapplied();
  spend(value.length >> 2);
  return value;
}

/** The items of an array, or the values of an object. */
export function contents(value: Value): List {
  return isDictionary(value) ? membersOf(value).map(([, member]) => member) : list(value);
}

export function float(value: Value): number {
  const number = numeric(value);
  if (number === undefined) throw new Misapplied();
  return Number(number);
}
