// The JSON Pointer that was meant by a path that leads nowhere, corrected in all its segments at once.
import { correctionOf } from '../../../core/nearest.ts';
import { isCollection, type Schema, schemaAt, UNKNOWN } from '../../../kubernetes/schema/schema.ts';
import { HOLE } from '../../../languages/template/types/printed.ts';
import { isClosed } from './unknown-fields.ts';

/** Longer than any real path. */
const LONGEST_POINTER = 500;

/** Nothing unless it has just one reading. `object` is the schema of the whole object. */
export function meantPointer(written: string, root: string, object: Schema): string | undefined {
  if (written.length > LONGEST_POINTER || written.includes(HOLE)) return undefined;
  const start = root === '' ? object : (schemaAt(object, root) ?? UNKNOWN);
  const path = written.replace(/^\$?[./]?/, '').replace(/\[(\d+|-)\]/g, '/$1');
  const repeatsRoot = isClosed(start) && !start.fields.has(root) && path.split(/[./]/)[0] === root;
  const meant = respelt(start, repeatsRoot ? path.slice(root.length + 1) : path);
  return meant === written ? undefined : meant;
}

function respelt(schema: Schema, path: string): string | undefined {
  if (path === '' || /[[\]]/.test(path)) return undefined;
  // All that is left is one key, which may hold dots and slashes.
  if (schema.type === 'map' && schema.items.type !== 'unknown' && !isCollection(schema.items))
    return /^[^/]+(?:\/[^/]+)?$/.test(path) ? `/${path.replace('/', '~1')}` : undefined;
  const [first = ''] = path.split(/[./]/);
  const name = segmentMeantBy(first, schema);
  if (name === undefined) return undefined;
  if (first === path) return `/${name}`;
  const rest = respelt(
    schemaAt(schema, schema.type === 'list' ? 0 : name) ?? UNKNOWN,
    path.slice(first.length + 1),
  );
  return rest && `/${name}${rest}`;
}

function segmentMeantBy(segment: string, schema: Schema): string | undefined {
  if (schema.type === 'list') return /^(?:-|\d+)$/.test(segment) ? segment : undefined;
  if (schema.type !== 'object') return undefined;
  if (schema.fields.has(segment)) return segment;
  return schema.open ? undefined : correctionOf(segment, schema.fields.keys());
}
