import { setTimeout as sleep } from 'node:timers/promises';
import { Backoff } from './backoff.ts';
import type { Cluster } from './cluster.ts';
import { hasStatus } from './errors.ts';
import type { ObjectRef } from './paths.ts';

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 30_000;

/** Even a fight over a field with another controller makes only a few writes a second. */
const SHORTEST_WAIT_MS = 100;

/** A timer cannot run for years, and does not follow a clock that is set or a machine that sleeps. */
const RESYNC_MS = 10 * 60 * 1000;

/** A conflict only means that someone else wrote first, unless it happens this often in a row. */
const QUIET_CONFLICTS = 5;

export interface ReconcileResult {
  /** What is still awaited, if anything. */
  pending?: string | undefined;
  /** When to reconcile again, if nothing wakes the loop sooner. */
  requeueAfterMs?: number;
}

export interface Reconciler {
  /** Reads the state afresh, and writes what differs. */
  reconcile(): Promise<ReconcileResult>;
  /** Reports a failure, and gives its text. The loop tries again by itself. */
  failed(error: unknown): string;
}

/** Runs one reconciler when it is woken, when it asks to be, and with back-off after a failure. */
export class ReconcileLoop {
  /** Why the state is not yet as it should be, or nothing if it is. */
  pending: string | undefined = 'not looked at yet';
  private readonly backoff = new Backoff(FIRST_RETRY_MS, LONGEST_RETRY_MS);
  private woken = new AbortController();

  /** `signal` stops the loop and its watches. */
  constructor(
    private readonly reconciler: Reconciler,
    private readonly signal: AbortSignal,
  ) {
    signal.addEventListener('abort', () => this.wake());
  }

  /** Resolves after the first attempt, however that went. */
  async start(): Promise<void> {
    void this.run(await this.attempt());
  }

  /** A wake during an attempt is not lost: another attempt follows. */
  wake(): void {
    this.woken.abort();
  }

  /** Wakes the loop whenever the object changes. `lost` is told once of each outage of the watch. */
  watch(cluster: Cluster, ref: ObjectRef, lost: (error: Error) => void): void {
    if (this.signal.aborted) return;
    let isLost = false;
    const seen = (): void => {
      isLost = false;
      this.wake();
    };
    const failed = (error: Error): void => {
      // A kind that is not served fails the reconciler too, which explains it better.
      if (isLost || hasStatus(error, 404)) return;
      isLost = true;
      lost(error);
    };
    const watch = cluster.watch(ref, { seen, failed }, { metadataOnly: true });
    this.signal.addEventListener('abort', () => watch.stop());
  }

  private async run(firstWaitMs: number): Promise<void> {
    await this.wait(firstWaitMs);
    while (!this.signal.aborted) await this.wait(await this.attempt());
  }

  /** Gives the milliseconds until the next attempt. */
  private async attempt(): Promise<number> {
    try {
      const { pending, requeueAfterMs = Infinity } = await this.reconciler.reconcile();
      this.pending = pending;
      this.backoff.reset();
      return requeueAfterMs;
    } catch (error) {
      const isRace = this.backoff.failures < QUIET_CONFLICTS && hasStatus(error, 409);
      if (isRace) this.pending ??= 'someone else is writing it';
      else if (!this.signal.aborted) this.pending = this.reconciler.failed(error);
      return this.backoff.next();
    }
  }

  private async wait(milliseconds: number): Promise<void> {
    await sleep(SHORTEST_WAIT_MS);
    const rest = Math.max(0, Math.min(milliseconds, RESYNC_MS) - SHORTEST_WAIT_MS);
    await sleep(rest, undefined, { signal: this.woken.signal }).catch(() => undefined);
    this.woken = new AbortController();
  }
}
