// Choosing among outputs, testing them, and failing.
import { applying, Halt, JqError } from '../errors.ts';
import { type Callable, type Filter, type Item, member, members, valuesOf } from '../filter.ts';
import { compare, isEqual, isTruthy, type TypeName, typeOf, type Value } from '../value.ts';
import { type Builtins, float, generator, ofFilters, ofValues, passing } from './define.ts';

const identity: Filter = (input) => [input];

export const CONTROL: Builtins = {
  'empty/0': () => [],
  'not/0': ofValues((input) => !isTruthy(input)),
  'type/0': ofValues(typeOf),
  'env/0': ofValues(() => new Map()),
  'error/0': ofValues((input) => fail(new JqError(input))),
  'error/1': ofValues((_, value) => fail(new JqError(value))),
  'halt/0': ofValues(() => fail(new Halt('the program halted'))),
  'halt_error/0': ofValues((input) => fail(new Halt(input))),
  'halt_error/1': ofValues((input) => fail(new Halt(input))),

  'select/1': passing(select),
  'nulls/0': ofTypes('null'),
  'booleans/0': ofTypes('boolean'),
  'numbers/0': ofTypes('number'),
  'strings/0': ofTypes('string'),
  'arrays/0': ofTypes('array'),
  'objects/0': ofTypes('object'),
  'iterables/0': ofTypes('array', 'object'),
  'scalars/0': ofTypes('null', 'boolean', 'number', 'string'),
  'values/0': ofTypes('boolean', 'number', 'string', 'array', 'object'),

  'first/0': (input) => [member(input, 0n)],
  'last/0': (input) => [member(input, -1n)],
  'nth/1': passing(function* (input, position) {
    for (const key of valuesOf(position, input.value)) yield member(input, key);
  }),
  'first/1': passing((input, source) => take(1, source(input))),
  'last/1': generator(function* (input, source) {
    let last: Value | undefined;
    for (const value of valuesOf(source, input)) last = value;
    if (last !== undefined) yield last;
  }),
  'limit/2': counting('count', take),
  'skip/2': counting('count', skip),
  'nth/2': counting('index', (count, items) => take(1, skip(count, items))),

  'isempty/1': ofFilters((input, source) => !some(valuesOf(source, input), () => true)),
  'any/0': ofFilters((input) => meets(true, input, members, identity)),
  'any/1': ofFilters((input, test) => meets(true, input, members, test)),
  'any/2': ofFilters((input, source, test) => meets(true, input, source, test)),
  'all/0': ofFilters((input) => !meets(false, input, members, identity)),
  'all/1': ofFilters((input, test) => !meets(false, input, members, test)),
  'all/2': ofFilters((input, source, test) => !meets(false, input, source, test)),
  'IN/1': ofFilters((input, choices) => overlap(input, identity, choices)),
  'IN/2': ofFilters(overlap),
};

function fail(error: JqError): never {
  throw error;
}

export function* select(input: Item, test: Filter): Iterable<Item> {
  for (const value of valuesOf(test, input.value)) if (isTruthy(value)) yield input;
}

function ofTypes(...types: TypeName[]): Callable {
  return (input) => (types.includes(typeOf(input.value)) ? [input] : []);
}

function counting(noun: string, pick: (count: number, items: Iterable<Item>) => Iterable<Item>): Callable {
  return function* (input, [counts = identity, source = identity], name) {
    for (const count of valuesOf(counts, input.value)) yield* pick(asCount(name, noun, count), source(input));
  };
}

/** Stops right after the last output that it needs, since computing the next might fail. */
function* take(count: number, items: Iterable<Item>): Iterable<Item> {
  if (count === 0) return;
  for (const item of items) {
    yield item;
    if (--count <= 0) return;
  }
}

function* skip(count: number, items: Iterable<Item>): Iterable<Item> {
  for (const item of items) if (--count < 0) yield item;
}

function some<Member>(items: Iterable<Member>, test: (item: Member) => boolean): boolean {
  for (const item of items) if (test(item)) return true;
  return false;
}

/** Whether `test` has this outcome for some output of `source`. */
function meets(outcome: boolean, input: Value, source: Filter, test: Filter): boolean {
  return some(valuesOf(source, input), (item) =>
    some(valuesOf(test, item), (value) => isTruthy(value) === outcome),
  );
}

function overlap(input: Value, source: Filter, choices: Filter): boolean {
  return some(valuesOf(choices, input), (choice) =>
    some(valuesOf(source, input), (value) => isEqual(value, choice)),
  );
}

export function asNumber(name: string, value: Value): number {
  return applying(name, value, [], () => float(value));
}

export function asCount(name: string, noun: string, value: Value): number {
  if (compare(value, 0n) < 0) throw new JqError(`${name} doesn't support negative ${noun}`);
  return asNumber(name, value);
}
