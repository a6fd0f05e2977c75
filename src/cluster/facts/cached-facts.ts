import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, printable } from '../../core/wording.ts';
import {
  type ClusterFacts,
  type Discovery,
  type FactsLookup,
  type FactSource,
  Unavailable,
} from '../../kubernetes/facts.ts';
import { keyOf } from '../../kubernetes/permission.ts';
import {
  type ApiResource,
  apiVersionOf,
  findIn,
  type KindReference,
  withSchema,
} from '../../kubernetes/schema/resource.ts';
import type { Schema } from '../../kubernetes/schema/schema.ts';
import type { Cluster } from '../cluster.ts';
import { type CacheOptions, FactCache } from './cache.ts';
import { ACCOUNTS, type Crd, FactsClient, HOOK_ACTIONS } from './client.ts';
import { CustomKinds, isCustomGroup } from './custom-kinds.ts';

interface FactsOptions {
  /** Told of each call that got no answer. */
  readonly failed: (error: unknown) => void;
  /** For a server: a write's waits are limited, and answers age. Otherwise every answer is awaited, and then kept. */
  readonly live?: boolean;
}

const SECOND = 1000;
const MINUTE = 60 * SECOND;

/** What a write may wait for the schemas of custom kinds: as long as for an access review. */
const SCHEMA_WAIT_MS = 3 * SECOND;

/** What it may wait for all other facts: many times what a healthy API server needs, and too little to notice. */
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
  /** The same for custom kinds, which no verdict can do without. Each gives the reason if it failed. */
  readonly needs: Promise<string | undefined>[];
  /** The custom kinds by reference. One that is still loading is undefined. */
  readonly kinds: Map<string, ApiResource | undefined>;
  readonly custom: CustomKinds;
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
    const custom = new CustomKinds(this.client, this, this.live);
    const asked: Asked = { misses: [], needs: [], kinds: new Map(), custom };
    const schemaDeadline = performance.now() + SCHEMA_WAIT_MS;
    let deadline: number | undefined;
    const learnMore: FactsLookup['learnMore'] = async ({ bestEffort = false } = {}) => {
      const [misses, needs] = [asked.misses.splice(0), asked.needs.splice(0)];
      if (misses.length + needs.length === 0) return false;
      if (!this.live) return Promise.all([...misses, ...needs]).then(() => true);
      const isNeeded = needs.length > 0 && !bestEffort;
      if (isNeeded) await waitForSchemas(needs, schemaDeadline);
      deadline ??= performance.now() + WAIT_BUDGET_MS;
      return (await this.waitFor(Promise.all([...misses, ...needs]), deadline)) || isNeeded;
    };
    return { facts: this.factsFor(asked), learnMore };
  }

  /** Starts to load what writes are likely to want. */
  preload(): void {
    const { facts } = this.lookUp();
    facts.minorVersion();
    facts.discovery();
    const core = { group: '', version: 'v1' };
    this.openApi.get(apiVersionOf(core), () => this.client.openApi(core), []);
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
      resourceOf: (reference) =>
        isCustomGroup(reference.group) ? customKind(reference, asked) : this.builtInKind(reference, misses),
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

  private builtInKind(reference: KindReference, misses: Asked['misses']): ApiResource | undefined {
    const discovery = this.discovery.get('', () => this.client.discovery(), misses);
    const served = findIn(discovery?.groups.get(reference.group) ?? [], reference);
    if (!served) return undefined;
    const schemas = this.openApi.get(apiVersionOf(served), () => this.client.openApi(served), misses);
    const schema = schemas?.get(served.kind);
    return schema && withSchema(served, schema);
  }
}

function customKind(reference: KindReference, { kinds, needs, custom }: Asked): ApiResource | undefined {
  const key = `${apiVersionOf(reference)} ${reference.kind}`;
  if (!kinds.has(key)) {
    kinds.set(key, undefined);
    const found = custom.find(reference).then((resource) => void kinds.set(key, resource));
    needs.push(found.catch((error: unknown) => `${printable(key)}: ${messageOf(error)}`));
  }
  return kinds.get(key);
}

async function waitForSchemas(needs: Asked['needs'], deadline: number): Promise<void> {
  const timeout = sleep(Math.max(0, Math.ceil(deadline - performance.now())), undefined, { ref: false });
  const reasons = await Promise.race([Promise.all(needs), timeout]);
  const reason = reasons ? reasons.find(Boolean) : 'a custom kind: the API server did not answer in time';
  if (reason) throw new Unavailable(`could not load the schema of ${reason}`);
}
