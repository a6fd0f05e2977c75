import type { ClusterFacts } from './facts.ts';
import { findBuiltIn, openKind } from './schema/built-in.ts';
import { type ApiResource, findIn, type KindReference } from './schema/resource.ts';

/** Where a kind's fields may come from besides the built-in snapshot, in the order in which they are asked. */
export interface SchemaSources {
  /** The kinds of the CRDs among the files being checked. They will replace the cluster's when they are applied. */
  readonly crds?: readonly ApiResource[] | undefined;
  /** Set with `--cluster`. */
  readonly facts?: ClusterFacts | undefined;
}

/** Nothing if no source knows the kind. */
export function resolveKind(
  reference: KindReference,
  { facts, crds = [] }: SchemaSources,
): ApiResource | undefined {
  if (findIn(crds, { ...reference, version: '' })) return findIn(crds, reference);
  const resource = facts?.resourceOf(reference) ?? findBuiltIn(reference);
  const served = findIn(facts?.discovery()?.groups.get(reference.group) ?? [], reference);
  return resource ?? (served && { ...served, schema: openKind() });
}
