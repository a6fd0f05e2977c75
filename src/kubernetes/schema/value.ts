// JSON values, and whether they fit a schema.
import * as z from 'zod';
import { isRecord } from '../../core/record.ts';
import { QUANTITY } from '../quantity.ts';
import type { Schema } from './schema.ts';

/** The names of a map's fields, or the positions of a list's items. A scalar has none. */
export function keysOf(value: unknown): Iterable<string | number> {
  if (Array.isArray(value)) return value.keys();
  return isRecord(value) ? Object.keys(value) : [];
}

/** One field, entry or item of a JSON value. */
export function valueAt(value: unknown, segment: string | number): unknown {
  if (Array.isArray(value)) return typeof segment === 'number' ? value[segment] : undefined;
  return isRecord(value) && Object.hasOwn(value, segment) ? value[segment] : undefined;
}

/** Whether the value itself has the right type and format, whatever it holds. Enums are not looked at. */
export function fits(value: unknown, schema: Schema): boolean {
  if (typeof value === 'bigint') value = Number(value);
  switch (schema.type) {
    case 'object':
    case 'map':
      return isRecord(value);
    case 'list':
      return Array.isArray(value);
    case 'string':
      if (typeof value === 'string') return schema.format === undefined || hasFormat(value, schema.format);
      return schema.format === 'quantity' && typeof value === 'number';
    case 'integer':
      return isInteger(value, schema.format);
    case 'int-or-string':
      return typeof value === 'string' || isInteger(value);
    case 'number':
    case 'boolean':
      return typeof value === schema.type;
    case 'unknown':
      return true;
  }
}

function isInteger(value: unknown, format?: string): boolean {
  if (typeof value !== 'number' || !Number.isInteger(value)) return false;
  // The largest int64 arrives as 2 ** 63, since JSON.parse rounds it.
  return format === 'int32' ? value === (value | 0) : Math.abs(value) <= 2 ** 63;
}

const FORMATS = new Map<string, RegExp>([
  ['date-time', z.regexes.datetime({ offset: true })],
  ['micro-time', z.regexes.datetime({ offset: true, precision: 6 })],
  ['byte', /^[A-Za-z0-9+/]*={0,2}$/],
  ['quantity', QUANTITY],
]);

function hasFormat(text: string, format: string): boolean {
  if (format === 'quantity') text = text.trim();
  // Go's base64 decoder passes over line breaks.
  if (format === 'byte' && (text = text.replace(/[\r\n]/g, '')).length % 4 !== 0) return false;
  return FORMATS.get(format)?.test(text) ?? true;
}
