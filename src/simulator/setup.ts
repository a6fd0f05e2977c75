// What the exploration of one object works with.
import type { JsonObject } from '../kubernetes/json.ts';
import type { Limits } from './limits.ts';
import type { End, PlayOptions } from './lifecycle.ts';
import type { Context } from './match.ts';
import type { Stores } from './play.ts';
import { EndOfRun, type Report, type Stage } from './stage.ts';

export interface Setup extends PlayOptions {
  readonly stages: readonly Stage[];
  readonly stores: Stores;
  readonly limits: Limits;
  readonly random: () => number;
  readonly report: Report;
}

/** `at` is in milliseconds from the start. */
export function contextOf({ kwokVersion, now, random }: Setup, object: JsonObject, at: number): Context {
  return { object, now: now + at, startTime: now, kwokVersion, random };
}

/** Up to this time, states differ by their time too: a loop is played out, and only simultaneous branches join. */
export function timedUntilOf({ until, timedUntil = -1, events = [] }: PlayOptions): number {
  return until ?? events.reduce((latest, { at }) => Math.max(latest, at), timedUntil);
}

export interface Ending {
  readonly end: End;
  readonly cause?: string | undefined;
}

/** Reports the error that ends a run, and throws any other. */
export function endingOf(thrown: unknown, { report }: Setup): Ending {
  if (!(thrown instanceof EndOfRun)) throw thrown;
  report(thrown);
  return { end: thrown.end, cause: thrown.message };
}
