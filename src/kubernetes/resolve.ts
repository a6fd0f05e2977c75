import type { ClusterFacts } from './facts.ts';
import { findBuiltIn, openKind } from './schema/built-in.ts';
import { type ApiResource, findIn, type KindReference } from './schema/resource.ts';

/** Where a kind's fields may come from besides the built-in snapshot, in the order in which they are asked. */
export interface SchemaSources {
  /** Set with `--cluster`. */
  readonly facts?: ClusterFacts | undefined;
  /** The kinds of the CRDs among the files being checked. */
  readonly crds?: readonly ApiResource[] | undefined;
}

/** Nothing if no source knows the kind. */
export function resolveKind(
  reference: KindReference,
  { facts, crds = [] }: SchemaSources,
): ApiResource | undefined {
  const served = facts && findIn(facts.discovery()?.groups.get(reference.group) ?? [], reference);
  const resource = (served && facts.resourceOf(served)) ?? findIn(crds, reference) ?? findBuiltIn(reference);
  return resource ?? (served && { ...served, schema: openKind() });
}
