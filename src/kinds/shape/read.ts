import type { Finding } from '../../findings/finding.ts';
import type { Path } from '../../findings/path.ts';
import type { Kind } from '../kind.ts';
import { holdsFault, typeFaults } from './faults.ts';
import { isRecord } from './schema.ts';
import { fits, type Shape, shapeAt } from './shape.ts';

/** An object as rules and defaults see it. */
export interface Reading<Value> {
  /** A copy with only the fields we know. Malformed parts are blank, and list items keep their indexes. */
  readonly value: Value;
  typeFaults(): Iterable<Finding>;
  /** Whether `path` lies at, under or above a malformed part, where the blank would mislead. */
  isBlanked(path: Path): boolean;
}

export function read<Value>({ schema, shape }: Kind<Value>, object: object): Reading<Value> {
  if (isClean(object, shape))
    return { value: schema.parse(object), typeFaults: () => [], isBlanked: () => false };
  return {
    value: schema.parse(cleaned(object, shape)),
    typeFaults: () => typeFaults(object, shape),
    isBlanked: (path) => holdsFault(object, shape, path),
  };
}

/** Nearly every object is, and is spared the copy. */
function isClean(value: unknown, shape: Shape): boolean {
  if (!fits(value, shape)) return false;
  if (shape.is === 'list' && Array.isArray(value)) return value.every((item) => isClean(item, shape.items));
  if (!isRecord(value)) return true;
  for (const name in value) {
    const field = shapeAt(shape, name);
    if (field && !isClean(value[name], field)) return false;
  }
  return true;
}

/** Blanking before zod parses keeps it from building an error for each of a million faults. */
function cleaned(value: unknown, shape: Shape): unknown {
  if (shape.is === 'list' && Array.isArray(value)) {
    const blank = shape.items.is === 'string' ? '' : {};
    return value.map((item) => (fits(item, shape.items) ? cleaned(item, shape.items) : blank));
  }
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).flatMap(([name, member]): [string, unknown][] => {
    const field = shapeAt(shape, name);
    return field && fits(member, field) ? [[name, cleaned(member, field)]] : [];
  });
  return Object.fromEntries(entries);
}
