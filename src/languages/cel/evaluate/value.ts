// CEL's values. None is ever changed, so parts are shared freely, and whatever walks one pays for each visit.
import { allocate, spend } from '../../../core/budget.ts';
import { isInt64, isUint64 } from '../../go/integers.ts';
import { compareStrings } from '../../go/strings.ts';
import { SECOND, ZERO_TIME } from '../../go/time.ts';
import { RunError } from '../../run-errors.ts';

/** A bigint is an int, and a number a double. */
export type Value = null | boolean | bigint | number | string | Uint8Array | List | Tagged;
export type List = readonly Value[];
type Tagged = Uint | Duration | Timestamp | TypeValue | Dictionary | HostObject;

/** What ends an expression, unless the other side of a `&&` or `||` decides it. */
export class CelError extends RunError {}

export function checkedInt(value: bigint): bigint {
  if (!isInt64(value)) throw new CelError('the result does not fit in a 64-bit int');
  return value;
}

export class Uint {
  readonly type = 'uint';

  constructor(readonly value: bigint) {
    if (!isUint64(value)) throw new CelError('the result does not fit in a 64-bit uint');
  }
}

export class Duration {
  readonly type = 'duration';

  constructor(readonly nanoseconds: bigint) {
    if (!isInt64(nanoseconds)) throw new CelError('a duration cannot be longer than 292 years');
  }
}

const END_OF_TIME = 253_402_300_800n * SECOND;

export class Timestamp {
  readonly type = 'timestamp';

  /** `offset` is its zone, in minutes east of UTC. Only `string()` shows it. */
  constructor(
    readonly nanoseconds: bigint,
    readonly offset = 0,
  ) {
    if (nanoseconds < ZERO_TIME || nanoseconds >= END_OF_TIME) {
      throw new CelError('a timestamp must lie in the years 1 to 9999');
    }
  }
}

export class TypeValue {
  readonly type = 'type';

  constructor(readonly name: string) {}
}

/** A map. `1`, `1u` and `1.0` are one key. */
export class Dictionary {
  readonly type = 'map';
  readonly keys: List;
  private readonly values: ReadonlyMap<Value, Value>;

  constructor(entries: readonly (readonly [Value, Value])[]) {
    allocateItems(2 * entries.length);
    this.values = new Map(entries.map(([key, value]) => [plainKey(key), value]));
    this.keys = [...new Map(entries.map(([key]) => [plainKey(key), key])).values()];
  }

  get(key: Value): Value | undefined {
    return this.values.get(plainKey(key));
  }
}

/** A whole number of any type as an int, and any other value as it is. */
export function plainKey(key: Value): Value {
  if (typeof key === 'string') spend(key.length >> 6);
  if (key instanceof Uint) return key.value;
  return typeof key === 'number' && Number.isInteger(key) ? BigInt(key) : key;
}

/** A value of one of the host's own types. Its operators are among the host's functions. */
export abstract class HostObject {
  abstract readonly type: string;

  /** Nothing, if the two cannot be compared. */
  abstract equals(other: Value): boolean | undefined;

  /** What `x[key]` gives, and `x.key` where the checker did not know x's type. */
  get?(key: Value): Value;
}

/** A value whose fields can be read only where the checker knew its type. */
export abstract class Struct extends HostObject {
  abstract field(name: string): Value;
  abstract has(name: string): boolean;
}

export function isList(value: Value): value is List {
  return Array.isArray(value);
}

/** As the checker names types. */
export function typeOf(value: Value): string {
  if (value === null) return 'null';
  if (typeof value === 'boolean') return 'bool';
  if (typeof value === 'bigint') return 'int';
  if (typeof value === 'number') return 'double';
  if (typeof value === 'string') return 'string';
  if (value instanceof Uint8Array) return 'bytes';
  return isList(value) ? 'list' : value.type;
}

/** To be called before a collection of this size is made. Each item may hold a small value. */
export function allocateItems(count: number): void {
  allocate(100 + 40 * count);
}

/** Nothing, if a host's value will not be compared with the other. Inside a collection, cel-go lets that pass. */
export function equals(a: Value, b: Value): boolean | undefined {
  spend();
  if (a === null || b === null) return a === b;
  if (a instanceof HostObject) return a.equals(b);
  if (a instanceof TypeValue) return b instanceof TypeValue && a.name === b.name;
  if (isList(a)) {
    return isList(b) && a.length === b.length && a.every((item, at) => equals(item, b[at] ?? null) !== false);
  }
  if (!(a instanceof Dictionary)) return compare(a, b) === 0;
  if (!(b instanceof Dictionary) || a.keys.length !== b.keys.length) return false;
  return a.keys.every((key) => {
    const other = b.get(key);
    return other !== undefined && equals(a.get(key) ?? null, other) !== false;
  });
}

/** Below, at or above zero; NaN if one is NaN; nothing if the two types have no order. */
export function compare(a: Value, b: Value): number | undefined {
  const [x, y] = [numberIn(a), numberIn(b)];
  if (typeof x === 'bigint' && typeof y === 'bigint') return Number(x - y);
  if (x !== undefined && y !== undefined) return Number(x) === Number(y) ? 0 : Number(x) - Number(y);
  if (typeof a === 'string' && typeof b === 'string') return compareStrings(a, b);
  if (typeof a === 'boolean' && typeof b === 'boolean') return Number(a) - Number(b);
  if (a instanceof Uint8Array && b instanceof Uint8Array) {
    spend(a.length >> 8);
    return Buffer.compare(a, b);
  }
  const areTimes =
    (a instanceof Timestamp && b instanceof Timestamp) || (a instanceof Duration && b instanceof Duration);
  return areTimes ? Number(a.nanoseconds - b.nanoseconds) : undefined;
}

function numberIn(value: Value): bigint | number | undefined {
  if (value instanceof Uint) return value.value;
  return typeof value === 'bigint' || typeof value === 'number' ? value : undefined;
}
