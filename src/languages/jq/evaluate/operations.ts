// Runs of operators: which operands run, in what order, and on what input.
import { located } from '../../run-errors.ts';
import type { Operation, Query } from '../tree.ts';
import { computed, type Filter, type Item, modify, pathsOf, valuesOf } from './filter.ts';
import { operate } from './operators.ts';
import { setPath } from './paths.ts';
import { isTruthy, type Value } from './value.ts';

type Combine = (left: Filter, right: Filter, symbol: string, input: Item) => Iterable<Item>;

const FAMILIES: Readonly<Record<Exclude<Operation['family'], 'comma'>, Combine>> = {
  pipe,
  alternative,
  assignment,
  or: logical,
  and: logical,
  comparison: binary,
  sum: binary,
  product: binary,
};

/**
 * An operation up to its first `length` operators. Pipes and alternatives group to the right, but give the same
 * outputs when grouped to the left.
 */
export function* runOperation(
  operation: Operation,
  input: Item,
  filterOf: (operand: Query) => Filter,
  length = operation.operators.length,
): Iterable<Item> {
  const { family, operands, operators } = operation;
  const [operator, right] = [operators[length - 1], operands[length]];
  if (family === 'comma' || !operator || !right) {
    for (const operand of operands) yield* filterOf(operand)(input);
    return;
  }
  const left: Filter =
    length === 1 ? filterOf(operands[0]) : (from) => runOperation(operation, from, filterOf, length - 1);
  try {
    yield* FAMILIES[family](left, filterOf(right), operator.symbol, input);
  } catch (error) {
    throw located(error, operator);
  }
}

function* pipe(left: Filter, right: Filter, _: string, input: Item): Iterable<Item> {
  for (const item of left(input)) yield* right(item);
}

/** Unlike C jq's, it does not hide an error on its left. */
function* alternative(left: Filter, right: Filter, _: string, input: Item): Iterable<Item> {
  let isFound = false;
  for (const item of left(input)) {
    if (!isTruthy(item.value)) continue;
    isFound = true;
    yield item;
  }
  if (!isFound) yield* right(input);
}

function* logical(left: Filter, right: Filter, symbol: string, input: Item): Iterable<Item> {
  for (const first of valuesOf(left, input.value)) {
    const isDecided = isTruthy(first) === (symbol === 'or');
    for (const value of isDecided ? [first] : valuesOf(right, input.value))
      yield computed(input, isTruthy(value));
  }
}

function* binary(left: Filter, right: Filter, symbol: string, input: Item): Iterable<Item> {
  for (const b of valuesOf(right, input.value)) {
    for (const a of valuesOf(left, input.value)) yield computed(input, operate(symbol, a, b));
  }
}

/** Only `|=` gives its right side the old value. The others run it on the whole input. */
function* assignment(target: Filter, right: Filter, symbol: string, input: Item): Iterable<Item> {
  const root = input.value;
  if (symbol === '|=') {
    const updated = modify(root, target, (old) => valuesOf(right, old));
    yield computed(input, updated);
    return;
  }
  for (const value of valuesOf(right, root)) {
    const update = (old: Value): Value[] => [operate(symbol.slice(0, -1), old, value)];
    yield computed(input, symbol === '=' ? assign(root, target, value) : modify(root, target, update));
  }
}

function assign(root: Value, target: Filter, value: Value): Value {
  let result = root;
  for (const path of pathsOf(target, root)) result = setPath(result, path, value);
  return result;
}
