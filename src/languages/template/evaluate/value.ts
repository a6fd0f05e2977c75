// Go's values, as far as a template can meet them. A `bigint` is an `int`, a `number` is a `float64`, and `null` is nil.
import { allocate, spend } from '../../../core/budget.ts';
import { isRecord } from '../../../core/record.ts';
import { unsupported } from '../../run-errors.ts';
import type { GoType } from '../signature.ts';

export type Value = null | boolean | string | bigint | number | List | Dict | Named;

/** `undefined` is what a missing key gives. A field of it is missing too, while a field of a null is an error. */
export type Result = Value | undefined;

export class List {
  constructor(
    readonly items: readonly Value[],
    readonly type: GoType = '[]any',
    /** A nil list is empty, but JSON writes it as `null`. */
    readonly isNil = false,
  ) {}
}

export class Dict extends Map<string, Value> {
  type: GoType = 'map[string]any';
  /** What a missing key becomes as an argument. It is empty, and cannot be set. */
  isNil = false;
  /** Where in the object it lies, if it came from there. */
  path: string | undefined;
}

/** A value of any other Go type. It prints as its `toString`. */
export abstract class Named {
  abstract readonly type: string;
  /** What `kindOf` says. */
  abstract readonly kind: string;
  abstract toString(): string;
}

/** Every number in the object is one of these, which Go holds as text. */
export class JsonNumber extends Named {
  readonly type = 'json.Number';
  readonly kind = 'string';

  constructor(readonly text: string) {
    super();
  }

  toString(): string {
    return this.text;
  }
}

/** A whole number of another type than `int`. Some, such as a month, print as a name. */
export class Integer extends Named {
  constructor(
    readonly value: bigint,
    readonly kind: 'int' | 'int64' | 'uint8' | 'uint64' = 'int64',
    readonly type: string = kind,
    readonly name?: string,
  ) {
    super();
  }

  toString(): string {
    return this.name ?? String(this.value);
  }
}

/** What Go's reflection sees under a named type. */
export function underlying(value: Value): Value {
  if (value instanceof JsonNumber) return value.text;
  return value instanceof Integer ? value.value : value;
}

/** As a signature writes it. */
export function goTypeOf(value: NonNullable<Value>): string {
  return typeof value === 'object' ? value.type : kindOf(value);
}

/** As `%T` prints it. */
export function typeOf(value: Value): string {
  return value === null ? '<nil>' : goTypeOf(value).replace('any', 'interface {}');
}

export function kindOf(value: Value): string {
  if (value === null) return 'invalid';
  if (value instanceof List) return 'slice';
  if (value instanceof Dict) return 'map';
  if (value instanceof Named) return value.kind;
  if (typeof value === 'string') return 'string';
  if (typeof value === 'boolean') return 'bool';
  return typeof value === 'bigint' ? 'int' : 'float64';
}

export function isTrue(value: Value): boolean {
  if (value instanceof List) return value.items.length > 0;
  if (value instanceof Dict) return value.size > 0;
  return Number.isNaN(value) || Boolean(underlying(value));
}

/** Turns plain JSON into values. With a `path` it is the object, whose numbers stay text. */
export function fromJson(json: unknown, path?: string, depth = 0): Value {
  const inner = descend(depth);
  if (typeof json === 'string' || typeof json === 'boolean') return json;
  if (json === Infinity || json === -Infinity) unsupported('a number that no float can hold');
  if (typeof json === 'number' || typeof json === 'bigint')
    return path === undefined ? Number(json) : new JsonNumber(String(json));
  if (!Array.isArray(json) && !isRecord(json)) return null;
  const below = (step: string): string | undefined => (path === undefined ? path : path + step);
  allocate(CONTAINER_BYTES);
  if (Array.isArray(json)) return new List(json.map((item, at) => fromJson(item, below(`[${at}]`), inner)));
  const dict = new Dict();
  dict.path = path;
  for (const key of Object.keys(json)) dict.set(key, fromJson(json[key], below(`.${key}`), inner));
  return dict;
}

/** About what an empty dict takes. */
export const CONTAINER_BYTES = 200;

const MAX_VALUE_DEPTH = 200;

/** Every walk over a value takes this step, and so ends even on a dict that holds itself. */
export function descend(depth: number): number {
  spend();
  if (depth < MAX_VALUE_DEPTH) return depth + 1;
  return unsupported(`a value that holds itself, or is nested past the limit of ${MAX_VALUE_DEPTH} levels,`);
}

/** To be called before so many items are made or copied. */
export function chargeItems(count: number): void {
  spend(count);
  allocate(count * 16);
}
