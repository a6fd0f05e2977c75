import { type Schema, UNKNOWN } from '../../../schema/schema.ts';
import { didYouMean } from '../../../text/phrases.ts';
import { printable, quote } from '../../../text/printable.ts';

/** Where in an object the values of a query come from. */
export interface Place {
  readonly type: Schema;
  /** As a jq path, for messages; empty for the object itself. */
  readonly path: string;
}

/** For values that were computed, or whose source is unsure. Nothing is ever reported of them. */
export const ANYWHERE: Place = { type: UNKNOWN, path: '' };

export function nameOf({ path }: Place): string {
  return printable(path) || 'the object';
}

/** Where `.name` leads, or nothing if there can be no such field. */
export function fieldOf({ type, path }: Place, name: string): Place | undefined {
  if (type.type === 'unknown') return ANYWHERE;
  if (type.type === 'map') return { type: type.items, path: `${path}["${name}"]` };
  if (type.type !== 'object') return undefined;
  const field = type.fields.get(name);
  if (field) return { type: field, path: `${path}.${name}` };
  return type.open ? ANYWHERE : undefined;
}

/** Where `.[]` leads. */
export function itemsOf({ type, path }: Place): Place {
  if (type.type === 'list') return { type: type.items, path: `${path}[]` };
  return type.type === 'map' ? { type: type.items, path: `${path}[]` } : ANYWHERE;
}

/** What `[...]` makes of the values from `place`. */
export function listOf({ type, path }: Place): Place {
  return { type: { type: 'list', items: type }, path: `[${path || '...'}]` };
}

/** The place of values that come from any of several. */
export function oneOf([first = ANYWHERE, ...others]: readonly Place[]): Place {
  const isAlike = ({ type }: Place): boolean =>
    type === first.type || (type.type === 'number' && first.type.type === 'number');
  return others.every(isAlike) ? first : ANYWHERE;
}

/** Why `fieldOf` found nothing, and the fix. */
export function explainMissing(place: Place, name: string): string {
  const { type } = place;
  const missing = `has no field ${quote(name)}`;
  if (type.type === 'list')
    return `${nameOf(place)} is a list and ${missing}; write [] after it to reach its items`;
  if (type.type !== 'object') return `${nameOf(place)} is a ${type.type} and ${missing}`;
  const owner = [...type.fields].find(([, field]) => field.type === 'object' && field.fields.has(name));
  const hint = owner
    ? `; did you mean ${printable(`${place.path}.${owner[0]}.${name}`)}?`
    : printable(didYouMean(name, type.fields.keys()), 100);
  return `${nameOf(place)} ${missing}${hint}`;
}
