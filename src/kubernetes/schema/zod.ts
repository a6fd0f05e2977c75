// The few building blocks of a kind's schema. They state types only: whatever is required, bounded or
// one of a set is a rule, because a rule can explain itself.
import * as z from 'zod';
import type { Schema } from './schema.ts';
import { isRecord } from './value.ts';

export const text = z.string();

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

/** What every object starts with. */
export const typeAndMetadata = {
  apiVersion: text,
  kind: text,
  metadata: object({
    name: text,
    generateName: text,
    namespace: text,
    labels: textMap,
    annotations: textMap,
    finalizers: list(text),
    ownerReferences: list(openObject({})),
    uid: text,
    resourceVersion: text,
    generation: integer,
    creationTimestamp: text,
    deletionTimestamp: text,
    deletionGracePeriodSeconds: integer,
    managedFields: list(openObject({})),
    selfLink: text,
  }),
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
