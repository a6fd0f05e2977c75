// The queries that build a value: literals, strings, arrays and objects.
import type { Entry, Query, StringQuery } from '../tree.ts';
import { format } from './builtins/formats.ts';
import { expected } from './errors.ts';
import { computed, type Item, product, valuesOf } from './filter.ts';
import { filterOf } from './interpreter.ts';
import { joinStrings, withSign } from './operators.ts';
import { index } from './paths.ts';
import type { Scope } from './scope.ts';
import { dictionaryOf, listOf, parseNumber, type Value } from './value.ts';

type Construction = Extract<
  Query,
  { type: 'literal' | 'string' | 'interpolation' | 'format' | 'array' | 'object' | 'sign' }
>;

/** The outputs of a part of the construction, on the construction's input. */
type Values = (part: Query) => Iterable<Value>;

export function* construct(query: Construction, input: Item, scope: Scope): Iterable<Item> {
  const values: Values = (part) => valuesOf(filterOf(part, scope), input.value);
  for (const value of build(query, input.value, values)) yield computed(input, value);
}

function* build(query: Construction, input: Value, values: Values): Iterable<Value> {
  switch (query.type) {
    case 'literal':
      return yield typeof query.value === 'number' ? parseNumber(query.text) : query.value;
    case 'string':
    case 'interpolation':
      return yield* strings(query, '@text', values);
    case 'format':
      return yield* query.string ? strings(query.string, query.name, values) : [format(query.name, input)];
    case 'array':
      return yield listOf(query.items ? values(query.items) : []);
    case 'object':
      for (const entries of product(query.entries.map((entry) => () => pairs(entry, input, values)))) {
        yield dictionaryOf(entries);
      }
      return;
    case 'sign':
      for (const value of values(query.operand)) yield withSign(query.symbol, value);
  }
}

/** Text and `\(...)` alternate in an interpolation. The first `\(...)` changes fastest. */
function* strings(query: StringQuery, formatName: string, values: Values): Iterable<string> {
  if (query.type === 'string') return yield query.value;
  const sources = query.parts.map(
    (part, position) =>
      function* (): Iterable<string> {
        for (const value of values(part)) yield format(position % 2 === 0 ? '@text' : formatName, value);
      },
  );
  for (const pieces of product(sources.toReversed())) yield joinStrings(pieces.toReversed());
}

function* pairs({ key, value }: Entry, input: Value, values: Values): Iterable<[string, Value]> {
  for (const name of values(key)) {
    if (!value && key.type === 'variable') return yield [key.name.slice(1), name];
    for (const member of value ? values(value) : [index(input, name)]) {
      if (typeof name !== 'string') throw expected('a string for object key', name);
      yield [name, member];
    }
  }
}
