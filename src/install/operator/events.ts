// What the operator tells of its work.
import { randomBytes } from 'node:crypto';
import { hasStatus } from '../../cluster/errors.ts';
import { messageOf, printable } from '../../core/wording.ts';
import type { Entry } from '../inventory.ts';
import { FIELD_MANAGER, type InstallContext, titleOf } from '../live/objects.ts';

/** Each reason, with the type of its Event. */
export const REASONS = {
  Created: 'Normal',
  Updated: 'Normal',
  Repaired: 'Normal',
  Pruned: 'Normal',
  Resumed: 'Normal',
  Paused: 'Warning',
  Contested: 'Warning',
  Failed: 'Warning',
} as const;
export type Reason = keyof typeof REASONS;

/** Something that the operator did, or could not do. */
export interface OperatorEvent {
  entry: Entry;
  /** With it, `kubectl describe` finds the Event. */
  uid?: string | undefined;
  reason: Reason;
  message: string;
}

export interface Listener {
  onEvent(event: OperatorEvent): void;
  /** Trouble that cannot be an Event. */
  warn(message: string): void;
}

export function describeEvent({ entry, message }: OperatorEvent): string {
  return `${titleOf(entry)}: ${message}`;
}

const EVENT_TIMEOUT_MS = 5000;
const LONGEST_MESSAGE = 1024;
const MOST_SERIES = 200;

/** Tells the listener of each event, and writes it as an Event. One that repeats is counted, not added. */
export class Recorder {
  private readonly series = new Map<string, { name: string; firstTimestamp: string; count: number }>();
  private readonly writing = new Set<Promise<void>>();

  constructor(
    private readonly context: InstallContext,
    private readonly listener: Listener,
  ) {}

  /** Returns at once: a repair never waits for an Event. */
  record(event: OperatorEvent): void {
    this.listener.onEvent(event);
    const writing = this.write(event).finally(() => this.writing.delete(writing));
    this.writing.add(writing);
  }

  async flush(): Promise<void> {
    await Promise.all(this.writing);
  }

  private async write(event: OperatorEvent): Promise<void> {
    const { entry, uid, reason, message } = event;
    const { cluster, namespace } = this.context;
    const now = new Date().toISOString();
    const { name, ...tally } = this.count(event, now);
    const body = {
      apiVersion: 'v1',
      kind: 'Event',
      metadata: { name },
      // Our namespace even for a cluster-scoped object, whose Event would otherwise need a permission in `default`.
      involvedObject: { apiVersion: entry.apiVersion, kind: entry.kind, name: entry.name, uid, namespace },
      type: REASONS[reason],
      reason,
      message: printable(message, LONGEST_MESSAGE),
      source: { component: FIELD_MANAGER },
      lastTimestamp: now,
      ...tally,
    };
    try {
      const options = { fieldManager: FIELD_MANAGER, timeoutMs: EVENT_TIMEOUT_MS };
      await cluster.apply({ apiVersion: 'v1', resource: 'events', namespace, name }, body, options);
    } catch (error) {
      // With no API server or no namespace, the failure that matters has been told already.
      if (!hasStatus(error, 0, 404))
        this.listener.warn(`cannot write an Event for ${titleOf(entry)}: ${messageOf(error)}`);
    }
  }

  private count(event: OperatorEvent, now: string): { name: string; firstTimestamp: string; count: number } {
    const key = JSON.stringify(event);
    const name = `${event.entry.name}.${randomBytes(8).toString('hex')}`;
    const series = this.series.get(key) ?? { name, firstTimestamp: now, count: 0 };
    if (this.series.size >= MOST_SERIES) this.series.clear();
    series.count++;
    this.series.set(key, series);
    return series;
  }
}
