// What can happen to one object: its states, and the plays that lead from one to the next. A cycle ends in a state of
// its own, so the graph has none.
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
  /** Only with `--explain`. */
  mismatches?: Mismatch[];
}

/** Of a Stage that matched, and had no chance in the draw. */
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
  /** For each Stage that did not match, the time when it came nearest. */
  readonly nearest: ReadonlyMap<Stage, Mismatch>;
}

/** One end, with the chances of all the ways to it. */
export interface Run {
  readonly last: State;
  readonly chance: number;
  /** The likeliest way: each transition, and the state that it leaves. */
  steps(): { readonly from: State; readonly transition: Transition }[];
}

interface Way {
  /** Of this way alone, as a logarithm, since a long one would round to 0. */
  readonly likelihood: number;
  readonly step?: { readonly from: State; readonly transition: Transition };
}

/** The likeliest comes first. */
export function runsOf({ start, states }: Lifecycle): Run[] {
  const chances = new Map([[start, 1]]);
  const ways = new Map<State, Way>([[start, { likelihood: 0 }]]);
  for (const from of states) {
    for (const transition of from.transitions) {
      const { to, chance } = transition;
      chances.set(to, (chances.get(to) ?? 0) + (chances.get(from) ?? 0) * chance);
      const likelihood = (ways.get(from)?.likelihood ?? 0) + Math.log(chance);
      if (likelihood > (ways.get(to)?.likelihood ?? -Infinity))
        ways.set(to, { likelihood, step: { from, transition } });
    }
  }
  const stepsTo = (last: State): ReturnType<Run['steps']> => {
    const steps = [];
    for (let step = ways.get(last)?.step; step; step = ways.get(step.from)?.step) steps.push(step);
    return steps.reverse();
  };
  return states
    .filter(({ end }) => end)
    .reverse()
    .map((last) => ({ last, chance: Number(chances.get(last)?.toPrecision(12)), steps: () => stepsTo(last) }))
    .sort((a, b) => b.chance - a.chance);
}
