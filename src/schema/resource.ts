import type { Schema } from './schema.ts';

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

export function apiVersionOf({ group, version }: { group: string; version: string }): string {
  return group === '' ? version : `${group}/${version}`;
}
