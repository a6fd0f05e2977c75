// What rules may know of a cluster. They stay synchronous and do no I/O: src/cluster/facts does the asking.
import type { KindName, ServedKind } from '../schema/resource.ts';
import type { Schema } from '../schema/schema.ts';
import type { Permission } from './permission.ts';

export interface Account {
  readonly namespace: string;
  readonly name: string;
}

export interface Discovery {
  /** Within a group, the preferred version comes first. */
  readonly groups: ReadonlyMap<string, readonly ServedKind[]>;
  /** Groups that may serve more than is listed: their server is down, or a CRD is only just arriving. */
  readonly incomplete: ReadonlySet<string>;
}

/** Each lookup answers at once, and with undefined if the answer is not known. A rule then stays quiet. */
export interface ClusterFacts {
  /** The 34 of Kubernetes 1.34. */
  minorVersion(): number | undefined;
  discovery(): Discovery | undefined;
  /** Whether it is known to come from a CRD. */
  isCustom(kind: KindName): boolean;
  fieldsOf(kind: KindName): Schema | undefined;
  hasAccount(account: Account): boolean | undefined;
  accountHolds(account: Account, right: Permission): boolean | undefined;
  hasHookAction(namespace: string, name: string): boolean | undefined;
}

/** The facts for one write. A lookup that has no answer sends for it. */
export interface FactsLookup {
  readonly facts: ClusterFacts;
  /** Waits for what was sent for, as long as the source allows. True if it is worth looking again. */
  learnMore(): Promise<boolean>;
}

export interface FactSource {
  lookUp(): FactsLookup;
}
