// The few building blocks of a kind's schema. They state types only: whatever is required, bounded or
// one of a set is a rule, because a rule can explain itself.
import * as z from 'zod';

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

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
