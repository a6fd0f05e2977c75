import { setTimeout as sleep } from 'node:timers/promises';
import type { ClusterFacts, Discovery, FactsLookup, FactSource } from '../../kubernetes/facts.ts';
import { keyOf } from '../../kubernetes/permission.ts';
import { BUILT_IN_GROUPS } from '../../kubernetes/schema/built-in-groups.ts';
import { type ApiResource, apiVersionOf, type ServedKind } from '../../kubernetes/schema/resource.ts';
import type { Schema } from '../../kubernetes/schema/schema.ts';
import type { Cluster } from '../cluster.ts';
import { type CacheOptions, FactCache } from './cache.ts';
import { ACCOUNTS, type Crd, crdNameOf, CRDS, FactsClient, HOOK_ACTIONS } from './client.ts';

export interface FactsOptions {
  /** Told of each call that got no answer. */
  readonly failed: (error: unknown) => void;
  /** For a server: writes hardly wait, and answers age. Otherwise every answer is awaited, and then kept. */
  readonly live?: boolean;
}

const SECOND = 1000;
const MINUTE = 60 * SECOND;

/** What a write may wait in all: many times what a healthy API server needs, and too little to notice. */
const WAIT_BUDGET_MS = 200;

/** After a write has waited in vain, none waits for this long, or until an answer comes in time. */
const NO_WAIT_MS = 10 * SECOND;

const LASTING = { ttl: 10 * MINUTE, allowStale: true };

/** As JSON. etcd holds no CRD of more than 1.5 MB. */
const CRD_BYTES = {
  max: 5_000_000,
  of: ({ versions }: Crd) => JSON.stringify(versions.map(({ openApi }) => openApi)).length,
};

/** What one write has asked for so far. */
interface Asked {
  /** Each resolves when an answer that was missing has come. */
  readonly misses: Promise<unknown>[];
  /** The CRDs that it was given, by name. */
  readonly crds: Map<string, Crd>;
}

/** What the rules know of a cluster, and how long each answer is kept. */
export class CachedFacts implements FactSource {
  readonly version: FactCache<number>;
  readonly discovery: FactCache<Discovery>;
  readonly openApi: FactCache<ReadonlyMap<string, Schema>>;
  /** By the CRD's name. */
  readonly crds: FactCache<Crd>;
  readonly accounts: FactCache<boolean>;
  private readonly permissions: FactCache<boolean>;
  private readonly hookActions: FactCache<boolean>;
  private readonly client: FactsClient;
  private readonly live: boolean;
  private lookups = 0;
  private noWaitUntil = 0;

  constructor(cluster: Cluster, { failed, live = false }: FactsOptions) {
    const cache = <Value>(options: CacheOptions<Value>): FactCache<Value> =>
      new FactCache(live ? options : { ...options, ttl: 0 }, failed);
    this.client = new FactsClient(cluster);
    this.live = live;
    this.version = cache({ ...LASTING, max: 1 });
    // Watches report changes to the next four. Their ages matter for extension servers, and if a watch fails.
    this.discovery = cache({ ...LASTING, max: 1, ttl: MINUTE });
    this.openApi = cache({ ...LASTING, max: 32 });
    this.crds = cache({ ...LASTING, max: 1000, bytes: CRD_BYTES });
    this.accounts = cache({ ...LASTING, max: 10 });
    // These age quickly, since an author who is warned may fix the cause and try again at once.
    this.permissions = cache({ max: 1000, ttl: 5 * SECOND });
    this.hookActions = cache({ max: 1000, ttl: 0 });
  }

  lookUp(): FactsLookup {
    const asked: Asked = { misses: [], crds: new Map() };
    let deadline: number | undefined;
    const learnMore = async (): Promise<boolean> => {
      if (asked.misses.length === 0) return false;
      const loaded = Promise.all(asked.misses.splice(0));
      if (!this.live) return loaded.then(() => true);
      deadline ??= performance.now() + WAIT_BUDGET_MS;
      return this.waitFor(loaded, deadline);
    };
    const recheck = async (): Promise<boolean> => this.live && this.dropChanged(asked.crds);
    return { facts: this.factsFor(asked), learnMore, recheck };
  }

  /** Says whether any had changed. One that cannot be confirmed in time counts as changed. */
  private async dropChanged(crds: Asked['crds']): Promise<boolean> {
    const checks = [...crds].map(async ([name, { resourceVersion }]) => {
      const current = await this.client.resourceVersion({ ...CRDS, name }, WAIT_BUDGET_MS).catch(() => null);
      if (current !== resourceVersion) this.crds.invalidate(name);
      return current !== resourceVersion;
    });
    return (await Promise.all(checks)).includes(true);
  }

  /** Says whether it waited. A slow API server delays one write a little, and not each in turn. */
  private async waitFor(loaded: Promise<unknown>, deadline: number): Promise<boolean> {
    const now = performance.now();
    if (now >= deadline) return false;
    const timeout = sleep(Math.ceil(deadline - now), false, { ref: false });
    const waited = Promise.race([loaded.then(() => true), timeout]).then((isInTime) => {
      this.noWaitUntil = isInTime ? 0 : performance.now() + NO_WAIT_MS;
      return true;
    });
    return now >= this.noWaitUntil && waited;
  }

  private factsFor(asked: Asked): ClusterFacts {
    const { misses } = asked;
    const client = this.client;
    // A HookAction is often created just before its hook, so a server asks about it anew for each write.
    const scope = this.live ? this.lookups++ : 0;
    return {
      minorVersion: () => this.version.get('', () => client.minorVersion(), misses),
      discovery: () => this.discovery.get('', () => client.discovery(), misses),
      resourceOf: (served) => this.resourceOf(served, asked),
      hasAccount: ({ namespace, name }) =>
        this.accounts.get(
          `${namespace}/${name}`,
          () => client.exists({ ...ACCOUNTS, namespace, name }),
          misses,
        ),
      accountHolds: (account, permission) => {
        const key = `${account.namespace}/${account.name} ${keyOf(permission)}`;
        return this.permissions.get(key, () => client.holds(account, permission), misses);
      },
      hasHookAction: (namespace, name) => {
        const key = `${scope} ${namespace}/${name}`;
        return this.hookActions.get(key, () => client.exists({ ...HOOK_ACTIONS, namespace, name }), misses);
      },
    };
  }

  /** From its CRD if it has one, since the API server publishes a CRD's OpenAPI late. */
  private resourceOf(served: ServedKind, { misses, crds }: Asked): ApiResource | undefined {
    if (!BUILT_IN_GROUPS.has(served.group)) {
      const name = crdNameOf(served);
      const crd = this.crds.get(name, () => this.client.crd(name), misses);
      if (!crd) return undefined;
      crds.set(name, crd);
      if (crd.versions.length > 0) return crd.versions.find(({ version }) => version === served.version);
    }
    const schemas = this.openApi.get(apiVersionOf(served), () => this.client.openApi(served), misses);
    const schema = schemas?.get(served.kind);
    return schema && { ...served, schema };
  }
}
