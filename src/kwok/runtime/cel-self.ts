// The object as CEL's `self`: a Go struct for a Pod or a Node, and plain maps for any other kind.
import { spend } from '../../core/budget.ts';
import { isRecord } from '../../core/record.ts';
import { remembered } from '../../core/remembered.ts';
import { valueAt } from '../../kubernetes/schema/value.ts';
import { readTimestamp } from '../../languages/cel/evaluate/conversions.ts';
import {
  allocateItems,
  Dictionary,
  equals,
  Struct,
  Timestamp,
  type Value,
} from '../../languages/cel/evaluate/value.ts';
import { BOOL, type CelType, DYN, INT, parameter, STRING, TIMESTAMP } from '../../languages/cel/types.ts';
import { ZERO_TIME } from '../../languages/go/time.ts';
import { RESOURCE_LIST, structFields } from '../cel-structs.ts';
import { ResourceList } from './cel-quantities.ts';
import type { RunContext } from './context.ts';

/** The fields whose struct Go holds by value. It holds every other by a pointer, which is null until it is set. */
const HELD_BY_VALUE = /^(?:(?:Pod|Node)\.\w+|Container\.resources|NodeStatus\.(?:daemonEndpoints|nodeInfo))$/;

const ZERO_SCALARS = new Map<CelType, Value>([
  [BOOL, false],
  [INT, 0n],
  [STRING, ''],
  [TIMESTAMP, new Timestamp(ZERO_TIME)],
]);

/** Many selectors are run on one state of an object. */
const converted = new WeakMap<object, Value>();

export function selfOf({ object, target }: RunContext): Value {
  return target.typed
    ? new GoStruct(target.typed, object)
    : remembered(converted, object, () => fromPlain(object));
}

/** Its fields are converted as they are read. */
export class GoStruct extends Struct {
  readonly type: string;

  constructor(
    private readonly name: string,
    readonly json: unknown,
  ) {
    super();
    this.type = `v1.${name}`;
  }

  equals(other: Value): boolean {
    if (!(other instanceof GoStruct) || other.name !== this.name) return false;
    return equals(fromPlain(this.json ?? {}), fromPlain(other.json ?? {})) === true;
  }

  field(name: string): Value {
    const json = valueAt(this.json, name) ?? undefined;
    return json === undefined && this.isPointer(name) ? null : fromTyped(json, this.typeOf(name));
  }

  /** Whether the field differs from Go's zero value. */
  has(name: string): boolean {
    const json = valueAt(this.json, name) ?? undefined;
    const { type } = this.typeOf(name);
    return this.isPointer(name) || type === 'map' ? json !== undefined : !isZero(json);
  }

  private typeOf(name: string): CelType {
    return structFields()[this.name]?.[name] ?? DYN;
  }

  /** KWOK turns a time or a resource list that is not set into a zero one. */
  private isPointer(name: string): boolean {
    const type = this.typeOf(name);
    return (
      type.nullable &&
      type !== TIMESTAMP &&
      type !== RESOURCE_LIST &&
      !HELD_BY_VALUE.test(`${this.name}.${name}`)
    );
  }
}

function fromTyped(json: unknown, type: CelType): Value {
  spend();
  const entries = (): [string, unknown][] => (isRecord(json) ? Object.entries(json) : []);
  if (type === RESOURCE_LIST) return new ResourceList(new Map(entries()));
  if (type.type === 'struct') return new GoStruct(type.name.replace('v1.', ''), json);
  if (type.type === 'map') return fromPlain(json ?? {});
  if (type.type === 'list') {
    const items = Array.isArray(json) ? json : [];
    allocateItems(items.length);
    return items.map((item) => fromTyped(item, parameter(type, 0)));
  }
  if (type === TIMESTAMP && typeof json === 'string') return new Timestamp(readTimestamp(json).nanoseconds);
  return json === undefined ? (ZERO_SCALARS.get(type) ?? null) : fromPlain(json);
}

/** Kubernetes decodes a whole number as an int. */
function fromPlain(json: unknown): Value {
  spend();
  if (typeof json === 'number')
    return Number.isInteger(json) && Math.abs(json) < 2 ** 63 ? BigInt(json) : json;
  if (typeof json === 'string' || typeof json === 'boolean' || typeof json === 'bigint') return json;
  if (Array.isArray(json)) return json.map(fromPlain);
  return isRecord(json)
    ? new Dictionary(Object.entries(json).map(([key, value]) => [key, fromPlain(value)]))
    : null;
}

function isZero(json: unknown): boolean {
  spend();
  if (Array.isArray(json)) return json.length === 0;
  return isRecord(json) ? Object.values(json).every(isZero) : !json;
}
