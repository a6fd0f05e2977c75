import { compareStrings } from '../../go/strings.ts';
import { unsupported } from '../../run-errors.ts';
import { fail, refuse } from './errors.ts';
import { describe } from './explain.ts';
import { descend, Dict, JsonNumber, List, Named, typeOf, underlying, type Value } from './value.ts';

/** Go's `eq`. Nil equals only nil, and anything else compares only with its own kind. */
export function equals(a: Value, b: Value): boolean {
  if (a === null || b === null) return isNil(a) && isNil(b);
  const [left, right] = ofOneKind(a, b);
  if (typeof left === 'string' && typeof right === 'string') return compareStrings(left, right) === 0;
  if (left instanceof Named) unsupported(`eq on ${describe(left)}`);
  if (typeof left !== 'object') return left === right;
  const isComparable = left?.constructor === right?.constructor && (isNil(left) || isNil(right));
  return isComparable ? isNil(left) && isNil(right) : fail(`cannot compare ${describe(a)}; use deepEqual`);
}

/** Go's `lt`. */
export function isLess(a: Value, b: Value): boolean {
  for (const value of [a, b]) {
    if (['object', 'boolean'].includes(typeof underlying(value))) refuse(value, 'a number or a string');
  }
  const [left, right] = ofOneKind(a, b);
  if (typeof left === 'string' && typeof right === 'string') return compareStrings(left, right) < 0;
  return typeof left === 'bigint' && typeof right === 'bigint' ? left < right : Number(left) < Number(right);
}

function ofOneKind(a: Value, b: Value): [Value, Value] {
  if (typeof underlying(a) === typeof underlying(b)) return [underlying(a), underlying(b)];
  const other = a instanceof JsonNumber ? b : b instanceof JsonNumber ? a : undefined;
  const fix = other === undefined ? '' : `; convert it with ${typeof other === 'number' ? 'float64' : 'int'}`;
  return fail(`cannot compare ${describe(a)} with ${describe(b)}${fix}`);
}

function isNil(value: Value): boolean {
  return value === null || ((value instanceof List || value instanceof Dict) && value.isNil);
}

/** Go's `reflect.DeepEqual`, for which the types must be the same too. */
export function deepEquals(a: Value, b: Value, depth = 0): boolean {
  const inner = descend(depth);
  if (typeOf(a) !== typeOf(b) || isNil(a) !== isNil(b)) return false;
  if (a instanceof List && b instanceof List) {
    return (
      a.items.length === b.items.length &&
      a.items.every((item, at) => deepEquals(item, b.items[at] ?? null, inner))
    );
  }
  if (a instanceof Dict && b instanceof Dict) {
    if (a === b || a.size !== b.size) return a === b;
    for (const [key, member] of a)
      if (!b.has(key) || !deepEquals(member, b.get(key) ?? null, inner)) return false;
    return true;
  }
  return a instanceof Named && b instanceof Named ? equals(a.toString(), b.toString()) : equals(a, b);
}
