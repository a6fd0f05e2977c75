import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import { messageOf } from '../../core/wording.ts';
import type { Account, ClusterFacts, FactsLookup, FactSource } from '../../kubernetes/facts.ts';
import type { Cluster } from '../cluster.ts';
import type { Watch } from '../watch.ts';
import { CachedFacts } from './cached-facts.ts';
import { ACCOUNTS, CRDS, HOOK_ACTIONS } from './client.ts';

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
  /** Some that exist, as `namespace/name`. */
  private readonly hookActions = new LRUCache<string, true>({ max: MAX_HOOK_ACTIONS });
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
    const { facts, learnMore } = this.cached.lookUp();
    const hasHookAction: ClusterFacts['hasHookAction'] = (namespace, name) =>
      this.hookActions.get(`${namespace}/${name}`) ?? facts.hasHookAction(namespace, name);
    return { facts: { ...facts, hasHookAction }, learnMore };
  }

  stop(): void {
    for (const watch of this.watches) watch.stop();
    for (const timer of this.timers) clearTimeout(timer);
  }

  private watchCrds(cluster: Cluster, failed: (error: Error) => void): Watch {
    const events = {
      listed: () => this.startAfresh(),
      changed: (crd: unknown) => this.crdChanged(nameOf(crd)),
      deleted: (crd: unknown) => this.crdChanged(nameOf(crd)),
      failed,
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

  /** At the start, and after a gap such as an upgrade of the cluster. */
  private startAfresh(): void {
    const { version, discovery, openApi } = this.cached;
    for (const cache of [version, openApi]) cache.invalidate();
    discovery.expire('');
    this.cached.preload();
  }

  private crdChanged(name: string): void {
    this.cached.crds.invalidate(name);
    this.cached.discovery.expire('');
    for (const timer of this.timers) clearTimeout(timer);
    this.timers = [SETTLE_MS, ARRIVAL_MS].map((delay) => setTimeout(() => this.rediscover(), delay));
  }

  private rediscover(): void {
    this.cached.discovery.expire('');
    this.cached.lookUp().facts.discovery();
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
