import type { ClusterFacts, Discovery, FactSource, Inquiry } from '../../kinds/cluster-facts.ts';
import { keyOf } from '../../kinds/right.ts';
import type { Cluster } from '../cluster.ts';
import { type Asker, Cache, type CacheOptions } from './cache.ts';
import type { Schemas } from './openapi.ts';
import { Patience } from './patience.ts';
import { ACCOUNTS, CRDS, HOOK_ACTIONS, Questions } from './questions.ts';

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
const MAX_SCHEMA_FIELDS = 100_000;

/** What the rules know of a cluster: every question, and how long its answer is kept. */
export class CachedFacts implements FactSource {
  readonly #ask: Questions;
  readonly #patience: Patience;
  readonly #version: Cache<number>;
  readonly #discovery: Cache<Discovery>;
  readonly #schemas: Cache<Schemas>;
  readonly #crds: Cache<boolean>;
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
    this.#discovery = cache({ refreshMs: MINUTE, trustMs: () => 5 * MINUTE });
    this.#schemas = cache({ refreshMs: 10 * MINUTE, capacity: MAX_SCHEMA_FIELDS, weigh: ({ size }) => size });
    this.#crds = cache({ refreshMs: 10 * MINUTE });
    this.#accounts = cache({ refreshMs: 10 * MINUTE });
    // Whoever is warned mends the cause and tries again at once, so bad news must not be kept.
    this.#rights = cache({ refreshMs: 30 * SECOND, trustMs: (held) => (held ? Infinity : 2 * SECOND) });
    // Asked anew beside the access review of each hook, since its HookAction is often a moment older.
    this.#hookActions = cache({ trustMs: () => 0 });
  }

  inquire(): Inquiry {
    const waiter = this.#patience.waiter();
    return { facts: this.#factsFor(waiter), learnMore: waiter.wait };
  }

  /** After a change to the CRDs of some groups. */
  forgetGroups(changed: (group: string) => boolean): void {
    const isInGroup = (key: string): boolean => changed(key.slice(0, key.indexOf('/')));
    this.#discovery.forget();
    this.#schemas.forget(isInGroup);
    this.#crds.forget(isInGroup);
  }

  forgetAccounts(): void {
    this.#accounts.forget();
  }

  #factsFor(asker: Asker): ClusterFacts {
    const ask = this.#ask;
    return {
      minorVersion: () => this.#version.get('', asker, () => ask.minorVersion()),
      discovery: () => this.#discovery.get('', asker, () => ask.discovery()),
      isCustom: ({ group, resource }) =>
        this.#crds.get(`${group}/${resource}`, asker, () =>
          ask.exists({ ...CRDS, name: `${resource}.${group}` }),
        ),
      fieldsOf: (served) =>
        this.#schemas
          .get(`${served.group}/${served.version}`, asker, () => ask.schemas(served))
          ?.byKind.get(served.kind),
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
