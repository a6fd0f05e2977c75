// The main resource and each subresource take their own parts of a patched object, and leave the others as stored.
import { isDeepStrictEqual } from 'node:util';
import { Path } from '../../core/path.ts';
import { printable, quote } from '../../core/wording.ts';
import { Unsupported } from '../../languages/problem.ts';
import { at, changedKeys, isTerminating, type JsonObject, recordAt, withFields } from '../json.ts';
import { BUILT_IN_GROUPS } from '../schema/built-in-groups.ts';
import { type ApiResource, builtInName } from '../schema/resource.ts';
import type { DroppedField } from './decode.ts';
import type { Patch } from './patches.ts';
import { Rejection } from './rejection.ts';

/** The subresources that take a single field of the spec. */
const OF_ONE_FIELD = new Map([
  ['scale', 'replicas'],
  ['ephemeralcontainers', 'ephemeralContainers'],
]);

/** Throws unless the kind has the patch's subresource, and takes its type. */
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
  if (!['', 'status'].includes(subresource) && (!OF_ONE_FIELD.has(subresource) || openApi))
    throw new Unsupported(0, `the subresource ${quote(subresource)}`);
}

/** The names of the fields that lead to a place in an object. */
type Place = readonly string[];

/** Restores each field of `sent` that the subresource ignores, or that only the server sets. */
export function take(
  sent: JsonObject,
  stored: JsonObject,
  subresource: string,
  resource: ApiResource,
): { taken: JsonObject; ignored: DroppedField[] } {
  const places = changedKeys(stored, sent).flatMap((top): Place[] => {
    if (ignores(resource, subresource, [top])) return [[top]];
    const inner = subresource === '' ? [] : changedKeys(at(stored, top), at(sent, top));
    return inner.map((name) => [top, name]).filter((place) => ignores(resource, subresource, place));
  });
  const reason = (): string =>
    subresource === ''
      ? 'the main resource ignores it; write "subresource: status"'
      : `the ${subresource} subresource ignores it; send it in a patch with no subresource`;
  const ignored = places
    .filter((place) => !isDeepStrictEqual(at(sent, ...place), at(stored, ...place)))
    .map((place) => ({ path: Path.root.along(place), reason }));
  const kept = sent.metadata === stored.metadata ? places : [...places, ...serverFields(stored)];
  return { taken: kept.reduce((object, place) => restore(object, stored, place), sent), ignored };
}

/** The other fields of the metadata name the object, or are the server's own. */
export const WRITABLE_METADATA = ['labels', 'annotations', 'finalizers', 'ownerReferences'];

/** The status subresource of a built-in kind takes metadata too, except for these fields. */
const NOT_THROUGH_STATUS = new Map([
  ['Deployment', ['labels']],
  ['Pod', ['ownerReferences']],
  ['ServiceCIDR', WRITABLE_METADATA],
  ['VolumeAttachment', WRITABLE_METADATA],
]);

/** Whether a write to `subresource` leaves the whole of a field as it is stored. The main resource is "". */
export function ignores(resource: ApiResource, subresource: string, [top, inner]: Place): boolean {
  if (subresource === '') return top === 'status' && resource.subresources.includes('status');
  const field = OF_ONE_FIELD.get(subresource);
  if (field) return top !== 'spec' || (inner !== undefined && inner !== field);
  const kind = builtInName(resource);
  if (top !== 'metadata' || kind === '') return top !== 'status';
  return NOT_THROUGH_STATUS.get(kind)?.includes(inner ?? '') ?? false;
}

/** No write changes these, and none is refused for trying. */
function serverFields(stored: JsonObject): Place[] {
  const deletion = isTerminating(stored) ? ['deletionTimestamp', 'deletionGracePeriodSeconds'] : [];
  const names = ['creationTimestamp', 'generation', 'resourceVersion', ...deletion];
  return names.map((name) => ['metadata', name]);
}

function restore(object: JsonObject, stored: JsonObject, [name = '', ...rest]: Place): JsonObject {
  const value =
    rest.length > 0 ? restore(recordAt(object, name), recordAt(stored, name), rest) : at(stored, name);
  return value === at(object, name) ? object : withFields(object, { [name]: value });
}
