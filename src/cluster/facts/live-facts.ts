import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import { messageOf } from '../../core/wording.ts';
import type { Account, ClusterFacts, Discovery, FactsLookup, FactSource } from '../../kubernetes/facts.ts';
import { findBuiltIn } from '../../kubernetes/schema/built-in.ts';
import type { Cluster } from '../cluster.ts';
import type { Watch } from '../watch.ts';
import { CachedFacts } from './cached-facts.ts';
import { ACCOUNTS, crdNameOf, CRDS, HOOK_ACTIONS } from './client.ts';

/** Discovery trails a change to a CRD, so it is loaded again this long after the last one. */
const SETTLE_MS = 1000;

/** Discovery is loaded once more after this long, since a cluster with several API servers holds a new CRD back for 5 s. */
const ARRIVAL_MS = 10_000;

/** Watches retry every few seconds, and one line in the log says as much as many. */
const REPORT_MS = 60_000;

/** Their names take 4 MB at most. Any other HookAction costs a call. */
const MAX_HOOK_ACTIONS = 10_000;

const named = z.object({ metadata: z.object({ name: z.string(), namespace: z.string().optional() }) });

/** The facts for a server. Watches say what has changed, so nothing is polled. */
export class LiveFacts implements FactSource {
  private readonly cached: CachedFacts;
  private readonly watches: Watch[];
  /** The names of the CRDs that were written a moment ago. */
  private readonly arriving = new Set<string>();
  /** Some that exist, as `namespace/name`. */
  private readonly hookActions = new LRUCache<string, true>({ max: MAX_HOOK_ACTIONS });
  private isCrdWatchLost = false;
  private timers: NodeJS.Timeout[] = [];

  constructor(cluster: Cluster, kwok: Account, report: (reason: string) => void) {
    const failed = throttled(report);
    this.cached = new CachedFacts(cluster, { failed, live: true });
    this.watches = [
      this.watchCrds(cluster, failed),
      this.watchAccount(cluster, kwok, failed),
      this.watchHookActions(cluster),
    ];
  }

  lookUp(): FactsLookup {
    const { facts, ...lookup } = this.cached.lookUp();
    const live: ClusterFacts = {
      ...facts,
      discovery: () => this.withArrivals(facts.discovery()),
      resourceOf: (served) => {
        const resource = facts.resourceOf(served);
        // A schema that may have changed unseen is worse than none.
        return resource?.openApi && this.isCrdWatchLost ? undefined : resource;
      },
      hasHookAction: (namespace, name) =>
        this.hookActions.get(`${namespace}/${name}`) ?? facts.hasHookAction(namespace, name),
    };
    return { ...lookup, facts: live };
  }

  stop(): void {
    for (const watch of this.watches) watch.stop();
    for (const timer of this.timers) clearTimeout(timer);
  }

  private watchCrds(cluster: Cluster, failed: (error: Error) => void): Watch {
    const events = {
      listed: () => this.startAfresh(),
      changed: (crd: unknown) => this.crdChanged(nameOf(crd), true),
      deleted: (crd: unknown) => this.crdChanged(nameOf(crd), false),
      failed: (error: Error) => {
        this.isCrdWatchLost = true;
        failed(error);
      },
    };
    // Even the metadata of all CRDs is large, since `kubectl apply` keeps a copy of each in an annotation.
    return cluster.watchAll(CRDS, events, { metadataOnly: true, listLimit: 1 });
  }

  private watchAccount(cluster: Cluster, kwok: Account, failed: (error: Error) => void): Watch {
    const seen = (): void => {
      this.cached.accounts.invalidate();
      this.cached.lookUp().facts.hasAccount(kwok);
    };
    return cluster.watch({ ...ACCOUNTS, ...kwok }, { seen, failed }, { metadataOnly: true });
  }

  /** A failure is not reported, since it loses no warning and is normal where the CRD is not installed. */
  private watchHookActions(cluster: Cluster): Watch {
    const known = this.hookActions;
    const events = {
      listed: (names: unknown[]) => {
        known.clear();
        for (const name of names) known.set(String(name), true);
      },
      changed: (action: unknown) => known.set(nameOf(action), true),
      deleted: (action: unknown) => known.delete(nameOf(action)),
      failed: () => known.clear(),
    };
    const options = { listLimit: MAX_HOOK_ACTIONS, listAs: nameOf, longestRetryMs: 60_000 };
    return cluster.watchAll(HOOK_ACTIONS, events, { ...options, metadataOnly: true });
  }

  /** At the start, and after a gap such as an upgrade of the cluster. It loads what writes are likely to want. */
  private startAfresh(): void {
    const { version, discovery, openApi, crds } = this.cached;
    for (const cache of [version, discovery, openApi, crds]) cache.invalidate();
    this.isCrdWatchLost = false;
    const { facts } = this.cached.lookUp();
    facts.minorVersion();
    facts.discovery();
    const pod = findBuiltIn({ group: '', version: 'v1', kind: 'Pod' });
    if (pod) facts.resourceOf(pod);
  }

  private crdChanged(name: string, exists: boolean): void {
    this.cached.crds.invalidate(name);
    this.cached.discovery.invalidate();
    if (exists) this.arriving.add(name);
    else this.arriving.delete(name);

    for (const timer of this.timers) clearTimeout(timer);
    this.timers = [
      setTimeout(() => this.rediscover(), SETTLE_MS),
      setTimeout(() => {
        this.arriving.clear();
        this.rediscover();
      }, ARRIVAL_MS),
    ];
  }

  private rediscover(): void {
    this.cached.discovery.invalidate();
    this.cached.lookUp().facts.discovery();
  }

  /** One `kubectl apply` often holds a CRD and then a Stage for it, which comes before the kind is served. */
  private withArrivals(discovery: Discovery | undefined): Discovery | undefined {
    if (!discovery || this.arriving.size === 0) return discovery;
    const incomplete = new Set(discovery.incomplete);
    for (const name of this.arriving) {
      const group = name.slice(name.indexOf('.') + 1);
      if (!discovery.groups.get(group)?.some((served) => crdNameOf(served) === name)) incomplete.add(group);
    }
    return { ...discovery, incomplete };
  }
}

/** `name`, or `namespace/name`. */
function nameOf(object: unknown): string {
  const { namespace, name } = named.parse(object).metadata;
  return namespace ? `${namespace}/${name}` : name;
}

function throttled(report: (reason: string) => void): (error: unknown) => void {
  let quietUntil = 0;
  return (error) => {
    if (performance.now() < quietUntil) return;
    quietUntil = performance.now() + REPORT_MS;
    report(messageOf(error));
  };
}
