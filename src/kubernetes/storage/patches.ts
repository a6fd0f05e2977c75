// The three types of patch. None changes its input.
import { Path } from '../../core/path.ts';
import { isRecord } from '../../core/record.ts';
import { quote } from '../../core/wording.ts';
import { Unsupported } from '../../languages/problem.ts';
import { chargeForCopy, type JsonObject, listAt, recordAt, withFields } from '../json.ts';
import { type ListSchema, type Schema, schemaAt, UNKNOWN } from '../schema/schema.ts';
import { valueAt } from '../schema/value.ts';
import { jsonPatch } from './json-patch.ts';
import { invalid, Rejection, show } from './rejection.ts';

export interface Patch {
  readonly type: 'json' | 'merge' | 'strategic';
  readonly subresource: string;
  readonly data: unknown;
}

export function patched(object: JsonObject, { type, data }: Patch, schema: Schema): JsonObject {
  if (type === 'json') return jsonPatch(object, data);
  // An empty template gives null, which Go reads as a map with no entries.
  if (data === null && type === 'strategic') return object;
  if (!isRecord(data)) throw new Rejection(`a ${type} patch is a map, but the template gives ${show(data)}`);
  return type === 'merge' ? merge(object, data) : mergeStrategically(object, data, schema, Path.root);
}

/** Sets each field of the patch to what `combine` makes of it, and removes those that are null. */
function mergeFields(
  stored: unknown,
  patch: JsonObject,
  combine: (stored: unknown, given: unknown, name: string) => unknown,
): JsonObject {
  chargeForCopy(recordAt(stored));
  const fields = { ...patch };
  // Each name is the copy's own field already, so even `__proto__` is safe to assign.
  for (const name of Object.keys(patch))
    fields[name] = patch[name] === null ? undefined : combine(valueAt(stored, name), patch[name], name);
  return withFields(recordAt(stored), fields);
}

export function merge(stored: unknown, patch: JsonObject): JsonObject {
  return mergeFields(stored, patch, (before, given) => (isRecord(given) ? merge(before, given) : given));
}

const OTHER_DIRECTIVES = /^\$(retainKeys|setElementOrder|deleteFromPrimitiveList)\b/;

function mergeStrategically(stored: unknown, patch: JsonObject, schema: Schema, path: Path): JsonObject {
  const { $patch: directive, ...fields } = patch;
  if (directive === 'delete') return {};
  if (directive !== undefined && directive !== 'replace') throw unknownDirective(directive, path);
  return mergeFields(directive ? undefined : stored, fields, (before, given, name) => {
    const other = OTHER_DIRECTIVES.exec(name);
    if (other) throw new Unsupported(0, `the directive ${other[0]}`);
    const field = schemaAt(schema, name) ?? UNKNOWN;
    if (isRecord(given)) return mergeStrategically(before, given, field, path.child(name));
    if (!Array.isArray(given)) return given;
    const items = listAt(given);
    if (!Array.isArray(before)) return items.filter((item) => directiveOf(item) === undefined);
    return field.type === 'list' && field.merges ? mergeLists(before, items, field, path.child(name)) : items;
  });
}

function mergeLists(
  stored: readonly unknown[],
  patch: readonly unknown[],
  schema: ListSchema,
  path: Path,
): unknown[] {
  chargeForCopy(stored);
  if (patch.some((item) => directiveOf(item) === 'replace'))
    return patch.filter((item) => directiveOf(item) === undefined);
  const keyOf = (item: unknown): unknown => (schema.mergeKey ? valueAt(item, schema.mergeKey) : item);
  const untouched = new Map(stored.map((item, index) => [index, item]));
  const positions = new Map(stored.map((item, index) => [keyOf(item), index] as const).reverse());
  const given = new Map<unknown, unknown>();
  for (const [index, item] of patch.entries()) {
    const [key, directive] = [keyOf(item), directiveOf(item)];
    if (key === undefined)
      throw invalid(
        path.index(index),
        item,
        `needs a ${quote(schema.mergeKey ?? '')}, by which the list is merged`,
      );
    if (directive !== undefined && directive !== 'delete')
      throw unknownDirective(directive, path.index(index));
    const position = positions.get(key) ?? -1;
    const before = given.get(key) ?? untouched.get(position);
    untouched.delete(position);
    if (directive) continue;
    given.set(key, isRecord(item) ? mergeStrategically(before, item, schema.items, path.index(index)) : item);
  }

  // The patch's items keep their order. An untouched item goes before one of them only if it was stored before it.
  const merged: unknown[] = [];
  for (const [key, item] of given) {
    for (const [position, earlier] of untouched) {
      if (position > (positions.get(key) ?? -1)) break;
      merged.push(earlier);
      untouched.delete(position);
    }
    merged.push(item);
  }
  return [...merged, ...untouched.values()];
}

function directiveOf(item: unknown): unknown {
  return valueAt(item, '$patch');
}

function unknownDirective(directive: unknown, path: Path): Rejection {
  return invalid(path.child('$patch'), directive, `is ${show(directive)}; write delete or replace`);
}
