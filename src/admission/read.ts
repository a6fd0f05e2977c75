import { allocate, spend } from '../core/budget.ts';
import type { Finding } from '../core/finding.ts';
import type { Path } from '../core/path.ts';
import { isRecord } from '../core/record.ts';
import { checkTypes, holdsWrongType } from '../kinds/common/types.ts';
import type { Kind } from '../kinds/kind.ts';
import { type Schema, schemaAt } from '../kubernetes/schema/schema.ts';
import { fits } from '../kubernetes/schema/value.ts';

/**
 * What V8 takes for a small object or list three times over: as it was sent, in the stored object, and in our copy.
 * Counting all three makes the budget run out before the worker's heap does.
 */
const BYTES_PER_COLLECTION = 200;

/** An object as rules and defaults see it. */
export interface ParsedObject<Value = unknown> {
  /** A copy with only the fields we know. Malformed parts are blank, and list items keep their indexes. */
  readonly value: Value;
  typeFindings(): Iterable<Finding>;
  /** Whether `path` lies at, under or above a malformed part, where the blank would mislead. */
  isBlanked(path: Path): boolean;
}

export function read<Value>(
  { schema: parser, fields: schema }: Kind<Value>,
  object: object,
): ParsedObject<Value> {
  if (isClean(object, schema))
    return { value: parser.parse(object), typeFindings: () => [], isBlanked: () => false };
  return {
    value: parser.parse(cleaned(object, schema)),
    typeFindings: () => checkTypes(object, schema),
    isBlanked: (path) => holdsWrongType(object, schema, path),
  };
}

/** Whether nothing in the value has the wrong type. Nearly every object passes, and needs no blanked copy. */
function isClean(value: unknown, schema: Schema): boolean {
  charge(value);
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

/** Blanking before zod parses keeps it from building an error for each of a million mistakes. */
function cleaned(value: unknown, schema: Schema): unknown {
  charge(value);
  if (schema.type === 'list' && Array.isArray(value)) {
    spend(value.length);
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

/** Charges the budget for visiting a value and for copying it. */
function charge(value: unknown): void {
  spend();
  if (typeof value === 'object') allocate(BYTES_PER_COLLECTION);
}
