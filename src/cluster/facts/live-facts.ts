import * as z from 'zod';
import type { Account, Discovery, FactsLookup, FactSource } from '../../kubernetes/facts.ts';
import { messageOf } from '../../text/phrases.ts';
import type { Cluster } from '../cluster.ts';
import type { Watch } from '../watch.ts';
import { CachedFacts } from './cached-facts.ts';
import { ACCOUNTS, crdNameOf, CRDS } from './questions.ts';

/** Discovery trails a change to a CRD, so it is fetched again this long after the last one. */
const SETTLE_MS = 1000;

/** And once more, since a cluster with several API servers holds a new CRD back for 5 s. */
const ARRIVAL_MS = 10_000;

/** Watches retry every few seconds, and one line in the log says as much as many. */
const REPORT_MS = 60_000;

const named = z.object({ metadata: z.object({ name: z.string() }) });

/** The facts for a server. Watches on CRDs and on KWOK's account say when to forget, so nothing is polled. */
export class LiveFacts implements FactSource {
  readonly #cached: CachedFacts;
  readonly #watches: Watch[];
  /** The names of the CRDs that were written a moment ago. */
  readonly #arriving = new Set<string>();
  #timers: NodeJS.Timeout[] = [];

  constructor(cluster: Cluster, kwok: Account, report: (reason: string) => void) {
    const failed = sparingly(report);
    this.#cached = new CachedFacts(cluster, { failed, live: true });
    const crds = {
      listed: () => this.#startAfresh(),
      changed: (crd: unknown) => this.#crdChanged(crd, true),
      deleted: (crd: unknown) => this.#crdChanged(crd, false),
      failed,
    };
    const seen = (): void => {
      this.#cached.forgetAccounts();
      this.#cached.lookUp().facts.hasAccount(kwok);
    };
    this.#watches = [
      // Even the metadata of all CRDs is large, since `kubectl apply` keeps a copy of each in an annotation.
      cluster.watchAll(CRDS, crds, { metadataOnly: true, changesOnly: true }),
      cluster.watch({ ...ACCOUNTS, ...kwok }, { seen, failed }, { metadataOnly: true }),
    ];
  }

  lookUp(): FactsLookup {
    const lookup = this.#cached.lookUp();
    if (this.#arriving.size === 0) return lookup;
    const discovery = (): Discovery | undefined => this.#withArrivals(lookup.facts.discovery());
    return { ...lookup, facts: { ...lookup.facts, discovery } };
  }

  stop(): void {
    for (const watch of this.#watches) watch.stop();
    for (const timer of this.#timers) clearTimeout(timer);
  }

  /** At the start, and after a gap in the watch. It sends for what the first writes are likely to want. */
  #startAfresh(): void {
    this.#cached.forgetCrds();
    const { facts } = this.#cached.lookUp();
    facts.minorVersion();
    facts.discovery();
    facts.fieldsOf({ group: '', version: 'v1', kind: 'Pod', resource: 'pods' });
  }

  #crdChanged(crd: unknown, exists: boolean): void {
    const { name } = named.parse(crd).metadata;
    this.#cached.forgetCrds(name);
    if (exists) this.#arriving.add(name);
    else this.#arriving.delete(name);

    for (const timer of this.#timers) clearTimeout(timer);
    this.#timers = [
      setTimeout(() => this.#cached.rediscover(), SETTLE_MS),
      setTimeout(() => {
        this.#arriving.clear();
        this.#cached.rediscover();
      }, ARRIVAL_MS),
    ];
  }

  /** One `kubectl apply` often holds a CRD and then a Stage for it, which comes before the kind is served. */
  #withArrivals(discovery: Discovery | undefined): Discovery | undefined {
    if (!discovery) return undefined;
    const incomplete = new Set(discovery.incomplete);
    for (const name of this.#arriving) {
      const group = name.slice(name.indexOf('.') + 1);
      if (!discovery.groups.get(group)?.some((served) => crdNameOf(served) === name)) incomplete.add(group);
    }
    return { ...discovery, incomplete };
  }
}

function sparingly(report: (reason: string) => void): (error: unknown) => void {
  let quietUntil = 0;
  return (error) => {
    if (performance.now() < quietUntil) return;
    quietUntil = performance.now() + REPORT_MS;
    report(messageOf(error));
  };
}
