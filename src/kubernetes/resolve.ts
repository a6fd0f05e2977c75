import type { ApiResource } from '../schema/resource.ts';
import type { ClusterFacts } from './facts.ts';

/** Where a kind's fields may come from besides the built-in snapshot, in the order in which they are asked. */
export interface SchemaSources {
  /** Set with `--cluster`. */
  readonly facts?: ClusterFacts | undefined;
  /** The kinds of the CRDs among the files being checked. */
  readonly crds?: readonly ApiResource[] | undefined;
}
