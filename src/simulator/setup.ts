// What the exploration of one object works with.
import type { JsonObject } from '../kubernetes/json.ts';
import type { Limits } from './limits.ts';
import type { PlayOptions } from './lifecycle.ts';
import type { Context } from './match.ts';
import type { Stores } from './play.ts';
import type { Report, Stage } from './stage.ts';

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
