// What messages call the values of a schema.
import type { Schema } from './schema.ts';

const TYPES: Record<Schema['type'], string> = {
  object: 'a map',
  map: 'a map',
  list: 'a list',
  string: 'a string',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  'int-or-string': 'a whole number or a string',
  unknown: 'a value',
};

const FORMATS = new Map<string | undefined, string>([
  ['int32', 'a whole number of 32 bits'],
  ['int64', 'a whole number of 64 bits'],
  ['date-time', 'an RFC 3339 time'],
  ['micro-time', 'a time with six decimals'],
  ['quantity', 'a quantity'],
  ['byte', 'base64'],
]);

/** Such as "a string", whatever its format. */
export function typeNoun({ type }: Schema): string {
  return TYPES[type];
}

/** Such as "a quantity". Without a known format, it is the noun for the type. */
export function formatNoun(schema: Schema): string {
  return FORMATS.get('format' in schema ? schema.format : undefined) ?? typeNoun(schema);
}
