// What should be in the cluster, given what is there now. The order that protects the cluster is all here.
import { inCluster } from '../install/installation.ts';
import { type Entry, entryOf, isSame, REMOVAL_ORDER, SECRETS_OF } from '../install/inventory.ts';
import type { Rollout } from '../install/live/deployment.ts';
import type { LiveObject } from '../install/live/objects.ts';
import { bundleOf, namespaceCalledBy } from '../install/live/webhooks.ts';
import type { Manifest } from '../install/manifest.ts';
import type { InCluster } from '../install/settings.ts';
import { type Configuration, configurations } from '../install/webhooks.ts';

export interface Wanted {
  object: Manifest;
  /** Why a configuration fails open for now. */
  caveat?: string;
}

export class Plan {
  /** In the order of creation. */
  readonly entries: Entry[];
  /** What another mode, other flags or an earlier release may have left, in the order of removal. */
  readonly leftovers: Entry[];

  // What the operator has seen.
  kubeMinor: number | undefined;
  isNamespaceGoing = false;
  /** Absent while the Deployment is not as we want it. */
  rollout: Rollout | undefined;
  readonly leftoversFound = new Set<Entry>();

  readonly #settings: InCluster;
  #hasGoneLive = false;

  constructor(settings: InCluster) {
    this.#settings = settings;
    this.entries = inCluster(settings).map(entryOf);
    const inUse = [...this.entries, ...SECRETS_OF[settings.tls]];
    this.leftovers = REMOVAL_ORDER.filter((entry) => !inUse.some((used) => isSame(used, entry)));
  }

  /** Nothing while it is too early to write the object. */
  wanted(entry: Entry, live: LiveObject | undefined): Wanted | undefined {
    const settings = { ...this.#settings, kubeMinor: this.#settings.kubeMinor ?? this.kubeMinor };
    const isIt = (object: Manifest): boolean => isSame(entryOf(object), entry);
    const configuration = configurations(settings).find(isIt);
    if (configuration) return this.#configuration(configuration, live);
    const object = inCluster(settings).find(isIt);
    return object && { object };
  }

  /** Old pods mount these or read them, and may be all that is serving until the rollout is complete. */
  mayRemove({ kind }: Entry): boolean {
    return !['Secret', 'ConfigMap'].includes(kind) || this.rollout?.isComplete === true;
  }

  #configuration(final: Configuration, live: LiveObject | undefined): Wanted | undefined {
    this.#hasGoneLive ||=
      this.rollout?.isAvailable === true || namespaceCalledBy(live) === this.#settings.namespace;
    if (!this.#hasGoneLive) return undefined;
    const upheaval = this.#upheaval();
    const staysOpen = (name: string): boolean => upheaval !== undefined || !bundleOf(live, name);
    const webhooks = final.webhooks.map((one) =>
      staysOpen(one.name) ? { ...one, failurePolicy: 'Ignore' } : one,
    );
    const object: Configuration = { ...final, webhooks };
    if (!webhooks.some(({ name }) => staysOpen(name))) return { object };
    return { object, caveat: `it fails open ${upheaval ?? 'until it holds a caBundle'}` };
  }

  /** A time at which calls are bound to fail. */
  #upheaval(): string | undefined {
    if (this.isNamespaceGoing) return 'because the namespace is being deleted';
    // Old and new pods then have certificates from different CAs, and the bundle holds only one of them.
    const hasOldIssuer = [...this.leftoversFound].some(({ kind }) => kind === 'Secret');
    return hasOldIssuer && !this.rollout?.isComplete
      ? 'until every pod has a certificate from the new issuer'
      : undefined;
  }
}
