// A kind's fields as a template sees them: the object is encoded as JSON, and decoded with `json.Number`.
import { remembered } from '../../../core/remembered.ts';
import { printable } from '../../../core/wording.ts';
import { nearestField } from '../../../kubernetes/schema/nearest-field.ts';
import {
  goTypeOf,
  type ObjectSchema,
  type ScalarSchema,
  type Schema,
} from '../../../kubernetes/schema/schema.ts';
import { isSize } from '../../../kubernetes/schema/supplement.ts';
import { omitsZero } from '../../../kubernetes/storage/decode.ts';
import {
  ANY,
  mapOf,
  optional,
  type Shape,
  STRING,
  type Type,
} from '../../../languages/template/types/type.ts';
import type { StageContext } from '../context.ts';

const SAMPLES: Partial<Record<string, string>> = {
  'date-time': '2006-01-02T15:04:05Z',
  'micro-time': '2006-01-02T15:04:05.000000Z',
};

/** What every stored object has in its metadata. */
const ALWAYS_IN_METADATA = ['name', 'uid', 'resourceVersion', 'creationTimestamp'];

const SPARSE_LISTS = ['initContainers', 'ephemeralContainers', 'readinessGates', 'taints', 'ownerReferences'];

const inputs = new WeakMap<Schema, Type>();
/** One for each Go type, so that containers and init containers are known to be alike. */
const shapes = new WeakMap<Schema, Shape>();

/** The type of the dot at the top of a template. */
export function typeOfInput({ input, target }: StageContext): Type {
  if (input.type !== 'object') return ANY;
  return remembered(inputs, input, () => ({ type: 'map', shape: shapeOfKind(input, target.typed) }));
}

function shapeOfKind(schema: ObjectSchema, typed: string | undefined): Shape {
  const whole = shapeOf(schema, '', typed ? ['spec', 'status'] : []);
  const metadata = typeOfMetadata(schema.fields.get('metadata'));
  return {
    ...whole,
    field: (name) => (name === 'metadata' ? metadata : whole.field(name)),
    explain(name) {
      if (!typed || (name !== 'kind' && name !== 'apiVersion')) return undefined;
      return `KWOK leaves it out of Pods and Nodes, so write ${name === 'kind' ? typed : 'v1'}`;
    },
  };
}

function typeOfMetadata(schema: Schema | undefined): Type {
  if (schema?.type !== 'object') return ANY;
  const shape = shapeOf(schema, 'metadata', ALWAYS_IN_METADATA);
  const known = new Map<string, Type>([
    ['name', { type: 'string', sample: 'web-0' }],
    ['uid', { type: 'string', sample: 'c0ffee00-0000-4000-8000-000000000000' }],
    ['labels', { ...mapOf(STRING), optional: true, sparse: 'labels' }],
    ['annotations', { ...mapOf(STRING), optional: true, sparse: 'annotations' }],
  ]);
  return { type: 'map', shape: { ...shape, field: (name) => known.get(name) ?? shape.field(name) } };
}

/** `path` names the place in messages, where the schema has no name of its own. */
export function typeOfSchema(schema: Schema, path = ''): Type {
  switch (schema.type) {
    case 'object':
      return { type: 'map', shape: remembered(shapes, schema, () => shapeOf(schema, path)) };
    case 'map':
      return typeOfMap(schema.items, path);
    case 'list':
      return { type: 'list', items: typeOfSchema(schema.items, `${path}[]`) };
    case 'unknown':
      return ANY;
    default:
      return typeOfScalar(schema);
  }
}

function typeOfScalar({ type, format = '', enum: values, wellKnown }: ScalarSchema): Type {
  if (type === 'string')
    return { type, sample: SAMPLES[format], values, wellKnown, isWord: format === 'quantity' };
  if (type === 'int-or-string') return ANY;
  return { type: type === 'boolean' ? 'bool' : 'json.Number' };
}

function shapeOf(schema: ObjectSchema, path: string, alwaysSet = schema.alwaysSet ?? []): Shape {
  const types = new Map<string, Type>();
  return {
    name: nameOf(schema, path),
    names: () => schema.fields.keys(),
    rest: schema.open ? ANY : undefined,
    nearest(name) {
      const near = nearestField(name, schema);
      return near?.type === 'below' ? `${near.holder}.${name}` : near?.name;
    },
    field(name) {
      const field = schema.fields.get(name);
      if (!field) return undefined;
      return remembered(types, name, () => {
        const type = refined(typeOfSchema(field, path === '' ? name : `${path}.${name}`), schema, name);
        return alwaysSet.includes(name) || schema.required?.includes(name) ? type : optional(type);
      });
    },
  };
}

/** Adds what is known of a field of a built-in type, beyond its schema. */
function refined(type: Type, owner: ObjectSchema, field: string): Type {
  if (owner.name === undefined) return type;
  const sparse = isSparse(type, owner.name, field) && omitsZero(owner, field) ? field : undefined;
  if (type.type === 'string') return { ...type, sparse, isWord: true };
  const isContainers = owner.name === 'io.k8s.api.core.v1.PodSpec' && field === 'containers';
  return type.type === 'list' ? { ...type, sparse, isNeverEmpty: isContainers } : { ...type, sparse };
}

/** Whether it is common for the field to be false, 0 or empty. */
function isSparse({ type }: Type, owner: string, field: string): boolean {
  if (type === 'list') return SPARSE_LISTS.includes(field);
  return type === 'bool' || ((type === 'string' || type === 'json.Number') && owner.endsWith('Status'));
}

function typeOfMap(items: Schema, path: string): Type {
  const map = mapOf(typeOfSchema(items, `${path}.*`));
  if (items.type !== 'string' || items.format !== 'quantity') return map;
  const size: Type = { type: 'string', isWord: true, optional: true, hasUnit: true };
  return { ...map, shape: { ...map.shape, field: (name) => (isSize(name) ? size : undefined) } };
}

/** Such as "a Container", or "spec.networks[]" in a custom resource. */
export function nameOf(schema: ObjectSchema, path: string): string {
  const goName = goTypeOf(schema);
  if (goName === '') return path === '' ? 'the object' : printable(path);
  return goName === 'ObjectMeta'
    ? 'metadata'
    : `${/^[AEIOU]/.test(goName) ? 'an' : 'a'} ${printable(goName)}`;
}
