// What the API server makes of an object when it reads it. A built-in kind passes through its Go types; a custom one
// is pruned and given its CRD's defaults.
import { spend } from '../../core/budget.ts';
import { Path, type Segment } from '../../core/path.ts';
import { isRecord, setField } from '../../core/record.ts';
import { remembered } from '../../core/remembered.ts';
import { printable } from '../../core/wording.ts';
import { type JsonObject, recordAt, timestamp } from '../json.ts';
import { canonicalQuantity } from '../quantity.ts';
import { nearestField } from '../schema/nearest-field.ts';
import { formatNoun } from '../schema/nouns.ts';
import { isGoType, type ObjectSchema, type ScalarSchema, type Schema, schemaAt } from '../schema/schema.ts';
import { fits, valueAt } from '../schema/value.ts';
import { invalid, show } from './rejection.ts';

/** A field that was sent, and is not stored. */
export interface DroppedField {
  readonly path: Path;
  readonly reason: () => string;
}

export interface Decoded {
  readonly object: JsonObject;
  readonly dropped: readonly DroppedField[];
}

/** Skips the parts that `object` shares with `decoded`, which is an earlier result. */
export function decode(object: JsonObject, schema: Schema, decoded?: JsonObject): Decoded {
  const decoder = new Decoder();
  return {
    object: recordAt(decoder.value(object, decoded, schema, Path.root, false)),
    dropped: decoder.dropped,
  };
}

class Decoder {
  readonly dropped: DroppedField[] = [];

  value(value: unknown, decoded: unknown, schema: Schema, path: Path, inGo: boolean): unknown {
    spend();
    if (value === decoded || schema.type === 'unknown') return value;
    const isGo = inGo || isGoType(schema);
    if (isGo && value === null) return this.value(ZEROS[schema.type], undefined, schema, path, isGo);
    if (!fits(value, schema)) {
      if (isGo)
        throw invalid(path, value, `is ${formatNoun(schema)}, not ${show(value)}${hint(value, schema)}`);
      return value;
    }
    if (schema.type === 'list' && Array.isArray(value)) {
      return value.map((item, index) =>
        this.value(item, valueAt(decoded, index), schema.items, path.index(index), isGo),
      );
    }
    if (isRecord(value)) return this.fields(value, decoded, schema, path, isGo);
    return isGo && schema.type === 'string' ? canonical(String(value), schema) : value;
  }

  private fields(value: JsonObject, decoded: unknown, schema: Schema, path: Path, isGo: boolean): JsonObject {
    const fields = {};
    const declared = schema.type === 'object' ? schema : undefined;
    for (const name of Object.keys(value)) {
      const member = value[name];
      const field = schemaAt(schema, name);
      const place = memberPath(path, schema, name);
      if (!field) {
        const reason = (): string => `there is no such field${declared ? suggestField(name, declared) : ''}`;
        if (declared?.open) setField(fields, name, member);
        else this.dropped.push({ path: place, reason });
      } else if (member !== null || !declared) {
        const stored = this.value(member, valueAt(decoded, name), field, place, isGo);
        if (!isGo || !declared || !isOmitted(stored, name, declared)) setField(fields, name, stored);
      }
    }
    for (const [name, fallback, field] of declared ? defaultsOf(declared) : []) {
      if (Object.hasOwn(fields, name)) continue;
      setField(fields, name, fallback && this.value(fallback, undefined, field, path.child(name), isGo));
    }
    return fields;
  }
}

export function memberPath(path: Path, { type }: Schema, key: Segment): Path {
  if (typeof key === 'number') return path.index(key);
  return type === 'object' ? path.child(key) : path.key(key);
}

const ZEROS = {
  object: {},
  map: {},
  list: [],
  string: '',
  boolean: false,
  integer: 0,
  number: 0,
  'int-or-string': 0,
};

// OpenAPI does not tell a Go pointer, which keeps its zero, from a plain field, which loses it. In a status most are
// plain; elsewhere most strings are plain, and most numbers and bools are pointers.
const IN_STATUS = /(Status|Condition|ContainerState\w+)$/;
const POINTERS = new Set([
  'started',
  'ready',
  'terminating',
  'terminatingReplicas',
  'collisionCount',
  'storageClassName',
]);
const PLAIN =
  /^(unschedulable|paused|minReadySeconds|host(Network|PID|IPC|Port)|nodePort|readOnly|stdin|tty|sizeBytes)$/;

/** Go's `omitempty`. */
function isOmitted(value: unknown, name: string, owner: ObjectSchema): boolean {
  if (Array.isArray(value)) return value.length === 0;
  if (isRecord(value)) return owner.fields.get(name)?.type === 'map' && Object.keys(value).length === 0;
  if (value || POINTERS.has(name)) return false;
  return value === '' || IN_STATUS.test(owner.name ?? '') || PLAIN.test(name);
}

/** Whether a stored object lacks this field when it is false, 0 or empty. */
export function omitsZero(owner: ObjectSchema, name: string): boolean {
  const type = owner.fields.get(name)?.type ?? 'unknown';
  if (type === 'unknown' || !isGoType(owner) || owner.defaults?.has(name)) return false;
  return (
    !owner.required?.includes(name) && !owner.alwaysSet?.includes(name) && isOmitted(ZEROS[type], name, owner)
  );
}

/** In these types, Go writes a time that is not set as null. */
const HAS_NULL_TIMES = /(Condition|ContainerState\w+)$/;

type Default = [name: string, value: unknown, schema: Schema];

const defaults = new WeakMap<ObjectSchema, Default[]>();

function defaultsOf(schema: ObjectSchema): Default[] {
  return remembered(defaults, schema, () =>
    [...schema.fields].flatMap(([name, field]): Default[] => {
      if (schema.defaults?.has(name)) return [[name, schema.defaults.get(name), field]];
      const isTime = field.type === 'string' && field.format === 'date-time';
      return isTime && HAS_NULL_TIMES.test(schema.name ?? '') ? [[name, null, field]] : [];
    }),
  );
}

function canonical(text: string, { format }: ScalarSchema): string {
  if (format === 'date-time') return /:\d\dZ$/.test(text) ? text : timestamp(Date.parse(text));
  return format === 'quantity' ? canonicalQuantity(text) : text;
}

function suggestField(name: string, owner: ObjectSchema): string {
  const near = nearestField(name, owner);
  if (!near) return '';
  return near.type === 'below'
    ? `; it belongs under ${printable(near.holder)}`
    : `; did you mean ${printable(near.name)}?`;
}

function hint(value: unknown, schema: Schema): string {
  const lostQuotes =
    schema.type === 'string' && !schema.format && ['boolean', 'number'].includes(typeof value);
  return lostQuotes ? '; put it in quotes' : '';
}
