// What the API server refuses in an object that it could read. Of a built-in kind's own validation, only the enums and
// a Pod's immutable spec are modelled.
import { isDeepStrictEqual } from 'node:util';
import { spend } from '../../core/budget.ts';
import { annotationKey, labelValue, malformed, type NameFormat, qualifiedName } from '../../core/names.ts';
import { Path } from '../../core/path.ts';
import { type Schema, schemaAt } from '../schema/schema.ts';
import { valueAt } from '../schema/value.ts';
import { series } from '../../core/text/phrases.ts';
import { quote } from '../../core/text/printable.ts';
import { at, isTerminating, type JsonObject, listAt, recordAt, sizeOf, textAt } from '../json.ts';
import { CONTAINER_LISTS } from './defaults.ts';
import { invalid, Rejection, show } from './rejection.ts';

const METADATA = Path.root.child('metadata');
const IMMUTABLE_METADATA = ['name', 'namespace', 'uid', 'deletionTimestamp', 'deletionGracePeriodSeconds'];
const STANDARD_FINALIZERS = ['kubernetes', 'orphan', 'foregroundDeletion'];

const MAX_ANNOTATION_BYTES = 256 * 1024;
/** etcd's, unless it is configured otherwise. */
const MAX_OBJECT_BYTES = 1.5 * 1024 * 1024;

/** `isCore` is set for the group of Pods and Nodes, where a finalizer needs a domain. */
export function validateMetadata(object: JsonObject, old: JsonObject, isCore: boolean): void {
  if (sizeOf(object) > MAX_OBJECT_BYTES) throw new Rejection('the object is over the limit of 1.5 MiB');
  const [metadata, before] = [recordAt(object, 'metadata'), recordAt(old, 'metadata')];
  if (metadata === before) return;
  for (const name of old.metadata ? IMMUTABLE_METADATA : []) {
    if (metadata[name] !== before[name])
      throw invalid(METADATA.child(name), metadata[name], 'cannot be changed');
  }
  for (const map of ['labels', 'annotations']) {
    for (const [key, value] of Object.entries(recordAt(metadata, map))) {
      if (value === at(before, map, key)) continue;
      const path = METADATA.child(map).key(key);
      requireName(key, `${map.slice(0, -1)} key`, map === 'labels' ? qualifiedName : annotationKey, path);
      if (map === 'labels') requireName(String(value), 'label value', labelValue, path);
    }
  }
  if (sizeOf(metadata.annotations) > MAX_ANNOTATION_BYTES)
    throw invalid(METADATA.child('annotations'), undefined, 'is over the limit of 256 KiB');

  const kept = new Set(listAt(before, 'finalizers'));
  for (const [index, name] of listAt(metadata, 'finalizers').map(String).entries()) {
    if (kept.has(name)) continue;
    const path = METADATA.child('finalizers').index(index);
    if (isTerminating(old))
      throw new Rejection(
        `the finalizer ${quote(name)} cannot be added while the object is being deleted`,
        path,
      );
    requireName(name, 'finalizer', qualifiedName, path);
    if (isCore && !name.includes('/') && !STANDARD_FINALIZERS.includes(name))
      throw new Rejection(
        `the finalizer ${quote(name)} needs a domain, as in example.com/cleanup`,
        path,
        name,
      );
  }
}

function requireName(name: string, noun: string, format: NameFormat, path: Path): void {
  if (!format.accepts(name)) throw new Rejection(malformed(name, noun, format), path, name);
}

/** Looks only at what differs from `old`. */
export function validateEnums(value: unknown, old: unknown, schema: Schema | undefined, path: Path): void {
  spend();
  if (value === old || !schema || !value) return;
  if (typeof value === 'object') {
    for (const [key, member] of Object.entries(value)) {
      const place = Array.isArray(value) ? path.index(Number(key)) : path.child(key);
      validateEnums(member, valueAt(old, place.segment), schemaAt(schema, key), place);
    }
  } else if (schema.type === 'string' && schema.enforcesEnum && schema.enum?.every((one) => one !== value)) {
    throw invalid(path, value, `is ${series(schema.enum, 'or')}, not ${show(value)}`);
  }
}

const MUTABLE = 'only images, activeDeadlineSeconds, more tolerations and fewer scheduling gates';

export function validatePodSpec(spec: JsonObject, old: JsonObject): void {
  if (spec === old) return;
  for (const name of new Set([...Object.keys(spec), ...Object.keys(old)])) {
    if (!isDeepStrictEqual(spec[name], old[name]) && !mayChange(name, spec, old))
      throw invalid(Path.spec.child(name), spec[name], `cannot be changed: a Pod's spec takes ${MUTABLE}`);
  }
}

/** The field `aside` may differ. */
function isAmong(items: readonly unknown[], aside = ''): (item: unknown) => boolean {
  const compared = (item: unknown): JsonObject => ({ ...recordAt(item), [aside]: undefined });
  return (item) => {
    spend(10 * items.length);
    return items.some((other) => isDeepStrictEqual(compared(item), compared(other)));
  };
}

function mayChange(name: string, spec: JsonObject, old: JsonObject): boolean {
  const [items, before] = [listAt(spec, name), listAt(old, name)];
  if (CONTAINER_LISTS.includes(name))
    return (
      items.length === before.length && items.every((item, index) => isAmong([before[index]], 'image')(item))
    );
  if (name === 'tolerations')
    return before.every((item, index) => item === items[index] || isAmong(items, 'tolerationSeconds')(item));
  if (name === 'schedulingGates') return items.every(isAmong(before));
  if (name === 'activeDeadlineSeconds') return Number(spec[name]) <= Number(old[name] ?? Infinity);
  // Until a Pod is free to be scheduled, it can still be steered.
  return ['nodeSelector', 'affinity'].includes(name) && textAt(old, 'schedulingGates', 0, 'name') !== '';
}
