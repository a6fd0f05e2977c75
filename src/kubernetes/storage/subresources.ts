// The main resource and each subresource take their own parts of a patched object, and leave the others as stored.
import { isDeepStrictEqual } from 'node:util';
import { Path } from '../../core/path.ts';
import { Unsupported } from '../../languages/problem.ts';
import { BUILT_IN_GROUPS } from '../schema/built-in-groups.ts';
import type { ApiResource } from '../schema/resource.ts';
import { printable, quote } from '../../core/text/printable.ts';
import { at, isTerminating, type JsonObject, recordAt, withFields } from '../json.ts';
import { type DroppedField, isGoType } from './decode.ts';
import type { Patch } from './patches.ts';
import { Rejection } from './rejection.ts';

/** Throws unless the kind has a place for the patch. */
export function route(
  { type, subresource }: Patch,
  { group, kind, subresources, openApi }: ApiResource,
): void {
  if (subresource !== '' && !subresources.includes(subresource)) {
    const fix = subresource === 'status' ? '; send the patch to the main resource' : '';
    throw new Rejection(`a ${printable(kind)} has no subresource ${quote(subresource)}${fix}`);
  }
  if (type === 'strategic' && (openApi || !BUILT_IN_GROUPS.has(group)))
    throw new Rejection('a custom resource takes no strategic patch; write "type: merge"');
  if (!['', 'status'].includes(subresource) && (subresource !== 'scale' || openApi))
    throw new Unsupported(0, `the subresource ${quote(subresource)}`);
}

/** The names of the fields that lead to a place in an object. */
type Place = readonly string[];

export function take(
  sent: JsonObject,
  stored: JsonObject,
  subresource: string,
  resource: ApiResource,
): { taken: JsonObject; dropped: DroppedField[] } {
  const ignored = ignoredBy(subresource, resource, { ...stored, ...sent });
  const reason = (): string =>
    subresource === ''
      ? 'the main resource ignores it; write "subresource: status"'
      : `the ${subresource} subresource ignores it; send it in a patch with no subresource`;
  const dropped = ignored
    .filter((place) => !isDeepStrictEqual(at(sent, ...place), at(stored, ...place)))
    .map((place) => ({ path: place.reduce((path, name) => path.child(name), Path.root), reason }));
  const kept = [...ignored, ...serverFields(stored)];
  return { taken: kept.reduce((object, place) => restore(object, stored, place), sent), dropped };
}

/** The status subresource of a built-in kind takes metadata too, but for these fields. */
const NOT_THROUGH_STATUS = new Map([
  ['Deployment', [['metadata', 'labels']]],
  ['Pod', [['metadata', 'ownerReferences']]],
]);

function ignoredBy(
  subresource: string,
  { kind, schema, subresources }: ApiResource,
  object: JsonObject,
): Place[] {
  const allBut = (taken: string[], ...parent: Place): Place[] =>
    Object.keys(recordAt(object, ...parent)).flatMap((name) =>
      taken.includes(name) ? [] : [[...parent, name]],
    );
  if (subresource === '') return subresources.includes('status') ? [['status']] : [];
  if (subresource === 'scale') return [...allBut(['spec']), ...allBut(['replicas'], 'spec')];
  if (!isGoType(schema)) return allBut(['status']);
  return [...allBut(['status', 'metadata']), ...(NOT_THROUGH_STATUS.get(kind) ?? [])];
}

/** No write changes these, and none is refused for trying. */
function serverFields(stored: JsonObject): Place[] {
  const deletion = isTerminating(stored) ? ['deletionTimestamp', 'deletionGracePeriodSeconds'] : [];
  return ['creationTimestamp', 'generation', 'resourceVersion', ...deletion].map((name) => [
    'metadata',
    name,
  ]);
}

function restore(object: JsonObject, stored: JsonObject, [name = '', ...rest]: Place): JsonObject {
  const value =
    rest.length > 0 ? restore(recordAt(object, name), recordAt(stored, name), rest) : at(stored, name);
  return value === at(object, name) ? object : withFields(object, { [name]: value });
}
