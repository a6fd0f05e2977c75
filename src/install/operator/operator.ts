// One loop for each object, and one for the namespace's pause and the cluster's version. A watch only
// says when to look: a pass reads its object afresh, and writes only if it differs.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import type { Cluster } from '../../cluster/cluster.ts';
import { unlessForbidden } from '../../cluster/errors.ts';
import { ReconcileLoop } from '../../cluster/reconcile-loop.ts';
import { CONFIGURATIONS, type Entry, isSame, namespaceEntry, OPERATOR, WEBHOOK } from '../inventory.ts';
import { type Rollout, rolloutOf } from '../live/deployment.ts';
import {
  type InstallContext,
  isOursToRemove,
  type LiveObject,
  read,
  readMetadata,
  refOf,
  titleOf,
} from '../live/objects.ts';
import { howToResume, isPaused, readNamespace, setPause, wasUninstalled } from '../live/pause.ts';
import type { InCluster } from '../settings.ts';
import { type Listener, type Reason, Recorder } from './events.ts';
import { explainFailure } from './failures.ts';
import { releaseLease, RENEW_MS, renewLease } from './lease.ts';
import { Plan } from './plan.ts';
import { preflight } from './preflight.ts';
import { ObjectReconciler } from './reconciler.ts';

/** At the start, an object waits this long for the one before it, as a binding needs its role. */
const HEAD_START_MS = 1000;

const ON_PAUSE = 'the operator is paused';

const version = z.object({ gitVersion: z.string() });

/** Why an object is not yet as it should be, if it is not. */
type Pending = string | undefined;

/** `assisting` is an installer beside a running operator, whose owner references it must keep. */
type Mode = 'running' | 'assisting' | 'installing';

export class Operator {
  readonly context: InstallContext;
  isPaused = false;
  hasTriedEach = false;

  private readonly stopping = new AbortController();
  private readonly plan: Plan;
  private readonly recorder: Recorder;
  private readonly namespace: Entry;
  private readonly survey: ReconcileLoop;
  private readonly loops = new Map<Entry, ReconcileLoop>();
  /** Of each object as it was last read, for the Event if a write fails. */
  private readonly uids = new Map<Entry, string | undefined>();
  private hasBegun = false;

  constructor(
    cluster: Cluster,
    settings: InCluster,
    private readonly listener: Listener,
    private readonly mode: Mode,
  ) {
    const { signal } = this.stopping;
    setMaxListeners(0, signal);
    this.context = { cluster, namespace: settings.namespace, signal };
    this.plan = new Plan(settings);
    this.recorder = new Recorder(this.context, listener);
    this.namespace = namespaceEntry(settings.namespace);
    this.survey = this.loop(this.namespace, () => this.inspectCluster());

    // Leftovers come before the configurations, which fail open while another issuer's Secret is in use.
    const { entries, leftovers } = this.plan;
    for (const entry of [...entries, ...leftovers, ...CONFIGURATIONS]) {
      const reconcile = leftovers.includes(entry) ? () => this.prune(entry) : this.reconcilerOf(entry);
      this.loops.set(entry, this.loop(entry, reconcile));
    }
  }

  /** Resolves after a first attempt to reach the cluster, however that went. */
  async start(): Promise<void> {
    await this.survey.start();
    this.watch(this.namespace, this.survey);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    // A Lease that cannot be deleted expires.
    if (this.mode === 'running' && this.hasTriedEach) await releaseLease(this.context).catch(() => undefined);
    await this.recorder.flush();
  }

  /** Why it cannot do its work at all. */
  whyUnready(): string | undefined {
    return this.survey.pending;
  }

  /** The objects that are not yet as they should be, each with the reason. */
  pending(): string[] {
    return [...this.loops].flatMap(([entry, { pending }]) =>
      pending ? [`${titleOf(entry)}: ${pending}`] : [],
    );
  }

  private async inspectCluster(): Promise<undefined> {
    const { cluster, signal } = this.context;
    const { gitVersion } = version.parse(await cluster.request({ method: 'GET', path: '/version', signal }));
    this.plan.kubeVersion = gitVersion;
    if (!this.hasBegun) await this.prepare();
    const namespace = await readNamespace(this.context);
    this.plan.isNamespaceGoing = namespace?.metadata.deletionTimestamp !== undefined;
    this.notePause(isPaused(namespace));
    if (this.hasBegun) this.wake([...this.loops.keys()]);
    else void this.begin();
  }

  private async prepare(): Promise<void> {
    for (const warning of await preflight(this.context, this.plan.settings)) this.listener.warn(warning);
    if (wasUninstalled(await readNamespace(this.context))) await setPause(this.context, null);
  }

  private notePause(paused: boolean): void {
    if (paused === this.isPaused) return;
    this.isPaused = paused;
    if (paused) this.record(this.namespace, 'Paused', `nothing is repaired; ${howToResume(this.context)}`);
    else this.record(this.namespace, 'Resumed', 'repairs go on');
  }

  private async begin(): Promise<void> {
    this.hasBegun = true;
    for (const [entry, loop] of this.loops) {
      if (this.stopping.signal.aborted) return;
      if (!this.plan.leftovers.includes(entry)) this.watch(entry, loop);
      await Promise.race([loop.start(), sleep(HEAD_START_MS, undefined, { ref: false })]);
    }
    this.hasTriedEach = true;
    if (this.mode === 'running') await this.loop(OPERATOR.lease, () => this.renew(), RENEW_MS).start();
  }

  /** Not while paused, or the Lease would come back after `uninstall`. */
  private async renew(): Promise<undefined> {
    if (!(await this.isPausedNow())) await renewLease(this.context, this.plan.settings);
  }

  private reconcilerOf(entry: Entry): () => Promise<Pending> {
    const reconciler = new ObjectReconciler(this.context, entry, this.recorder);
    if (isSame(entry, WEBHOOK.deployment)) return () => this.keepDeployment(entry, reconciler);
    return async () => (await this.keep(entry, reconciler)).pending;
  }

  /** Gives the object if it is in place. */
  private async keep(
    entry: Entry,
    reconciler: ObjectReconciler,
  ): Promise<{ kept?: LiveObject; pending: Pending }> {
    await reconciler.rest();
    const live = await read(this.context, entry);
    if (CONFIGURATIONS.includes(entry) && this.mode !== 'installing' && !this.isPaused)
      this.plan.noteOwner(await readMetadata(this.context, OPERATOR.clusterRole).catch(unlessForbidden));
    this.uids.set(entry, live?.metadata.uid);
    const wanted = this.plan.wanted(entry, live);
    if (!wanted) return { pending: 'it waits for the first ready pod' };
    if (live && reconciler.isInPlace(live, wanted)) return { kept: live, pending: wanted.caveat };
    if (await this.isPausedNow()) return { pending: ON_PAUSE };
    return { kept: await reconciler.restore(live, wanted), pending: wanted.caveat };
  }

  private async keepDeployment(entry: Entry, reconciler: ObjectReconciler): Promise<Pending> {
    let rollout: Rollout | undefined;
    try {
      const { kept, pending } = await this.keep(entry, reconciler);
      rollout = kept && rolloutOf(kept);
      return rollout && !rollout.isComplete ? rollout.progress : pending;
    } finally {
      if (this.plan.noteRollout(rollout)) this.wake([...this.plan.leftovers, ...CONFIGURATIONS]);
    }
  }

  private async prune(entry: Entry): Promise<Pending> {
    const live = await readMetadata(this.context, entry);
    if (live && isOursToRemove(entry, live) && live.metadata.deletionTimestamp === undefined) {
      this.plan.leftoversFound.add(entry);
      if (!this.plan.mayRemove(entry)) return 'it is removed once the old pods are gone';
      if (await this.isPausedNow()) return ON_PAUSE;
      await this.context.cluster.delete(refOf(this.context, entry), { signal: this.context.signal });
      this.record(entry, 'Pruned', 'deleted, as this release and its flags have no use for it');
    }
    this.plan.leftoversFound.delete(entry);
    return undefined;
  }

  /** Asked before every write, since a watch may report a deletion sooner than the pause that came before it. */
  private async isPausedNow(): Promise<boolean> {
    return isPaused(await readNamespace(this.context));
  }

  private loop(entry: Entry, pass: () => Promise<Pending>, requeueAfterMs = Infinity): ReconcileLoop {
    const failed = (error: unknown): string => {
      const message = explainFailure(error, entry, this.context.namespace);
      this.record(entry, 'Failed', message);
      return message;
    };
    return new ReconcileLoop(
      { reconcile: async () => ({ pending: await pass(), requeueAfterMs }), failed },
      this.stopping.signal,
    );
  }

  private watch(entry: Entry, loop: ReconcileLoop): void {
    loop.watch(this.context.cluster, refOf(this.context, entry), ({ message }) =>
      this.record(entry, 'Failed', `lost its watch, and will try again: ${message}`),
    );
  }

  private wake(entries: Entry[]): void {
    for (const entry of entries) this.loops.get(entry)?.wake();
  }

  private record(entry: Entry, reason: Reason, message: string): void {
    this.recorder.record({ entry, uid: this.uids.get(entry), reason, message });
  }
}
