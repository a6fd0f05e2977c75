// The queries that build a value: literals, strings, arrays and objects.
import type { Entry, Query, StringQuery } from '../tree.ts';
import { format } from './builtins/formats.ts';
import { expected } from './errors.ts';
import { computed, type Item, mapped, product } from './filter.ts';
import { joinStrings, withSign } from './operators.ts';
import { index } from './paths.ts';
import { dictionaryOf, listOf, parseNumber, type Value } from './value.ts';

type Construction = Extract<
  Query,
  { type: 'literal' | 'string' | 'interpolation' | 'format' | 'array' | 'object' | 'sign' }
>;

/** The outputs of a part of the construction, on the construction's input. */
type Values = (part: Query) => Iterable<Value>;

export function construct(query: Construction, input: Item, values: Values): Iterable<Item> {
  return mapped(build(query, input.value, values), (value) => computed(input, value));
}

function build(query: Construction, input: Value, values: Values): Iterable<Value> {
  switch (query.type) {
    case 'literal':
      return [typeof query.value === 'number' ? parseNumber(query.text) : query.value];
    case 'string':
    case 'interpolation':
      return strings(query, '@text', values);
    case 'format':
      return query.string ? strings(query.string, query.name, values) : [format(query.name, input)];
    case 'array':
      return [listOf(query.items ? values(query.items) : [])];
    case 'object':
      return mapped(product(query.entries.map((entry) => () => pairs(entry, input, values))), dictionaryOf);
    case 'sign':
      return mapped(values(query.operand), (value) => withSign(query.symbol, value));
  }
}

/** Text and `\(...)` alternate in an interpolation. The first `\(...)` changes fastest. */
function strings(query: StringQuery, formatName: string, values: Values): Iterable<string> {
  if (query.type === 'string') return [query.value];
  const sources = query.parts.map(
    (part, position) => () =>
      mapped(values(part), (value) => format(position % 2 === 0 ? '@text' : formatName, value)),
  );
  return mapped(product(sources.toReversed()), (pieces) => joinStrings(pieces.toReversed()));
}

function* pairs({ key, value }: Entry, input: Value, values: Values): Iterable<[string, Value]> {
  const isShorthand = !value && key.type === 'variable';
  for (const name of isShorthand ? [key.name.slice(1)] : values(key)) {
    for (const member of value || isShorthand ? values(value ?? key) : [index(input, name)]) {
      if (typeof name !== 'string') throw expected('a string for object key', name);
      yield [name, member];
    }
  }
}
