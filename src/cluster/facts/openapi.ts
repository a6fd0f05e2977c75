// An OpenAPI v3 document is megabytes, mostly of descriptions. This keeps only the names and types of fields.
import { type FieldType, UNKNOWN } from '../../kinds/field-type.ts';
import { isRecord } from '../../kinds/shape/schema.ts';
import { valueAt } from '../../kinds/shape/shape.ts';

/** The kinds of one version of a group. */
export interface Schemas {
  readonly byKind: ReadonlyMap<string, FieldType>;
  /** How many fields are held, as a measure of memory. */
  readonly size: number;
}

const NUMBER: FieldType = { is: 'number' };
const SCALARS = new Map<unknown, FieldType>([
  ['string', { is: 'string' }],
  ['boolean', { is: 'boolean' }],
  ['integer', NUMBER],
  ['number', NUMBER],
]);

const REFERENCE = '#/components/schemas/';

/** Whatever it does not understand is unknown, of which the rules say nothing. */
export function readSchemas(document: unknown, wanted: { group: string; version: string }): Schemas {
  const components = valueAt(valueAt(document, 'components'), 'schemas');
  const reader = new Reader(components);
  const byKind = new Map<string, FieldType>();
  for (const schema of isRecord(components) ? Object.values(components) : []) {
    const names = valueAt(schema, 'x-kubernetes-group-version-kind');
    for (const { group, version, kind } of Array.isArray(names) ? names.filter(isRecord) : []) {
      if (group === wanted.group && version === wanted.version)
        byKind.set(String(kind), reader.typeOf(schema));
    }
  }
  return { byKind, size: reader.size };
}

class Reader {
  size = 0;
  readonly #components: unknown;
  /** An object is entered before its fields are read, since they may lead back to it. */
  readonly #objects = new Map<unknown, FieldType>();

  constructor(components: unknown) {
    this.#components = components;
  }

  typeOf(schema: unknown): FieldType {
    if (!isRecord(schema) || schema['x-kubernetes-int-or-string'] || schema.format === 'int-or-string') {
      return UNKNOWN;
    }
    const { $ref, allOf, type, items } = schema;
    if (typeof $ref === 'string') return this.typeOf(valueAt(this.#components, $ref.slice(REFERENCE.length)));
    // A reference is wrapped so, to give it a description or a default.
    if (type === undefined && Array.isArray(allOf) && allOf.length === 1) return this.typeOf(allOf[0]);
    if (type === 'array') return { is: 'list', items: keepsUnknown(schema) ? UNKNOWN : this.typeOf(items) };
    if (type === 'object') return this.#objects.get(schema) ?? this.#objectOf(schema);
    return SCALARS.get(type) ?? UNKNOWN;
  }

  #objectOf(schema: Record<string, unknown>): FieldType {
    const { properties, additionalProperties: others } = schema;
    if (!isRecord(properties)) return isRecord(others) ? { is: 'map', values: this.typeOf(others) } : UNKNOWN;
    const fields = new Map<string, FieldType>();
    const type: FieldType = { is: 'object', fields, open: Boolean(others) || keepsUnknown(schema) };
    this.#objects.set(schema, type);
    for (const [name, field] of Object.entries(properties)) fields.set(name, this.typeOf(field));
    this.size += fields.size;
    return type;
  }
}

function keepsUnknown(schema: Record<string, unknown>): boolean {
  return schema['x-kubernetes-preserve-unknown-fields'] === true;
}
