// What rules may know of a cluster. They stay synchronous and do no I/O: src/cluster/facts does the asking.
import type { Permission } from './permission.ts';
import type { ApiResource, KindReference, ServedKind } from './schema/resource.ts';

export interface Account {
  readonly namespace: string;
  readonly name: string;
}

export interface Discovery {
  /** Within a group, the preferred version comes first. */
  readonly groups: ReadonlyMap<string, readonly ServedKind[]>;
  /** Groups that may serve more than is listed, since their server is down. */
  readonly incomplete: ReadonlySet<string>;
}

/** Each lookup answers at once, and with undefined if the answer is not known. A rule then stays quiet. */
export interface ClusterFacts {
  /** The 34 of Kubernetes 1.34. */
  minorVersion(): number | undefined;
  discovery(): Discovery | undefined;
  /** The kind with its fields. It has `openApi` if it comes from a CRD, which discovery may not list yet. */
  resourceOf(reference: KindReference): ApiResource | undefined;
  hasAccount(account: Account): boolean | undefined;
  accountHolds(account: Account, permission: Permission): boolean | undefined;
  hasHookAction(namespace: string, name: string): boolean | undefined;
}

/** The facts for one write. One that is missing starts to load. */
export interface FactsLookup {
  readonly facts: ClusterFacts;
  /**
   * Waits for what is loading, as long as the source allows. True if it is worth looking again. Unless `bestEffort`
   * is set, it rejects with `Unavailable` if the schema of a custom kind cannot be had.
   */
  readonly learnMore: (options?: { readonly bestEffort?: boolean }) => Promise<boolean>;
}

export interface FactSource {
  lookUp(): FactsLookup;
}

/** No verdict can be given just now. The call fails with HTTP 503, so that the failure policy decides. */
export class Unavailable extends Error {}
