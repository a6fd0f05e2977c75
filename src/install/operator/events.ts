// What the operator tells of its work: Events, and what to do about a failure.
import { randomBytes } from 'node:crypto';
import { hasStatus } from '../../cluster/errors.ts';
import { messageOf, printable } from '../../core/wording.ts';
import { ADD_ONS, type Entry } from '../inventory.ts';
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

/** The API server's ways of saying so, after the field and a value that can fill a screen. */
const IMMUTABLE = /field is immutable|cannot change roleRef|may not change once set/;
const FIELD = /is invalid: \[?([\w.[\]]+):/;

const COST_OF_DELETING: Record<string, string> = {
  Deployment: '; until its new pods are ready, the webhook is down',
  CustomResourceDefinition: '; that deletes every object of its kind, so save them first, or pass --no-crds',
};

/** Why a write failed, with what to do where trying again cannot help. */
export function explainFailure(error: unknown, entry: Entry, namespace: string): string {
  const message = messageOf(error);
  if (hasStatus(error, 422) && IMMUTABLE.test(message)) {
    const field = FIELD.exec(message)?.[1] ?? 'a field';
    return `${field} is immutable, and not what it should be; ${howToReplace(entry, namespace)}`;
  }
  if (hasStatus(error, 403) && message.includes('aggregationRule')) {
    return `it has an aggregationRule, which only a cluster admin may remove; ${howToReplace(entry, namespace)}`;
  }
  const advice = hasStatus(error, 404) && ADD_ONS.get(entry.apiVersion);
  return advice ? `the cluster has no ${entry.apiVersion}; ${advice}` : message;
}

function howToReplace({ kind, name, namespaced }: Entry, namespace: string): string {
  const command = `kubectl ${namespaced ? `-n ${namespace} ` : ''}delete ${kind.toLowerCase()} ${name}`;
  return `run "${command}", and the operator creates it anew${COST_OF_DELETING[kind] ?? ''}`;
}
