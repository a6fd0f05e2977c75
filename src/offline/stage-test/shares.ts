// In what share of all runs something holds. Branches join in a lifecycle, so each state is visited once for each
// answer that a run can have there, and not once for each path.
import { remembered } from '../../core/remembered.ts';
import type { Lifecycle, Run, State, Step } from '../../simulator/lifecycle.ts';

/** What is asked of each run. */
export interface Question {
  /** The answer, if this step settles it. */
  onStep?(step: Step): boolean | undefined;
  /** The answer for a run that ends in this state, or comes back to it for ever. */
  atEnd(state: State): boolean;
  /** A loop counts as an end, whatever follows it. */
  readonly endsAtLoop?: boolean;
}

/** `open` is for a run that was not followed far enough to tell. */
export type Answer = boolean | 'open';

/** All the runs with one answer. */
export interface Share {
  readonly chance: number;
  readonly likeliest: Run;
  /** Where that run got its answer. */
  readonly answeredIn: State;
}

/** An answer that no run has is left out. */
export type Shares = ReadonlyMap<Answer, Share>;

/** Some paths to one state: their summed chance, and the likeliest of them. */
interface Paths {
  readonly chance: number;
  /** A logarithm, since the chance of a long path would round to 0. */
  readonly likelihood: number;
  readonly state: State;
  readonly last?: { readonly before: Paths; readonly step: Step };
  readonly answeredIn?: State | undefined;
}

export function sharesOf({ start, states }: Lifecycle, question: Question): Shares {
  const arrivals = new Map(states.map((state) => [state, new Map<boolean | undefined, Paths>()]));
  arrivals.get(start)?.set(undefined, { chance: 1, likelihood: 0, state: start });
  const ends = new Map<Answer, Paths>();
  let prospects: Prospects | undefined;
  const finalAnswer = (state: State): Answer =>
    state.backTo && !question.endsAtLoop
      ? (prospects ??= new Prospects(states, question)).of(state)
      : answerAtEnd(state, question);

  for (const [from, byAnswer] of arrivals) {
    for (const [answer, paths] of byAnswer) {
      if (from.end) join(ends, answer ?? finalAnswer(from), paths);
      for (const transition of from.transitions) {
        const step = { from, transition };
        const next = answer ?? question.onStep?.(step);
        join(arrivals.get(transition.to), next, extended(paths, step, next !== answer));
      }
    }
  }
  return new Map(Array.from(ends, ([answer, paths]) => [answer, shareOf(paths)]));
}

function answerAtEnd(state: State, question: Question): Answer {
  const isCutShort = state.end === 'unknown' || (state.end === 'loop' && !question.endsAtLoop);
  return isCutShort ? 'open' : question.atEnd(state);
}

function extended(before: Paths, step: Step, isAnswered: boolean): Paths {
  const { chance, to } = step.transition;
  return {
    chance: before.chance * chance,
    likelihood: before.likelihood + Math.log(chance),
    state: to,
    last: { before, step },
    answeredIn: isAnswered ? step.from : before.answeredIn,
  };
}

function join<Key>(known: Map<Key, Paths> | undefined, key: Key, paths: Paths): void {
  const other = known?.get(key);
  const likelier = other && other.likelihood >= paths.likelihood ? other : paths;
  known?.set(key, { ...likelier, chance: paths.chance + (other?.chance ?? 0) });
}

function shareOf(paths: Paths): Share {
  const { chance, likelihood, state, answeredIn = state } = paths;
  const steps = (): Step[] => {
    const backwards = [];
    for (let { last } = paths; last; last = last.before.last) backwards.push(last.step);
    return backwards.reverse();
  };
  const likeliest = { last: state, chance: Number(Math.exp(likelihood).toPrecision(12)), steps };
  return { chance, likeliest, answeredIn };
}

/** Which answers can still come from each state, where a loop leads back to the state that it repeats. */
class Prospects {
  private readonly answers = new Map<State, Set<Answer>>();
  /** For each state, those that lead to it without an answer. */
  private readonly sources = new Map<State, State[]>();

  constructor(states: readonly State[], question: Question) {
    const answered: [State, Answer][] = [];
    for (const from of states) {
      if (from.backTo) this.link(from, from.backTo);
      else if (from.end) answered.push([from, answerAtEnd(from, question)]);
      for (const transition of from.transitions) {
        const answer = question.onStep?.({ from, transition });
        if (answer === undefined) this.link(from, transition.to);
        else answered.push([from, answer]);
      }
    }
    for (const [state, answer] of answered) this.spread(state, answer);
    const endless = states.filter((state) => !this.answers.has(state));
    for (const state of endless) this.spread(state, question.atEnd(state));
  }

  /** It is known only if every way on gives the same. */
  of(state: State): Answer {
    const [only = 'open', other] = this.answers.get(state) ?? [];
    return other === undefined ? only : 'open';
  }

  private link(from: State, to: State): void {
    remembered(this.sources, to, () => []).push(from);
  }

  private spread(start: State, answer: Answer): void {
    const pending = [start];
    for (const state of pending) {
      const answers = remembered(this.answers, state, () => new Set());
      if (answers.has(answer)) continue;
      answers.add(answer);
      pending.push(...(this.sources.get(state) ?? []));
    }
  }
}
