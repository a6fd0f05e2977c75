// Where one branch stands: the stored object, and all else that decides what happens to it next.
import { type JsonObject, textAt } from '../kubernetes/json.ts';
import { FIRST_POD_IP } from '../kwok/runtime/addresses.ts';
import type { UserEvent } from './events.ts';
import type { Fingerprints } from './fingerprint.ts';
import type { Queues } from './queue.ts';
import type { Setup } from './setup.ts';
import type { Controller } from './stage.ts';

export interface Situation {
  readonly object: JsonObject;
  /** In milliseconds from the start, as is `written`. */
  readonly at: number;
  /** What `Now` last gave a template. It moves on even with no delay, as real time does between two writes. */
  readonly written: number;
  /** The controllers that match the object now. */
  readonly notified: readonly Controller[];
  /** What was stored between the writes of the last play. */
  readonly halfWritten: readonly JsonObject[];
  readonly queues: Queues;
  /** Those still to come, in order. */
  readonly events: readonly UserEvent[];
  readonly podIpsTaken: number;
  /** That of the last play. */
  readonly error: string | undefined;
  readonly chance: number;
  /** The size of the plays so far. */
  readonly bytes: number;
  /** The plays since the last event, or since the clock last moved towards a time that matters. */
  readonly untimedPlays: number;
}

export function firstSituation(
  object: JsonObject,
  { controllers, events = [], until = Infinity }: Setup,
): Situation {
  return {
    object,
    at: 0,
    written: -Infinity,
    notified: controllers,
    halfWritten: [],
    queues: new Map(),
    events: events.filter(({ at }) => at <= until).sort((a, b) => a.at - b.at),
    podIpsTaken: Number(textAt(object, 'status', 'podIP') === FIRST_POD_IP),
    error: undefined,
    chance: 1,
    bytes: 0,
    untimedPlays: 0,
  };
}

/** Equal for two situations from which the same things follow, if the clock does not matter. */
export function keyOf(
  { object, at, notified, queues, events }: Situation,
  fingerprints: Fingerprints,
): string {
  const jobs = [...queues.values()]
    .flat()
    .map(({ stage, matched, due, chance }) => [stage.name, fingerprints.of(matched), due - at, chance]);
  return JSON.stringify([fingerprints.of(object), notified.map(({ name }) => name), jobs, events.length]);
}
