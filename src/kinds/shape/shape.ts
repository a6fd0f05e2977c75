import * as z from 'zod';
import type { Segment } from '../../findings/path.ts';
import { isRecord } from './schema.ts';

/** A schema as plain data, for walking a value that may not fit it and for writing CRDs. */
export type Shape = { readonly description: string | undefined } & (
  | { readonly is: 'object'; readonly fields: ReadonlyMap<string, Shape>; readonly open: boolean }
  | { readonly is: 'list' | 'map'; readonly items: Shape }
  | { readonly is: 'string' | 'timestamp' | 'integer' | 'boolean' }
);

export function shapeOf(schema: z.core.$ZodType): Shape {
  if (schema instanceof z.ZodOptional) return shapeOf(schema.unwrap());
  const { description, format, open } = z.globalRegistry.get(schema) ?? {};
  if (schema instanceof z.ZodObject) {
    const entries = Object.entries<z.core.$ZodType>(schema.shape);
    const fields = new Map(entries.map(([name, field]) => [name, shapeOf(field)]));
    return { is: 'object', fields, open: open === true, description };
  }
  if (schema instanceof z.ZodArray) return { is: 'list', items: shapeOf(schema.element), description };
  if (schema instanceof z.ZodCustom) return { is: 'map', items: shapeOf(z.string()), description };
  if (schema instanceof z.ZodString) return { is: format ? 'timestamp' : 'string', description };
  if (schema instanceof z.ZodNumber) return { is: 'integer', description };
  if (schema instanceof z.ZodBoolean) return { is: 'boolean', description };
  throw new Error('a schema is made only of the building blocks in schema.ts');
}

/** The largest int64 arrives as this, since JSON.parse rounds it. */
const INT64_BOUND = 2 ** 63;

const RFC_3339 = z.iso.datetime({ offset: true });

/** Whether the value itself has the right type, whatever it holds. */
export function fits(value: unknown, shape: Shape): boolean {
  switch (shape.is) {
    case 'object':
    case 'map':
      return isRecord(value);
    case 'list':
      return Array.isArray(value);
    case 'string':
      return typeof value === 'string';
    case 'boolean':
      return typeof value === 'boolean';
    case 'integer':
      return typeof value === 'number' && Number.isInteger(value) && Math.abs(value) <= INT64_BOUND;
    case 'timestamp':
      return RFC_3339.safeParse(value).success;
  }
}

/** The shape of one field, entry or item; nothing for a field that we don't know. */
export function shapeAt(shape: Shape, segment: Segment): Shape | undefined {
  if (shape.is === 'object') return shape.fields.get(String(segment));
  return 'items' in shape ? shape.items : undefined;
}

/** One field, entry or item of a JSON value. */
export function valueAt(value: unknown, segment: Segment): unknown {
  if (Array.isArray(value)) return typeof segment === 'number' ? value[segment] : undefined;
  return isRecord(value) && Object.hasOwn(value, segment) ? value[segment] : undefined;
}
