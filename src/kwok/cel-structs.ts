// Pods and Nodes as KWOK declares them to CEL: the Go structs, with their JSON names.
import { builtInType } from '../kubernetes/schema/built-in.ts';
import { goTypeOf, type ObjectSchema, type Schema } from '../kubernetes/schema/schema.ts';
import {
  BOOL,
  type CelType,
  DYN,
  INT,
  listOf,
  mapOf,
  nullable,
  STRING,
  struct,
  TIMESTAMP,
} from '../languages/cel/types.ts';

export const QUANTITY = struct('cel.Quantity');
export const RESOURCE_LIST = struct('cel.ResourceList');

export function v1(name: string): CelType {
  return struct(`v1.${name}`);
}

/** The types that KWOK 0.8 registers. CEL knows the names of the others, but not their fields. */
const REGISTERED = [
  ...[
    'Pod',
    'PodSpec',
    'PodStatus',
    'Container',
    'ResourceRequirements',
    'Node',
    'NodeSpec',
    'NodeStatus',
  ].map((name) => `io.k8s.api.core.v1.${name}`),
  'io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta',
];

/** The scalars that Go holds by pointer, and that can so be null. OpenAPI does not show that. */
const POINTERS: Readonly<Record<string, string>> = {
  ObjectMeta: 'deletionGracePeriodSeconds',
  Container: 'restartPolicy',
  PodSpec: `activeDeadlineSeconds automountServiceAccountToken enableServiceLinks hostUsers hostnameOverride
    preemptionPolicy priority runtimeClassName setHostnameAsFQDN shareProcessNamespace terminationGracePeriodSeconds`,
};

type Fields = Readonly<Record<string, CelType>>;

let derived: Readonly<Record<string, Fields>> | undefined;

/** The fields of each registered struct, by its name without `v1.`. */
export function structFields(): Readonly<Record<string, Fields>> {
  return (derived ??= Object.fromEntries(
    REGISTERED.map(builtInType)
      .filter((schema) => schema.type === 'object')
      .map((schema) => [goTypeOf(schema), fieldsOf(schema)]),
  ));
}

function fieldsOf(schema: ObjectSchema): Fields {
  const pointers = POINTERS[goTypeOf(schema)]?.split(/\s+/) ?? [];
  const fields = [...schema.fields].map(([name, field]): [string, CelType] => {
    // These two are inlined in JSON, which KWOK takes for one field with the Go name.
    if (name === 'apiVersion' || name === 'kind') return ['TypeMeta', v1('TypeMeta')];
    return [name, pointers.includes(name) ? nullable(celTypeOf(field)) : celTypeOf(field)];
  });
  return Object.fromEntries(fields);
}

function celTypeOf(schema: Schema): CelType {
  switch (schema.type) {
    case 'object':
      return v1(goTypeOf(schema));
    case 'list':
      return listOf(celTypeOf(schema.items));
    case 'map':
      return celTypeOf(schema.items) === QUANTITY ? RESOURCE_LIST : mapOf(STRING, celTypeOf(schema.items));
    case 'string':
      if (schema.format === 'quantity') return QUANTITY;
      return schema.format === 'date-time' ? TIMESTAMP : STRING;
    case 'integer':
      return INT;
    case 'boolean':
      return BOOL;
    default:
      return DYN;
  }
}
