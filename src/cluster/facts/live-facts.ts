import * as z from 'zod';
import type { Account, Discovery, FactSource, Inquiry } from '../../kinds/cluster-facts.ts';
import { BUILT_IN_GROUPS } from '../../kinds/stage/built-in-groups.ts';
import { messageOf } from '../../text/phrases.ts';
import type { Cluster } from '../cluster.ts';
import type { Watch } from '../watch.ts';
import { CachedFacts } from './cached-facts.ts';
import { ACCOUNTS, CRDS } from './questions.ts';

/** Discovery and OpenAPI trail a change to a CRD, so what we fetch just after one is fetched once more. */
const SETTLE_MS = 1000;

/** A cluster with several API servers holds a new CRD back for 5 s. */
const ARRIVAL_MS = 10_000;

/** Watches retry every few seconds, and one line in the log says as much as many. */
const REPORT_MS = 60_000;

const named = z.object({ metadata: z.object({ name: z.string() }) });

/** The facts for a server. Watches on CRDs and on KWOK's account say when to forget, so nothing is polled. */
export class LiveFacts implements FactSource {
  readonly #cached: CachedFacts;
  readonly #watches: Watch[];
  /** The CRDs that changed a moment ago, by name. */
  readonly #arriving = new Map<string, { group: string; resource: string; timer: NodeJS.Timeout }>();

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
      this.#cached.inquire().facts.hasAccount(kwok);
    };
    this.#watches = [
      cluster.watchAll(CRDS, crds, { metadataOnly: true }),
      cluster.watch({ ...ACCOUNTS, ...kwok }, { seen, failed }, { metadataOnly: true }),
    ];
  }

  inquire(): Inquiry {
    const inquiry = this.#cached.inquire();
    if (this.#arriving.size === 0) return inquiry;
    const discovery = (): Discovery | undefined => this.#withArrivals(inquiry.facts.discovery());
    return { ...inquiry, facts: { ...inquiry.facts, discovery } };
  }

  stop(): void {
    for (const watch of this.#watches) watch.stop();
  }

  /** At the start, and after a gap in the watch. It sends for what the first writes are likely to want. */
  #startAfresh(): void {
    this.#cached.forgetGroups((group) => !BUILT_IN_GROUPS.has(group));
    const { facts } = this.#cached.inquire();
    facts.minorVersion();
    facts.discovery();
    facts.fieldsOf({ group: '', version: 'v1', kind: 'Pod' });
  }

  #crdChanged(crd: unknown, exists: boolean): void {
    const { name } = named.parse(crd).metadata;
    const [resource, group] = [name.slice(0, name.indexOf('.')), name.slice(name.indexOf('.') + 1)];
    const forget = (): void => this.#cached.forgetGroups((other) => other === group);
    forget();
    setTimeout(forget, SETTLE_MS).unref();

    clearTimeout(this.#arriving.get(name)?.timer);
    this.#arriving.delete(name);
    if (!exists) return;
    const timer = setTimeout(() => this.#arriving.delete(name), ARRIVAL_MS).unref();
    this.#arriving.set(name, { group, resource, timer });
  }

  /** One `kubectl apply` often holds a CRD and then a Stage for it, which comes before the kind is served. */
  #withArrivals(discovery: Discovery | undefined): Discovery | undefined {
    if (!discovery) return undefined;
    const incomplete = new Set(discovery.incomplete);
    for (const { group, resource } of this.#arriving.values()) {
      if (!discovery.groups.get(group)?.some((served) => served.resource === resource)) incomplete.add(group);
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
