import { remembered } from '../../core/remembered.ts';
import { isGoType, type Schema } from './schema.ts';

/** One version of a kind. */
export interface KindName {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  /** The plural, by which URLs and RBAC know it. */
  readonly resource: string;
}

/** A kind as discovery lists it. */
export interface ServedKind extends KindName {
  readonly singular: string;
  readonly shortNames: readonly string[];
  readonly subresources: readonly string[];
  readonly namespaced: boolean;
}

/** A kind with its fields, from a CRD or the built-in snapshot. */
export interface ApiResource extends ServedKind {
  readonly schema: Schema;
  /** Set for a custom resource: the `openAPIV3Schema` of its CRD, which holds the rest of its validation. */
  readonly openApi?: Readonly<Record<string, unknown>> | undefined;
}

const resources = new WeakMap<ServedKind, ApiResource>();

/** The very same object for the same two parts, so that what is derived from it can be kept. */
export function withSchema(kind: ServedKind, schema: Schema): ApiResource {
  if (resources.get(kind)?.schema !== schema) resources.delete(kind);
  return remembered(resources, kind, () => ({ ...kind, schema }));
}

/** The kind's name if it is built in, and otherwise "", since a CRD may call its kind Pod too. */
export function builtInName({ kind, schema }: ApiResource): string {
  return isGoType(schema) ? kind : '';
}

export function apiVersionOf({ group, version }: { group: string; version: string }): string {
  return group === '' ? version : `${group}/${version}`;
}

/** A kind as a user names it: by its kind, singular or plural in any letter case, and perhaps with no version. */
export type KindReference = Pick<KindName, 'group' | 'version' | 'kind'>;

/** With no version, the first that fits, which is the preferred one. */
export function findIn<Kind extends ServedKind>(
  kinds: readonly Kind[],
  { group, version, kind }: KindReference,
): Kind | undefined {
  const name = kind.toLowerCase();
  return kinds.find(
    (one) => one.group === group && (version === '' || one.version === version) && isCalled(one, name),
  );
}

/** `name` is in lower case. */
export function isCalled({ kind, singular, resource }: ServedKind, name: string): boolean {
  return name === singular || name === resource || name === kind.toLowerCase();
}
