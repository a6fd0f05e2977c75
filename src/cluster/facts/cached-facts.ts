import type { ClusterFacts, Discovery, FactsLookup, FactSource } from '../../kubernetes/facts.ts';
import { keyOf } from '../../kubernetes/permission.ts';
import { BUILT_IN_GROUPS } from '../../schema/built-in-groups.ts';
import type { Schemas } from '../../schema/openapi.ts';
import type { KindName } from '../../schema/resource.ts';
import type { Cluster } from '../cluster.ts';
import { type Asker, Cache, type CacheOptions } from './cache.ts';
import { Patience } from './patience.ts';
import { ACCOUNTS, crdNameOf, HOOK_ACTIONS, Questions } from './questions.ts';

export interface FactsOptions {
  /** Told of each question that got no answer. */
  readonly failed: (error: unknown) => void;
  /** For a server: writes hardly wait, and answers age. Otherwise every answer is awaited, and then kept. */
  readonly live?: boolean;
}

const SECOND = 1000;
const MINUTE = 60 * SECOND;

/** What a write may wait in all: many times what a healthy API server needs, and too little to notice. */
const PATIENCE_MS = 200;

const MAX_ANSWERS = 1000;

/** For OpenAPI documents, and as much again for CRDs. The core group takes a twentieth of it. */
const MAX_SCHEMA_BYTES = 5_000_000;

/** What a cached answer costs besides its types. */
const BYTES_PER_ANSWER = 500;

const SCHEMAS = {
  refreshMs: 10 * MINUTE,
  capacity: MAX_SCHEMA_BYTES / BYTES_PER_ANSWER,
  weigh: (schemas: Schemas | false): number => Math.ceil((schemas ? schemas.size : 0) / BYTES_PER_ANSWER),
};

/** What the rules know of a cluster: every question, and how long its answer is kept. */
export class CachedFacts implements FactSource {
  readonly #ask: Questions;
  readonly #patience: Patience;
  readonly #version: Cache<number>;
  readonly #discovery: Cache<Discovery>;
  readonly #openApi: Cache<Schemas>;
  readonly #crds: Cache<Schemas | false>;
  readonly #accounts: Cache<boolean>;
  readonly #rights: Cache<boolean>;
  readonly #hookActions: Cache<boolean>;

  constructor(cluster: Cluster, { failed, live = false }: FactsOptions) {
    const lasting = { refreshMs: Infinity, trustMs: () => Infinity };
    const cache = <Value>(own: Partial<CacheOptions<Value>>): Cache<Value> =>
      new Cache({ capacity: MAX_ANSWERS, failed, ...lasting, ...own, ...(live ? {} : lasting) });
    this.#ask = new Questions(cluster);
    this.#patience = new Patience(live ? PATIENCE_MS : Infinity);
    this.#version = cache({ refreshMs: 10 * MINUTE });
    // Watches report changes to the next four. Their ages matter for extension servers, and if a watch fails.
    this.#discovery = cache({ refreshMs: MINUTE });
    this.#openApi = cache<Schemas>(SCHEMAS);
    this.#crds = cache(SCHEMAS);
    this.#accounts = cache({ refreshMs: 10 * MINUTE });
    // Whoever is warned mends the cause and tries again at once, so bad news must not be kept.
    this.#rights = cache({ refreshMs: MINUTE, trustMs: (held) => (held ? Infinity : 5 * SECOND) });
    // Asked anew beside the access review of each hook, since its HookAction is often a moment older.
    this.#hookActions = cache({ trustMs: () => 0 });
  }

  lookUp(): FactsLookup {
    const waiter = this.#patience.waiter();
    return { facts: this.#factsFor(waiter), learnMore: waiter.wait };
  }

  /** After a change to one CRD, or to any. */
  forgetCrds(name?: string): void {
    this.#discovery.forget();
    this.#crds.forget(name);
  }

  /** Sends for discovery now, so that no write has to. */
  rediscover(): void {
    this.#discovery.forget();
    this.lookUp().facts.discovery();
  }

  forgetAccounts(): void {
    this.#accounts.forget();
  }

  #factsFor(asker: Asker): ClusterFacts {
    const ask = this.#ask;
    const crdOf = (kind: KindName): Schemas | false | undefined =>
      !BUILT_IN_GROUPS.has(kind.group) &&
      this.#crds.get(crdNameOf(kind), asker, () => ask.crd(crdNameOf(kind)));
    return {
      minorVersion: () => this.#version.get('', asker, () => ask.minorVersion()),
      discovery: () => this.#discovery.get('', asker, () => ask.discovery()),
      isCustom: (kind) => Boolean(crdOf(kind)),
      fieldsOf: (kind) => {
        const crd = crdOf(kind);
        if (crd !== false) return crd?.types.get(kind.version);
        return this.#openApi
          .get(`${kind.group}/${kind.version}`, asker, () => ask.openApi(kind))
          ?.types.get(kind.kind);
      },
      hasAccount: ({ namespace, name }) =>
        this.#accounts.get(`${namespace}/${name}`, asker, () => ask.exists({ ...ACCOUNTS, namespace, name })),
      accountHolds: (account, right) =>
        this.#rights.get(`${account.namespace}/${account.name} ${keyOf(right)}`, asker, () =>
          ask.holds(account, right),
        ),
      hasHookAction: (namespace, name) =>
        this.#hookActions.get(`${namespace}/${name}`, asker, () =>
          ask.exists({ ...HOOK_ACTIONS, namespace, name }),
        ),
    };
  }
}
