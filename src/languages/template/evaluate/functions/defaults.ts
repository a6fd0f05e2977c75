// Defaults, choices, and questions about types.
import { printable } from '../../../../core/wording.ts';
import type { Family } from '../call.ts';
import { deepEquals } from '../compare.ts';
import { fail } from '../errors.ts';
import { isTrue, kindOf, typeOf, type Value } from '../value.ts';

const LONGEST_FAILURE = 500;

export const DEFAULTS: Family = {
  empty: isEmpty,
  default: (fallback: Value, value: Value = null) => (isTrue(value) ? value : fallback),
  coalesce: (...values: Value[]) => values.find(isTrue) ?? null,
  all: (...values: Value[]) => values.every(isTrue),
  any: (...values: Value[]) => values.some(isTrue),
  ternary: (yes: Value, no: Value, condition: boolean) => (condition ? yes : no),
  fail: (message: string) => fail(`the template calls fail: ${printable(message, LONGEST_FAILURE)}`),

  deepEqual: (a: Value, b: Value) => deepEquals(a, b),
  kindOf,
  kindIs: (kind: string, value: Value) => kindOf(value) === kind,
  typeOf,
  typeIs: (type: string, value: Value) => typeOf(value) === type,
  typeIsLike: (type: string, value: Value) => [type, `*${type}`].includes(typeOf(value)),
};

export function isEmpty(value: Value): boolean {
  return !isTrue(value);
}
