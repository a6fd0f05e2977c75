// OpenAPI documents and CRDs run to megabytes, mostly of descriptions. This keeps only the names and types of fields.
import { type Schema, UNKNOWN } from './schema.ts';
import { isRecord, valueAt } from './value.ts';

export interface Schemas {
  /** By kind for an OpenAPI document, and by version for a CRD. */
  readonly types: ReadonlyMap<string, Schema>;
  /** Roughly how many bytes of memory they hold. */
  readonly size: number;
}

const NUMBER: Schema = { type: 'number' };
const SCALARS = new Map<unknown, Schema>([
  ['string', { type: 'string' }],
  ['boolean', { type: 'boolean' }],
  ['integer', NUMBER],
  ['number', NUMBER],
]);

const WHOLE_OBJECT = 'x-kubernetes-embedded-resource';

/** Every whole object has these, whatever its CRD says of them. */
const STANDARD_FIELDS = ['apiVersion', 'kind', 'metadata'];

/** What a type and its entry in a Map cost, besides the name. */
const BYTES_PER_TYPE = 100;

const REFERENCE = '#/components/schemas/';

/** The kinds of one version of a group. */
export function readOpenApi(document: unknown, wanted: { group: string; version: string }): Schemas {
  const components = valueAt(valueAt(document, 'components'), 'schemas');
  const reader = new Reader(components);
  const types = new Map<string, Schema>();
  for (const schema of isRecord(components) ? Object.values(components) : []) {
    const names = valueAt(schema, 'x-kubernetes-group-version-kind');
    for (const { group, version, kind } of Array.isArray(names) ? names.filter(isRecord) : []) {
      if (group === wanted.group && version === wanted.version)
        types.set(String(kind), reader.typeOf(schema));
    }
  }
  return { types, size: reader.size };
}

/** The API server publishes this schema too, but late, and only together with the rest of its group. */
export function readCrd(crd: unknown): Schemas {
  const spec = valueAt(crd, 'spec');
  const versions = valueAt(spec, 'versions');
  const reader = new Reader({});
  const types = new Map<string, Schema>();
  // A CRD from before v1 may have its objects keep every field.
  if (Array.isArray(versions) && valueAt(spec, 'preserveUnknownFields') !== true) {
    for (const { name, schema } of versions.filter(isRecord)) {
      const root = valueAt(schema, 'openAPIV3Schema');
      if (isRecord(root)) types.set(String(name), reader.typeOf({ ...root, [WHOLE_OBJECT]: true }));
    }
  }
  return { types, size: reader.size };
}

/** Whatever it does not understand is unknown, of which the rules say nothing. */
class Reader {
  size = 0;
  readonly #components: unknown;
  /** An object is entered before its fields are read, since they may lead back to it. */
  readonly #objects = new Map<unknown, Schema>();

  constructor(components: unknown) {
    this.#components = components;
  }

  typeOf(schema: unknown): Schema {
    this.size += BYTES_PER_TYPE;
    if (!isRecord(schema) || schema['x-kubernetes-int-or-string'] || schema.format === 'int-or-string') {
      return UNKNOWN;
    }
    const { $ref, allOf, type, items } = schema;
    if (typeof $ref === 'string') return this.typeOf(valueAt(this.#components, $ref.slice(REFERENCE.length)));
    // A reference is wrapped so, to give it a description or a default.
    if (type === undefined && Array.isArray(allOf) && allOf.length === 1) return this.typeOf(allOf[0]);
    if (type === 'array') return { type: 'list', items: keepsUnknown(schema) ? UNKNOWN : this.typeOf(items) };
    if (type === 'object') return this.#objects.get(schema) ?? this.#objectOf(schema);
    return SCALARS.get(type) ?? UNKNOWN;
  }

  #objectOf(schema: Record<string, unknown>): Schema {
    const { properties, additionalProperties: others } = schema;
    if (!isRecord(properties)) {
      return isRecord(others) && !schema[WHOLE_OBJECT]
        ? { type: 'map', items: this.typeOf(others) }
        : UNKNOWN;
    }
    const fields = new Map<string, Schema>();
    const type: Schema = { type: 'object', fields, open: Boolean(others) || keepsUnknown(schema) };
    this.#objects.set(schema, type);
    for (const [name, field] of Object.entries(properties)) {
      fields.set(name, this.typeOf(field));
      this.size += name.length;
    }
    if (schema[WHOLE_OBJECT]) for (const name of STANDARD_FIELDS) fields.set(name, UNKNOWN);
    return type;
  }
}

function keepsUnknown(schema: Record<string, unknown>): boolean {
  return schema['x-kubernetes-preserve-unknown-fields'] === true;
}
