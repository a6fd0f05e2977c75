// What running a Stage's code takes and gives. Only the simulator loads this folder. Its functions draw on the
// budget in force, and throw only `BudgetExceeded` and `Unsupported`.
import { type JsonObject, withFields } from '../../kubernetes/json.ts';
import type { Problem } from '../../languages/problem.ts';
import type { KwokVersion } from '../releases.ts';
import type { Target } from '../target.ts';

export interface RunContext {
  /** The stored object, as JSON. It is never changed. */
  readonly object: JsonObject;
  readonly target: Target;
  readonly kwokVersion: KwokVersion;
  /** The virtual clock, and where it started, in milliseconds since 1970. */
  readonly now: number;
  readonly startTime: number;
  /** Seeded; from 0 up to 1. */
  readonly random: () => number;
  /** Takes an address from the pool. Outside a play there is none, and every Pod gets the first. */
  readonly newPodIp?: () => string;
}

/** The typed clients of Pods and Nodes leave out the kind and its version. */
export function visibleObject({ object, target }: RunContext): JsonObject {
  return target.typed ? withFields(object, { kind: undefined, apiVersion: undefined }) : object;
}

/** A value, or why the code did not compile or run. */
export type Evaluated<Value> =
  { readonly ok: true; readonly value: Value } | { readonly ok: false; readonly problem: Problem };

/** What KWOK makes of the code in a `weightFrom`, or in a `durationFrom` or `jitterDurationFrom`. */
export type Computed =
  /** A weight, or milliseconds. */
  | { readonly type: 'value'; readonly value: number }
  /** KWOK uses the fixed value. `ignored` is set if there was a result, and says what was wrong with it. */
  | { readonly type: 'fixed'; readonly ignored?: string }
  /** KWOK uses neither: there is no delay, or no usable weight. Code that does not compile fails the match instead. */
  | { readonly type: 'unusable'; readonly problem: Problem; readonly isCompileError?: boolean };
