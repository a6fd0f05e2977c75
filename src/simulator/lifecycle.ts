// What can happen to one object: its states, and the plays that lead from one to the next. A loop ends in a state of
// its own, so the graph has no cycles.
import type { Finding } from '../core/finding.ts';
import type { JsonObject } from '../kubernetes/json.ts';
import type { KwokVersion } from '../kwok/releases.ts';
import type { UserEvent } from './events.ts';
import type { Mismatch } from './match.ts';
import type { RenderedAction } from './play.ts';
import type { Candidate, Delay } from './scheduling.ts';
import type { Stage } from './stage.ts';

/** Times other than `now` are in milliseconds from the start. */
export interface PlayOptions {
  /** Where the clock starts, in milliseconds since 1970. */
  readonly now: number;
  readonly kwokVersion: KwokVersion;
  readonly events?: readonly UserEvent[] | undefined;
  /** The clock stops then, after the plays that are due. */
  readonly until?: number | undefined;
  /** Every state tells its exact time up to then, as it does up to `until` and up to the last event. */
  readonly timedUntil?: number | undefined;
  /** A user deletes the object once it has settled, failed or begun to loop. */
  readonly deleteWhenSettled?: boolean | undefined;
  /** Each state keeps why the other Stages did not match it. */
  readonly keepMismatches?: boolean | undefined;
  /** A run that is still changing after this many plays is a loop. The default is `MAX_PLAYS`. */
  readonly loopAfter?: number | undefined;
  /** Each run stops after this many plays. */
  readonly maxPlays?: number | undefined;
}

export interface Play {
  readonly stage: Stage;
  readonly weight: number | null;
  readonly delay: Delay;
  readonly actions: readonly RenderedAction[];
  readonly failure: Finding | undefined;
}

export interface Transition {
  readonly chance: number;
  /** Milliseconds since the state before. */
  readonly wait: number;
  /** There is neither a play nor an event where a limit, or `until`, keeps Stages from playing. */
  readonly play?: Play;
  readonly event?: UserEvent;
  readonly to: State;
}

export type End = 'settled' | 'deleted' | 'terminating' | 'failed' | 'loop' | 'stopped' | 'unknown';

export interface State {
  /** For an object that is gone, what it was last. */
  readonly object: JsonObject;
  /** Milliseconds from the start. Past `timedUntil`, it is the time of the first branch that was followed here. */
  readonly at: number;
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
  /** It would have ended as a loop here, had a user not stepped in. */
  loops?: boolean;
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

export function stagesPlayed({ states }: Lifecycle): Set<Stage> {
  const played = new Set<Stage>();
  for (const { transitions } of states) for (const { play } of transitions) if (play) played.add(play.stage);
  return played;
}

/** One last state, with the summed chance of the paths to it that are not runs of their own. */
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
  const runs = states
    .filter(({ end }) => end)
    .reverse()
    .map((last) => ({ last, chance: chances.get(last) ?? 0, steps: () => stepsTo(last) }));
  for (const steps of hiddenPaths(states, runs, stepsTo)) {
    const joined = runs.find(({ last }) => last === steps.at(-1)?.transition.to);
    if (!joined) continue;
    const chance = steps.reduce((product, { transition }) => product * transition.chance, 1);
    joined.chance -= chance;
    runs.push({ last: joined.last, chance, steps: () => steps });
  }
  return runs
    .map((run) => ({ ...run, chance: Number(run.chance.toPrecision(12)) }))
    .sort((a, b) => b.chance - a.chance);
}

/** A path through each Stage that plays only on ways which join a likelier one, so that every Stage is in some run. */
function hiddenPaths(
  states: readonly State[],
  runs: readonly Run[],
  stepsTo: (state: State) => Step[],
): Step[][] {
  const shown = new Set<Stage | undefined>([undefined]);
  const show = (steps: Step[]): void => {
    for (const { transition } of steps) shown.add(transition.play?.stage);
  };
  for (const run of runs) show(run.steps());
  const paths = [];
  for (const from of states) {
    for (const transition of from.transitions) {
      if (shown.has(transition.play?.stage)) continue;
      const steps = [...stepsTo(from), { from, transition }];
      for (let state = transition.to, next; (next = state.transitions[0]); state = next.to)
        steps.push({ from: state, transition: next });
      show(steps);
      paths.push(steps);
    }
  }
  return paths;
}
