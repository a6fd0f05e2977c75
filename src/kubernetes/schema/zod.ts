// The few building blocks of a kind's schema. They state types only: whatever is required, bounded or
// one of a set is a rule, because a rule can explain itself.
import * as z from 'zod';
import { isRecord } from '../../core/record.ts';
import type { Schema } from './schema.ts';
import { valueAt } from './value.ts';

export const text = z.string();

/** Any text passes. The values are for editors to offer. */
export function oneOf(values: readonly string[]): z.ZodString {
  return text.meta({ enum: values });
}

export const SELECTOR_OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist'];

export const flag = z.boolean();

export const timestamp = z.string().meta({ format: 'date-time' });

/** Not `z.int()`, which refuses the upper part of int64. */
export const integer = z.number();

/** Not `z.record()`, which drops the legal key `__proto__`. */
export const textMap = z.custom<Record<string, string>>(
  (value) => isRecord(value) && Object.values(value).every((entry) => typeof entry === 'string'),
);

export const list = z.array;

type Fields<Shape extends z.ZodRawShape> = z.ZodObject<{ [Name in keyof Shape]: z.ZodOptional<Shape[Name]> }>;

export function object<Shape extends z.ZodRawShape>(fields: Shape): Fields<Shape> {
  return z.object(fields).partial();
}

/** An object of which we list only the fields that we read. */
export function openObject<Shape extends z.ZodRawShape>(fields: Shape): Fields<Shape> {
  return object(fields).meta({ open: true });
}

/** A field that is listed only so that a rule can refuse it. Editors do not offer it. */
export function refused<Field extends z.ZodType>(field: Field): Field {
  return field.meta({ refused: true });
}

const setByServer = (what: string): string => `${what}. The API server sets it.`;

/** What every object starts with. */
export const typeAndMetadata = {
  apiVersion: text.describe("The kind's API group and version."),
  kind: text.describe('What sort of object this is.'),
  metadata: object({
    name: text.describe('A DNS subdomain: lower-case letters, digits, "-" and ".".'),
    generateName: text.describe('In place of name: the start of one, which the API server completes.'),
    namespace: text.describe('Where the object lives, if its kind has namespaces.'),
    labels: textMap.describe('Short values by which the object can be selected.'),
    annotations: textMap.describe('Notes for people and tools.'),
    finalizers: list(text).describe('A deleted object stays until all of these are removed.'),
    ownerReferences: list(openObject({})).describe('When these objects are gone, this one is deleted too.'),
    uid: text.describe(setByServer('Tells this object from earlier ones of its name')),
    resourceVersion: text.describe(setByServer('Changes with every write')),
    generation: integer.describe(setByServer('Counts the changes to what is wanted')),
    creationTimestamp: text.describe(setByServer('When the object was created')),
    deletionTimestamp: text.describe(setByServer('When a deleted object is due to go')),
    deletionGracePeriodSeconds: integer.describe(setByServer('How long a deleted object was given')),
    managedFields: list(openObject({})).describe(setByServer('Who wrote which field')),
    selfLink: text.describe('A retired field, which held the URL of the object.'),
  }).describe("The object's name, labels and the like."),
};

/** What was declared with the blocks above, as plain data. */
export function schemaOf(declared: z.core.$ZodType): Schema {
  if (declared instanceof z.ZodOptional) return schemaOf(declared.unwrap());
  const { description, format, open } = z.globalRegistry.get(declared) ?? {};
  if (declared instanceof z.ZodObject) {
    const entries = Object.entries<z.core.$ZodType>(declared.shape);
    const fields = new Map(entries.map(([name, field]) => [name, schemaOf(field)]));
    return { type: 'object', fields, open: open === true, description };
  }
  if (declared instanceof z.ZodArray) return { type: 'list', items: schemaOf(declared.element), description };
  if (declared instanceof z.ZodCustom) return { type: 'map', items: schemaOf(text), description };
  if (declared instanceof z.ZodString)
    return { type: 'string', format: format ? 'date-time' : undefined, description };
  if (declared instanceof z.ZodNumber) return { type: 'integer', format: 'int64', description };
  if (declared instanceof z.ZodBoolean) return { type: 'boolean', description };
  throw new Error('a kind is declared only with the building blocks in schema/zod.ts');
}

/** The same as JSON Schema, for editors. They mark unknown fields and values, which a CRD leaves to the rules. */
export function jsonSchemaOf(declared: z.ZodType): z.core.JSONSchema.JSONSchema {
  const schema = z.toJSONSchema(declared, {
    target: 'draft-7',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      if (zodSchema instanceof z.ZodNumber) jsonSchema.type = 'integer';
      if (zodSchema instanceof z.ZodCustom)
        Object.assign(jsonSchema, { type: 'object', additionalProperties: { type: 'string' } });
      // `null` counts as absent, and tools write `creationTimestamp: null`.
      if (zodSchema instanceof z.ZodOptional)
        Object.assign(jsonSchema, { type: [jsonSchema.type, 'null'].flat() });
      if (jsonSchema.open) jsonSchema.additionalProperties = true;
      delete jsonSchema.open;
      if (!jsonSchema.properties) return;
      const fields = Object.entries(jsonSchema.properties);
      jsonSchema.properties = Object.fromEntries(fields.filter(([, field]) => !valueAt(field, 'refused')));
    },
  });
  // It becomes part of a larger schema, of which only the root may name the dialect.
  delete schema.$schema;
  return schema;
}
