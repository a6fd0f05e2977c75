// One loop for each object, and one for the namespace's pause and the cluster's version. A watch only
// says when to look: a pass reads its object afresh, and writes only if it differs.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import type { Cluster } from '../cluster/cluster.ts';
import { hasStatus } from '../cluster/errors.ts';
import type { Watch } from '../cluster/watch.ts';
import { CONFIGURATIONS, type Entry, isSame, namespaceEntry, WEBHOOK } from '../install/inventory.ts';
import { type Rollout, rolloutOf } from '../install/live/deployment.ts';
import {
  type InstallContext,
  isOursToRemove,
  type LiveObject,
  read,
  readMetadata,
  refOf,
  titleOf,
} from '../install/live/objects.ts';
import { howToResume, isPaused, readNamespace, setPause, wasUninstalled } from '../install/live/pause.ts';
import { type InCluster, minorOf } from '../install/settings.ts';
import { explainFailure } from './advice.ts';
import { type Listener, type Reason, Recorder } from './events.ts';
import { Loop } from './loop.ts';
import { Plan } from './plan.ts';
import { ObjectReconciler } from './reconciler.ts';

/** At the start, an object waits this long for the one before it, as a binding needs its role. */
const HEAD_START_MS = 1000;

const ON_PAUSE = 'the operator is paused';

const version = z.object({ gitVersion: z.string() });

export class Operator {
  readonly context: InstallContext;
  isPaused = false;
  hasTriedEach = false;

  readonly #stopping = new AbortController();
  readonly #plan: Plan;
  readonly #recorder: Recorder;
  readonly #namespace: Entry;
  readonly #survey: Loop;
  readonly #loops = new Map<Entry, Loop>();
  readonly #watches: Watch[] = [];
  /** Of each object as it was last read, for the Event if a write fails. */
  readonly #uids = new Map<Entry, string | undefined>();
  #hasBegun = false;

  constructor(cluster: Cluster, settings: InCluster, listener: Listener) {
    const { signal } = this.#stopping;
    setMaxListeners(0, signal);
    this.context = { cluster, namespace: settings.namespace, signal };
    this.#plan = new Plan(settings);
    this.#recorder = new Recorder(this.context, listener);
    this.#namespace = namespaceEntry(settings.namespace);
    this.#survey = this.#loop(this.#namespace, () => this.#lookAround());

    // Leftovers come before the configurations, which fail open while another issuer's Secret is in use.
    const { entries, leftovers } = this.#plan;
    for (const entry of entries.filter((one) => !isConfiguration(one))) this.#addKept(entry);
    for (const entry of leftovers)
      this.#loops.set(
        entry,
        this.#loop(entry, () => this.#prune(entry)),
      );
    for (const entry of CONFIGURATIONS) this.#addKept(entry);
  }

  /** Resolves after a first attempt to reach the cluster, however that went. */
  async start(): Promise<void> {
    await this.#survey.start();
    if (!this.#stopping.signal.aborted) this.#watch(this.#namespace, this.#survey);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    for (const watch of this.#watches) watch.stop();
    await this.#recorder.flush();
  }

  /** Why it cannot do its work at all. */
  whyUnready(): string | undefined {
    return this.#survey.pending;
  }

  /** The objects that are not yet as they should be, each with the reason. */
  pending(): string[] {
    return [...this.#loops].flatMap(([entry, { pending }]) =>
      pending ? [`${titleOf(entry)}: ${pending}`] : [],
    );
  }

  async #lookAround(): Promise<undefined> {
    const { cluster, signal } = this.context;
    const { gitVersion } = version.parse(await cluster.request({ method: 'GET', path: '/version', signal }));
    this.#plan.kubeMinor = minorOf(gitVersion);
    let namespace = await readNamespace(this.context);
    if (!this.#hasBegun && wasUninstalled(namespace)) {
      await setPause(this.context, null);
      namespace = await readNamespace(this.context);
    }
    this.#plan.isNamespaceGoing = namespace?.metadata.deletionTimestamp !== undefined;
    this.#notePause(isPaused(namespace));
    if (this.#hasBegun) this.#wake([...this.#loops.keys()]);
    else void this.#begin();
    return undefined;
  }

  #notePause(paused: boolean): void {
    if (paused === this.isPaused) return;
    this.isPaused = paused;
    if (paused) this.#record(this.#namespace, 'Paused', `nothing is repaired; ${howToResume(this.context)}`);
    else this.#record(this.#namespace, 'Resumed', 'repairs go on');
  }

  async #begin(): Promise<void> {
    this.#hasBegun = true;
    for (const [entry, loop] of this.#loops) {
      if (this.#stopping.signal.aborted) return;
      if (!this.#plan.leftovers.includes(entry)) this.#watch(entry, loop);
      await Promise.race([loop.start(), sleep(HEAD_START_MS, undefined, { ref: false })]);
    }
    this.hasTriedEach = true;
  }

  #addKept(entry: Entry): void {
    const reconciler = new ObjectReconciler(this.context, entry, this.#recorder);
    const pass = isSame(entry, WEBHOOK.deployment)
      ? () => this.#keepDeployment(entry, reconciler)
      : async () => (await this.#keep(entry, reconciler)).pending;
    this.#loops.set(entry, this.#loop(entry, pass));
  }

  /** Gives the object if it is in place. */
  async #keep(
    entry: Entry,
    reconciler: ObjectReconciler,
  ): Promise<{ kept?: LiveObject; pending?: string | undefined }> {
    await reconciler.rest();
    const live = await read(this.context, entry);
    this.#uids.set(entry, live?.metadata.uid);
    const wanted = this.#plan.wanted(entry, live);
    if (!wanted) return { pending: 'it waits for the first ready pod' };
    if (live && reconciler.isInPlace(live, wanted)) return { kept: live, pending: wanted.caveat };
    if (await this.#isPausedNow()) return { pending: ON_PAUSE };
    return { kept: await reconciler.restore(live, wanted), pending: wanted.caveat };
  }

  async #keepDeployment(entry: Entry, reconciler: ObjectReconciler): Promise<string | undefined> {
    let rollout: Rollout | undefined;
    try {
      const { kept, pending } = await this.#keep(entry, reconciler);
      rollout = kept && rolloutOf(kept);
      return rollout && !rollout.isComplete ? rollout.progress : pending;
    } finally {
      const before = this.#plan.rollout;
      this.#plan.rollout = rollout;
      if (before?.isAvailable !== rollout?.isAvailable || before?.isComplete !== rollout?.isComplete) {
        this.#wake([...this.#plan.leftovers, ...CONFIGURATIONS]);
      }
    }
  }

  async #prune(entry: Entry): Promise<string | undefined> {
    const live = await readMetadata(this.context, entry);
    if (live && isOursToRemove(entry, live) && live.metadata.deletionTimestamp === undefined) {
      this.#plan.leftoversFound.add(entry);
      if (!this.#plan.mayRemove(entry)) return 'it is removed once the old pods are gone';
      if (await this.#isPausedNow()) return ON_PAUSE;
      await this.context.cluster.delete(refOf(this.context, entry), { signal: this.context.signal });
      this.#record(entry, 'Pruned', 'deleted, as this release and its flags have no use for it');
    }
    this.#plan.leftoversFound.delete(entry);
    return undefined;
  }

  /** Asked before every write, since whoever pauses and then deletes can be quicker than a watch. */
  async #isPausedNow(): Promise<boolean> {
    return isPaused(await readNamespace(this.context));
  }

  #loop(entry: Entry, pass: () => Promise<string | undefined>): Loop {
    const failed = (error: unknown): string => {
      const message = explainFailure(error, entry, this.context.namespace);
      this.#record(entry, 'Failed', message);
      return message;
    };
    return new Loop({ pass, failed }, this.#stopping.signal);
  }

  #watch(entry: Entry, loop: Loop): void {
    let isBroken = false;
    const seen = (): void => {
      isBroken = false;
      loop.wake();
    };
    const failed = (error: Error): void => {
      // A kind that is not served fails the pass too, which explains it better.
      if (isBroken || hasStatus(error, 404)) return;
      isBroken = true;
      this.#record(entry, 'Failed', `lost its watch, and will try again: ${error.message}`);
    };
    this.#watches.push(
      this.context.cluster.watch(refOf(this.context, entry), { seen, failed }, { metadataOnly: true }),
    );
  }

  #wake(entries: Entry[]): void {
    for (const entry of entries) this.#loops.get(entry)?.wake();
  }

  #record(entry: Entry, reason: Reason, message: string): void {
    this.#recorder.record({ entry, uid: this.#uids.get(entry), reason, message });
  }
}

function isConfiguration(entry: Entry): boolean {
  return CONFIGURATIONS.some((one) => isSame(one, entry));
}
