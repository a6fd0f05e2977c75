// OpenAPI documents run to megabytes, mostly of descriptions. This keeps only what a `Schema` holds.
import { isRecord, isTextList } from '../../core/record.ts';
import { listAt, recordAt } from '../json.ts';
import { type ListSchema, type ObjectSchema, type ScalarSchema, type Schema, UNKNOWN } from './schema.ts';
import { ALWAYS_SET, enumOf, storesAnyValue, STRING_TYPES, WELL_KNOWN } from './supplement.ts';
import { valueAt } from './value.ts';

type Definition = Record<string, unknown>;

const SCALARS = ['string', 'integer', 'number', 'boolean'] as const;
const STRING: Schema = { type: 'string' };

/** The schemas of one version of a group, by kind. */
export function readOpenApi(
  document: unknown,
  wanted: { group: string; version: string },
): Map<string, Schema> {
  const definitions = recordAt(document, 'components', 'schemas');
  const reader = new OpenApiReader(definitions);
  const kinds = new Map<string, Schema>();
  for (const [name, definition] of Object.entries(definitions)) {
    const names = listAt(definition, 'x-kubernetes-group-version-kind');
    for (const { group, version, kind } of names.filter(isRecord)) {
      if (group === wanted.group && version === wanted.version)
        kinds.set(String(kind), reader.builtInKind(name));
    }
  }
  return kinds;
}

/** A definition that it does not understand becomes `UNKNOWN`, which no rule judges. */
export class OpenApiReader {
  /** A type is added here before its fields are read, since they may refer to it. */
  private readonly byName = new Map<string, Schema>();

  /** A CRD has no definitions to refer to. */
  constructor(private readonly definitions?: unknown) {}

  /** Go writes out a struct even when it is empty, so a built-in kind always has its spec and status. */
  builtInKind(name: string): Schema {
    const schema = this.named(name);
    if (schema.type !== 'object') return schema;
    return wholeObject(
      { ...schema, alwaysSet: ['spec', 'status'] },
      schema.fields.get('metadata') ?? UNKNOWN,
    );
  }

  named(name: string): Schema {
    const format = STRING_TYPES.get(name);
    if (format) return { type: 'string', format };
    return this.byName.get(name) ?? this.read(valueAt(this.definitions, name), name);
  }

  read(definition: unknown, name?: string): Schema {
    if (!isRecord(definition)) return UNKNOWN;
    const { $ref, allOf, type, format } = definition;
    if (definition['x-kubernetes-int-or-string'] || format === 'int-or-string')
      return { type: 'int-or-string' };
    if (typeof $ref === 'string') return this.named($ref.slice($ref.lastIndexOf('/') + 1));
    // Kubernetes wraps a reference in `allOf` to give it a description or a default.
    if (type === undefined && Array.isArray(allOf) && allOf.length === 1) return this.read(allOf[0]);
    if (type === 'array') return this.list(definition);
    // A CRD takes any integer, whatever its format.
    if (type === 'integer' && this.definitions === undefined) return { type };
    return type === 'object' ? this.object(definition, name) : scalar(definition);
  }

  private list(definition: Definition): ListSchema {
    const mergeKey = definition['x-kubernetes-patch-merge-key'];
    const strategy = definition['x-kubernetes-patch-strategy'];
    const merges = typeof strategy === 'string' && strategy.includes('merge');
    return {
      type: 'list',
      items: keepsUnknown(definition) ? UNKNOWN : this.read(definition.items),
      merges,
      mergeKey: merges && typeof mergeKey === 'string' ? mergeKey : undefined,
    };
  }

  private object(definition: Definition, name: string | undefined): Schema {
    const { properties, additionalProperties: others } = definition;
    const isEmbedded = definition['x-kubernetes-embedded-resource'] === true;
    if (!isRecord(properties) && isRecord(others) && !isEmbedded)
      return { type: 'map', items: this.read(others) };
    // A Go type that lists no fields, such as RawExtension, holds any JSON.
    if (!isRecord(properties) && name !== undefined) return UNKNOWN;

    const fields = new Map<string, Schema>();
    const defaults = new Map<string, unknown>();
    const open = Boolean(others) || keepsUnknown(definition);
    const required = strings(definition.required);
    const alwaysSet = ALWAYS_SET.get(name ?? '');
    const schema: Schema = { type: 'object', name, fields, open, required, defaults, alwaysSet };
    if (name !== undefined) this.byName.set(name, schema);
    for (const [field, declared] of Object.entries(recordAt(properties))) {
      fields.set(field, supplemented(this.read(declared), field, name));
      if (isRecord(declared) && 'default' in declared) defaults.set(field, declared.default);
    }
    return isEmbedded ? wholeObject(schema, UNKNOWN) : schema;
  }
}

/** Adds what every stored object has, whatever its definition says of that. */
export function wholeObject(schema: ObjectSchema, metadata: Schema): ObjectSchema {
  const stored = ['name', 'uid', 'resourceVersion', 'creationTimestamp'];
  const fields = new Map(schema.fields)
    .set('apiVersion', STRING)
    .set('kind', STRING)
    .set('metadata', metadata.type === 'object' ? { ...metadata, alwaysSet: stored } : metadata);
  return { ...schema, fields, alwaysSet: ['metadata', ...(schema.alwaysSet ?? [])] };
}

function scalar(definition: Definition): ScalarSchema | typeof UNKNOWN {
  const type = SCALARS.find((known) => known === definition.type);
  if (!type) return UNKNOWN;
  const format = typeof definition.format === 'string' ? definition.format : undefined;
  return { type, format, enum: strings(definition.enum), enforcesEnum: true };
}

function supplemented(schema: Schema, field: string, owner: string | undefined): Schema {
  if (owner === undefined) return schema;
  const wellKnown = WELL_KNOWN.get(`${owner}.${field}`);
  if (wellKnown && schema.type === 'string') return { ...schema, wellKnown };
  if (!storesAnyValue(owner)) return schema;
  if (schema.type === 'list' || schema.type === 'map')
    return { ...schema, items: supplemented(schema.items, '', owner) };
  return schema.type === 'string'
    ? { ...schema, enum: schema.enum ?? enumOf(owner, field), enforcesEnum: false }
    : schema;
}

function keepsUnknown(definition: Definition): boolean {
  return definition['x-kubernetes-preserve-unknown-fields'] === true;
}

function strings(value: unknown): string[] | undefined {
  return isTextList(value) && value.length > 0 ? value : undefined;
}
