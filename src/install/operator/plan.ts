// What should be in the cluster, given what is there now. The order that protects the cluster is all here.
import { inCluster } from '../installation.ts';
import { type Entry, entryOf, isSame, OPERATOR, REMOVAL_ORDER, SECRETS_OF, WEBHOOK } from '../inventory.ts';
import type { Rollout } from '../live/deployment.ts';
import { type LiveObject, titleOf } from '../live/objects.ts';
import { bundleOf, namespaceCalledBy, webhookNamed } from '../live/webhooks.ts';
import type { Manifest } from '../manifest.ts';
import type { InCluster } from '../settings.ts';
import { type Configuration, isConfiguration } from '../webhooks.ts';

export interface Wanted {
  object: Manifest;
  /** Why a configuration fails open for now. */
  caveat?: string;
}

export class Plan {
  /** In the order of creation, without the configurations. */
  readonly entries: Entry[];
  /** What other values or an earlier release may have left, in the order of removal. */
  readonly leftovers: Entry[];

  // What the operator has seen.
  kubeVersion: string | undefined;
  isNamespaceGoing = false;
  readonly leftoversFound = new Set<Entry>();
  /** Absent while the Deployment is not as we want it. */
  private rollout: Rollout | undefined;
  private ownerUid: string | undefined;
  private wasDeploymentMissing = false;
  private hasHadReadyPod = false;
  private wasRegistered = false;

  constructor(readonly settings: InCluster) {
    this.entries = this.objects()
      .filter((object) => !isConfiguration(object))
      .map(entryOf);
    const inUse = [...inCluster(settings).map(entryOf), ...SECRETS_OF[settings.tls]];
    this.leftovers = REMOVAL_ORDER.filter((entry) => !inUse.some((used) => isSame(used, entry)));
  }

  /** Nothing while it is too early to write the object. */
  wanted(entry: Entry, live: LiveObject | undefined): Wanted | undefined {
    if (isSame(entry, WEBHOOK.deployment) && !live) this.wasDeploymentMissing = true;
    const object = this.objects().find((one) => isSame(entryOf(one), entry));
    if (!object) return undefined;
    return isConfiguration(object) ? this.configuration(object, live) : { object };
  }

  /** Says whether that changes what else is wanted. */
  noteRollout(rollout: Rollout | undefined): boolean {
    const before = this.rollout;
    this.rollout = rollout;
    this.hasHadReadyPod ||= rollout?.isAvailable === true;
    return before?.isAvailable !== rollout?.isAvailable || before?.isComplete !== rollout?.isComplete;
  }

  /** The operator's ClusterRole owns the configurations, so that they are collected when the operator is removed. */
  noteOwner(owner: LiveObject | undefined): void {
    if (owner && owner.metadata.deletionTimestamp === undefined) this.ownerUid = owner.metadata.uid;
    else if (this.ownerUid !== undefined)
      throw new Error(`it is not written while its owner, ${titleOf(OPERATOR.clusterRole)}, is gone`);
  }

  /** Old pods mount these or read them, and may be all that is serving until the rollout is complete. */
  mayRemove({ kind }: Entry): boolean {
    return !['Secret', 'ConfigMap'].includes(kind) || this.rollout?.isComplete === true;
  }

  /** The operator may not create the aggregated roles, but it does prune them when they are no longer safe. */
  private objects(): Manifest[] {
    const kubeVersion = this.settings.kubeVersion ?? this.kubeVersion;
    return inCluster({ ...this.settings, kubeVersion, aggregatedRoles: false });
  }

  private configuration(final: Configuration, live: LiveObject | undefined): Wanted | undefined {
    this.wasRegistered ||= namespaceCalledBy(live) !== undefined;
    if (!this.wasRegistered && !this.hasHadReadyPod) return undefined;
    const reasons = final.webhooks.map((webhook) => this.whyOpen(webhook, live));
    const object: Configuration = {
      ...final,
      metadata: { ...final.metadata, ...this.ownership() },
      webhooks: final.webhooks.map((one, at) => (reasons[at] ? { ...one, failurePolicy: 'Ignore' } : one)),
    };
    const reason = reasons.find(Boolean);
    return reason ? { object, caveat: `it fails open ${reason}` } : { object };
  }

  /** A webhook fails open at the times when calls to it are bound to fail. */
  private whyOpen(
    { name, failurePolicy }: Configuration['webhooks'][number],
    live: LiveObject | undefined,
  ): string | undefined {
    if (this.isNamespaceGoing) return 'because the namespace is being deleted';
    // Old and new pods then have certificates from different CAs, and the bundle holds only one of them.
    const hasOldIssuer = [...this.leftoversFound].some(({ kind }) => kind === 'Secret');
    if (hasOldIssuer && !this.rollout?.isComplete)
      return 'until every pod has a certificate from the new issuer';
    if (!bundleOf(live, name)) return 'until it holds a caBundle';
    if (failurePolicy === 'Ignore' || this.rollout?.isAvailable) return undefined;
    // No pod is ready. An open webhook stays open. A closed one opens for a new installation, but not for an outage.
    const isNew = this.wasDeploymentMissing && !this.hasHadReadyPod;
    return isNew || webhookNamed(live, name)?.failurePolicy === 'Ignore' ? 'until a pod is ready' : undefined;
  }

  private ownership(): object {
    const { apiVersion, kind, name } = OPERATOR.clusterRole;
    const uid = this.ownerUid;
    return uid === undefined ? {} : { ownerReferences: [{ apiVersion, kind, name, uid }] };
  }
}
