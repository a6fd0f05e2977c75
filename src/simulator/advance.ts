// From one situation to the next: by a play, or by what a user does.
import { LimitReached } from '../core/budget.ts';
import { addedMemory, type JsonObject } from '../kubernetes/json.ts';
import { Rejection } from '../kubernetes/storage/rejection.ts';
import type { Written } from '../kubernetes/storage/storage.ts';
import { podIp } from '../kwok/runtime/addresses.ts';
import { DELAY } from '../kwok/stage.ts';
import { Unsupported } from '../languages/problem.ts';
import type { UserEvent } from './events.ts';
import type { Play } from './lifecycle.ts';
import { limitOf } from './limits.ts';
import { Player } from './play.ts';
import type { Outcome, Turn } from './queue.ts';
import { contextOf, type Ending, endingOf, type Setup, timedUntilOf } from './setup.ts';
import type { Situation } from './situation.ts';
import { attributeErrorsTo } from './stage.ts';

interface Advance {
  readonly after: Situation;
  /** Set if the run goes no further. */
  readonly ending: Ending | undefined;
}

const END_OF_TIME = Date.UTC(9000, 0);
const DELETED: Ending = { end: 'deleted' };

export function afterPlay(
  setup: Setup,
  before: Situation,
  { job, chance, queues }: Turn,
): Advance & { play: Play } {
  const { controllers, limits, stores, report, now } = setup;
  const { stage, weight, delay, matched } = job;
  const player = new Player(stage, matched, before.object, stores, report);
  const at = Math.max(job.due, before.at);
  const written = Math.max(at, before.written + 1);
  let { podIpsTaken } = before;
  let ending;
  try {
    attributeErrorsTo(stage, DELAY, () => {
      if (now + at > END_OF_TIME) throw new LimitReached('the year 9000 on the clock');
    });
    limits.run(() => {
      player.play({
        newPodIp: () => podIp(podIpsTaken++),
        ...contextOf(setup, stage.target, matched, written),
      });
    });
    if (player.deleted) ending = DELETED;
  } catch (thrown) {
    ending = endingOf(thrown, setup);
  }
  const { object, actions, size, halfWritten, failure } = player;
  const error = failure?.message;
  // Text is held twice, in the object and in its fingerprint, at up to two bytes a character.
  limits.keep(4 * size + addedMemory(actions, []) + addedMemory(object, before.object));
  const matchesAgain = stage.spec.immediateNextStage && player.sentPatch && !error;
  const rematching = controllers.filter(({ name }) => matchesAgain && name === stage.controller);
  const isTimed = at > before.at && before.at <= timedUntilOf(setup);
  const after: Situation = {
    object,
    at,
    written,
    notified: object === before.object ? rematching : controllers,
    halfWritten,
    queues,
    events: before.events,
    podIpsTaken,
    error,
    chance: before.chance * chance,
    bytes: before.bytes + size,
    untimedPlays: isTimed ? 1 : before.untimedPlays + 1,
  };
  return { after, ending, play: { stage, weight, delay, actions, failure } };
}

export function afterEvent(
  setup: Setup,
  before: Situation,
  event: UserEvent,
  { chance, queues }: Outcome,
): Advance {
  let written;
  try {
    written = write(setup, before.object, event);
  } catch (error) {
    return { after: { ...before, at: event.at }, ending: { end: 'unknown', cause: whyNotWritten(error) } };
  }
  const { object, deleted } = written;
  setup.limits.keep(addedMemory(object, before.object));
  const after: Situation = {
    ...before,
    object,
    at: event.at,
    notified: object === before.object ? [] : setup.controllers,
    halfWritten: [],
    queues,
    events: before.events.slice(1),
    chance: before.chance * chance,
    untimedPlays: 0,
  };
  return { after, ending: deleted ? DELETED : undefined };
}

function write({ stores, limits, now }: Setup, object: JsonObject, event: UserEvent): Written {
  if ('delete' in event) return stores.own.delete(object, now + event.at);
  const { at, patch: data, subresource = '' } = event;
  limits.admitPlay();
  return limits.run(() => stores.own.patch(object, { type: 'merge', subresource, data }, now + at));
}

/** Throws any error that is not about the patch. */
function whyNotWritten(error: unknown): string {
  if (error instanceof Rejection) return `the API server refuses a user's patch: ${error.message}`;
  if (error instanceof Unsupported) return `a user's patch: ${error.message}`;
  const limit = limitOf(error);
  if (limit) return `a user's patch: stopped at ${limit}`;
  throw error;
}
