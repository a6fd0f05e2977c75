// jq's values. None is ever changed, so parts are shared freely, and whatever walks one pays for each visit.
import { allocate, spend } from '../../../core/budget.ts';
import { compareStrings, sortedEntries } from '../../go/strings.ts';

/** A bigint is one of gojq's ints, and a number one of its floats. An object's keys are in no order. */
export type Value = null | boolean | Numeric | JsonNumber | string | List | Dictionary;
export type Numeric = bigint | number;
export type List = readonly Value[];
export type Dictionary = ReadonlyMap<string, Value>;

/** What `fromjson` makes of a number. It keeps its spelling, and is neither int nor float until it is used. */
export class JsonNumber {
  readonly value: Numeric;

  constructor(readonly text: string) {
    this.value = parseNumber(text);
  }
}

const TYPE_ORDER = ['null', 'boolean', 'number', 'string', 'array', 'object'] as const;

export type TypeName = (typeof TYPE_ORDER)[number];

export function typeOf(value: Value): TypeName {
  if (value === null) return 'null';
  if (typeof value === 'boolean') return 'boolean';
  if (typeof value === 'string') return 'string';
  if (isList(value)) return 'array';
  return isDictionary(value) ? 'object' : 'number';
}

export function isList(value: Value): value is List {
  return Array.isArray(value);
}

export function isDictionary(value: Value): value is Dictionary {
  return value instanceof Map;
}

export function isCollection(value: Value): value is List | Dictionary {
  return isList(value) || isDictionary(value);
}

export function isTruthy(value: Value): boolean {
  return value !== null && value !== false;
}

export function numeric(value: Value): Numeric | undefined {
  if (value instanceof JsonNumber) return value.value;
  return typeof value === 'bigint' || typeof value === 'number' ? value : undefined;
}

export function parseNumber(text: string): Numeric {
  spend(Math.ceil((text.length / 64) ** 2));
  return /[.eE]/.test(text) ? Number(text) : BigInt(text);
}

/** Ints have no upper bound, and the cost of a huge one is about the square of its length. */
export function spendOnInt(value: bigint): void {
  if (BigInt.asIntN(128, value) !== value) spend(Math.ceil((value.toString(16).length / 16) ** 2));
}

/** The memory that an item takes, together with a small value in it. */
const ITEM_BYTES = 32;
const COLLECTION_BYTES = 200;

/** To be called before a collection of this size is made. */
export function allocateItems(count: number): void {
  allocate(COLLECTION_BYTES + count * ITEM_BYTES);
}

export function listOf<Item>(items: Iterable<Item>): Item[] {
  const list: Item[] = [];
  allocate(COLLECTION_BYTES);
  for (const item of items) {
    allocate(ITEM_BYTES);
    list.push(item);
  }
  return list;
}

/** Where a key is repeated, the last one wins. */
export function dictionaryOf(entries: readonly (readonly [string, Value])[]): Dictionary {
  spend(entries.length >> 2);
  allocateItems(entries.length);
  return new Map(entries);
}

/** jq's one order over all values. NaN is below every number, itself included. */
export function compare(a: Value, b: Value): number {
  spend();
  const [x, y] = [numeric(a), numeric(b)];
  if (x !== undefined && y !== undefined) return compareNumbers(x, y);
  if (typeof a === 'string' && typeof b === 'string') return compareStrings(a, b);
  if (typeof a === 'boolean' && typeof b === 'boolean') return Number(a) - Number(b);
  if (isList(a) && isList(b)) return compareLists(a, b);
  if (isDictionary(a) && isDictionary(b)) return compareLists(keysThenValues(a), keysThenValues(b));
  return TYPE_ORDER.indexOf(typeOf(a)) - TYPE_ORDER.indexOf(typeOf(b));
}

export function isEqual(a: Value, b: Value): boolean {
  return compare(a, b) === 0;
}

function compareNumbers(a: Numeric, b: Numeric): number {
  if (typeof a !== typeof b) return compareNumbers(Number(a), Number(b));
  if (typeof a === 'bigint') spendOnInt(a);
  if (a < b || Number.isNaN(a)) return -1;
  return a === b ? 0 : 1;
}

function compareLists(a: List, b: List): number {
  for (let at = 0; at < a.length && at < b.length; at++) {
    const order = compare(a[at] ?? null, b[at] ?? null);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

function keysThenValues(dictionary: Dictionary): List {
  const entries = sortedEntries(dictionary);
  return [entries.map(([key]) => key), entries.map(([, value]) => value)];
}
