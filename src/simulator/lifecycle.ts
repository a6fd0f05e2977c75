// What can happen to one object: its states, and the plays that lead from one to the next. A loop ends in a state of
// its own, so the graph has no cycles.
import type { JsonObject } from '../kubernetes/json.ts';
import type { Mismatch } from './match.ts';
import type { RenderedAction } from './play.ts';
import type { Candidate, Delay } from './scheduling.ts';
import type { Stage } from './stage.ts';

export interface Play {
  readonly stage: Stage;
  readonly weight: number | null;
  readonly delay: Delay;
  readonly actions: readonly RenderedAction[];
  readonly error: string | undefined;
}

export interface Transition {
  readonly chance: number;
  /** Absent where a user deletes the object, and where a limit keeps Stages from playing. */
  readonly play?: Play;
  readonly isDeletion?: boolean;
  readonly to: State;
}

export type End = 'settled' | 'deleted' | 'terminating' | 'failed' | 'loop' | 'stopped' | 'unknown';

export interface State {
  /** For an object that is gone, what it was last. */
  readonly object: JsonObject;
  /** The likeliest comes first. */
  readonly transitions: Transition[];
  /** Set where there are no transitions. */
  end?: End;
  /** Why it failed, or is unknown. */
  cause?: string | undefined;
  /** The earlier state that a loop came back to. */
  backTo?: State | undefined;
  /** For a loop that came back to none, how many plays were followed. */
  cutAfter?: number;
  /** Where KWOK matched the object: every Stage that matched, the likeliest first, even with no chance. */
  matched?: readonly Candidate[];
  /** Only with `keepMismatches`. */
  mismatches?: Mismatch[];
}

/** Why a Stage that matched had no chance in the draw. */
export interface Loss {
  readonly weight: number | null;
  readonly winner: Candidate;
}

export interface Lifecycle {
  readonly start: State;
  /** Each state comes before all that it leads to. */
  readonly states: readonly State[];
  /** The plays of each cycle, and the state where it starts. */
  readonly cycles: readonly { readonly from: State; readonly plays: readonly Play[] }[];
  readonly losses: ReadonlyMap<Stage, Loss>;
  /** For each Stage that did not match, the mismatch in which most of its terms held. */
  readonly nearest: ReadonlyMap<Stage, Mismatch>;
}

/** One last state, with the summed chance of all the paths to it. */
export interface Run {
  readonly last: State;
  readonly chance: number;
  /** The likeliest path: each transition, and the state that it leaves. */
  steps(): Step[];
}

export interface Step {
  readonly from: State;
  readonly transition: Transition;
}

/** The likeliest path to a state, by its last step. */
interface Arrival {
  /** A logarithm, since the chance of a long path would round to 0. */
  readonly likelihood: number;
  readonly step?: Step;
}

/** The likeliest comes first. */
export function runsOf({ start, states }: Lifecycle): Run[] {
  const chances = new Map([[start, 1]]);
  const arrivals = new Map<State, Arrival>([[start, { likelihood: 0 }]]);
  for (const from of states) {
    for (const transition of from.transitions) {
      const { to, chance } = transition;
      chances.set(to, (chances.get(to) ?? 0) + (chances.get(from) ?? 0) * chance);
      const likelihood = (arrivals.get(from)?.likelihood ?? 0) + Math.log(chance);
      if (likelihood > (arrivals.get(to)?.likelihood ?? -Infinity))
        arrivals.set(to, { likelihood, step: { from, transition } });
    }
  }
  const stepsTo = (last: State): Step[] => {
    const steps = [];
    for (let step = arrivals.get(last)?.step; step; step = arrivals.get(step.from)?.step) steps.push(step);
    return steps.reverse();
  };
  return states
    .filter(({ end }) => end)
    .reverse()
    .map((last) => ({ last, chance: Number(chances.get(last)?.toPrecision(12)), steps: () => stepsTo(last) }))
    .sort((a, b) => b.chance - a.chance);
}
