// What the API server refuses in an object that it could decode. A CRD's own rules are in crd-validation.ts.
import { isDeepStrictEqual } from 'node:util';
import { spend } from '../../core/budget.ts';
import { Path } from '../../core/path.ts';
import { series } from '../../core/wording.ts';
import { changedKeys, isTerminating, type JsonObject, listAt, recordAt, sizeOf, textAt } from '../json.ts';
import type { ApiResource } from '../schema/resource.ts';
import { type Schema, schemaAt, UNKNOWN } from '../schema/schema.ts';
import { keysOf, valueAt } from '../schema/value.ts';
import { describeViolation, findViolated, memberOf } from './constraints.ts';
import { memberPath } from './decode.ts';
import { CONTAINER_LISTS } from './defaults.ts';
import { type Fields, invariantsOf } from './invariants.ts';
import { invalid, Rejection, show } from './rejection.ts';

const METADATA = Path.root.child('metadata');
const IMMUTABLE_METADATA = ['name', 'namespace', 'uid', 'deletionTimestamp', 'deletionGracePeriodSeconds'];

const MAX_ANNOTATION_BYTES = 256 * 1024;
/** etcd's, unless it is configured otherwise. */
const MAX_OBJECT_BYTES = 1.5 * 1024 * 1024;

export function validateMetadata(object: JsonObject, old: JsonObject): void {
  if (sizeOf(object) > MAX_OBJECT_BYTES) throw new Rejection('the object is over the limit of 1.5 MiB');
  const [metadata, before] = [recordAt(object, 'metadata'), recordAt(old, 'metadata')];
  if (metadata === before) return;
  for (const name of old.metadata ? IMMUTABLE_METADATA : []) {
    if (metadata[name] !== before[name])
      throw invalid(METADATA.child(name), metadata[name], 'cannot be changed');
  }
  if (sizeOf(metadata.annotations) > MAX_ANNOTATION_BYTES)
    throw invalid(METADATA.child('annotations'), undefined, 'is over the limit of 256 KiB');

  const kept = new Set(listAt(before, 'finalizers'));
  const finalizers = listAt(metadata, 'finalizers');
  const added = isTerminating(old) ? finalizers.findIndex((name) => !kept.has(name)) : -1;
  if (added !== -1)
    throw new Rejection(
      `the finalizer ${show(finalizers[added])} cannot be added while the object is being deleted`,
      METADATA.child('finalizers').index(added),
    );
}

/** Holds each string and number that differs from `old` to its enum, and to the table of constraints. */
export function validateScalars(object: JsonObject, old: JsonObject, resource: ApiResource): void {
  function check(text: string, field: string, path: Path, enforced?: readonly string[]): void {
    const violated = findViolated(text, field, resource);
    if (violated) throw new Rejection(`${path.toString()}: ${describeViolation(text, violated)}`, path, text);
    if (text !== '' && enforced?.includes(text) === false)
      throw invalid(path, text, `is ${series(enforced, 'or')}, not ${show(text)}`);
  }

  function visit(value: unknown, before: unknown, schema: Schema, field: string, path: Path): void {
    spend();
    if (value === before || schema.type === 'unknown') return;
    if (typeof value === 'string' && schema.type === 'string')
      check(value, field, path, schema.enforcesEnum ? schema.enum : undefined);
    if (typeof value === 'number' || typeof value === 'bigint') check(String(value), field, path);
    for (const key of keysOf(value)) {
      const [place, stored] = [memberPath(path, schema, key), valueAt(before, key)];
      if (schema.type === 'map' && stored === undefined) check(String(key), `${field}.<key>`, place);
      visit(
        valueAt(value, key),
        stored,
        schemaAt(schema, key) ?? UNKNOWN,
        memberOf(field, schema, key),
        place,
      );
    }
  }

  // The rest of a custom resource is held to its CRD.
  visit(resource.openApi ? { metadata: object.metadata } : object, old, resource.schema, '', Path.root);
}

/** A write does not answer for what was wrong before it, which matters for an object that was made up. */
export function validateInvariants(object: JsonObject, old: JsonObject, resource: ApiResource): void {
  const [now, before] = [fieldsOf(object), fieldsOf(old)];
  const changed = ['metadata', 'spec', 'status'].filter((top) => !old.metadata || object[top] !== old[top]);
  for (const { field, test } of changed.flatMap((top) => invariantsOf(resource, top))) {
    const complaint = test(field, now, before);
    if (!complaint || (old.metadata && test(field, before, before))) continue;
    const path = Path.root.along(field.split('.'));
    throw invalid(path, now.get(field), complaint);
  }
}

function fieldsOf(object: JsonObject): Fields {
  function follow(value: unknown, names: readonly string[], depth: number): unknown {
    spend();
    const name = names[depth];
    if (name === undefined) return value;
    if (name === '*') return listAt(value).map((item) => follow(item, names, depth + 1));
    return follow(valueAt(value, Array.isArray(value) ? Number(name) : name), names, depth + 1);
  }
  const get = (field: string): unknown => follow(object, field.split('.'), 0);
  return { get, has: (field) => get(field) !== undefined };
}

const MUTABLE = 'only images, activeDeadlineSeconds, more tolerations and fewer scheduling gates';

export function validatePodSpec(spec: JsonObject, old: JsonObject, subresource: string): void {
  if (spec === old) return;
  if (subresource === 'ephemeralcontainers') {
    if (listAt(old, 'ephemeralContainers').every(isAmong(listAt(spec, 'ephemeralContainers')))) return;
    throw invalid(Path.spec.child('ephemeralContainers'), undefined, 'can only be added to');
  }
  for (const name of changedKeys(old, spec)) {
    if (!isDeepStrictEqual(spec[name], old[name]) && !mayChange(name, spec, old))
      throw invalid(Path.spec.child(name), spec[name], `cannot be changed: a Pod's spec takes ${MUTABLE}`);
  }
}

/** Tests whether an item equals one of `items` in every field but `aside`. */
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
  // A Pod that still has a scheduling gate may narrow its choice of Nodes.
  return ['nodeSelector', 'affinity'].includes(name) && textAt(old, 'schedulingGates', 0, 'name') !== '';
}
