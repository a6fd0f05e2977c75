import type { Finding } from '../findings/finding.ts';
import type { Path } from '../findings/path.ts';
import { holdsFault, typeFaults } from '../kinds/common/types.ts';
import type { Kind } from '../kinds/kind.ts';
import { type Schema, schemaAt } from '../schema/schema.ts';
import { fits, isRecord } from '../schema/value.ts';

/** An object as rules and defaults see it. */
export interface Reading<Value> {
  /** A copy with only the fields we know. Malformed parts are blank, and list items keep their indexes. */
  readonly value: Value;
  typeFaults(): Iterable<Finding>;
  /** Whether `path` lies at, under or above a malformed part, where the blank would mislead. */
  isBlanked(path: Path): boolean;
}

export function read<Value>({ schema: parser, fields: schema }: Kind<Value>, object: object): Reading<Value> {
  if (isClean(object, schema))
    return { value: parser.parse(object), typeFaults: () => [], isBlanked: () => false };
  return {
    value: parser.parse(cleaned(object, schema)),
    typeFaults: () => typeFaults(object, schema),
    isBlanked: (path) => holdsFault(object, schema, path),
  };
}

/** Nearly every object is, and is spared the copy. */
function isClean(value: unknown, schema: Schema): boolean {
  if (!fits(value, schema)) return false;
  if (schema.type === 'list' && Array.isArray(value))
    return value.every((item) => isClean(item, schema.items));
  if (!isRecord(value)) return true;
  for (const name in value) {
    const field = schemaAt(schema, name);
    if (field && !isClean(value[name], field)) return false;
  }
  return true;
}

/** Blanking before zod parses keeps it from building an error for each of a million faults. */
function cleaned(value: unknown, schema: Schema): unknown {
  if (schema.type === 'list' && Array.isArray(value)) {
    const blank = schema.items.type === 'string' ? '' : {};
    return value.map((item) => (fits(item, schema.items) ? cleaned(item, schema.items) : blank));
  }
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).flatMap(([name, member]): [string, unknown][] => {
    const field = schemaAt(schema, name);
    return field && fits(member, field) ? [[name, cleaned(member, field)]] : [];
  });
  return Object.fromEntries(entries);
}
