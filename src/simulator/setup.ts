// What the exploration of one object works with.
import type { JsonObject } from '../kubernetes/json.ts';
import type { RunContext } from '../kwok/runtime/context.ts';
import type { Target } from '../kwok/target.ts';
import type { End, PlayOptions } from './lifecycle.ts';
import type { Limits } from './limits.ts';
import type { Stores } from './play.ts';
import { type Controller, EndOfRun, type Report } from './stage.ts';

export interface Setup extends PlayOptions {
  readonly controllers: readonly Controller[];
  readonly stores: Stores;
  readonly limits: Limits;
  readonly random: () => number;
  readonly report: Report;
}

/** `at` is in milliseconds from the start. */
export function contextOf(setup: Setup, target: Target, object: JsonObject, at: number): RunContext {
  const { kwokVersion, now, random } = setup;
  return { object, target, now: now + at, startTime: now, kwokVersion, random };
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
