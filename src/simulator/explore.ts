// Follows every branch of chance from one object, depth first and the likeliest first, on a virtual clock.
import { Path } from '../core/path.ts';
import { isTerminating, type JsonObject, sizeOf } from '../kubernetes/json.ts';
import { afterEvent, afterPlay } from './advance.ts';
import { Controllers } from './controllers.ts';
import type { UserEvent } from './events.ts';
import { changesAtEveryPlay, Fingerprints } from './fingerprint.ts';
import type { Lifecycle, Play, State, Transition } from './lifecycle.ts';
import { MAX_PLAYS, LOOP_REPEATS, UNLIKELY } from './limits.ts';
import { given, type Job, type Outcome, type Turn, turnsOf } from './queue.ts';
import { type Ending, endingOf, type Setup, timedUntilOf } from './setup.ts';
import { firstSituation, keyOf, type Situation } from './situation.ts';
import { attributeErrorsTo } from './stage.ts';

export class Exploration implements Lifecycle {
  readonly start: State;
  readonly states: State[] = [];
  readonly cycles: { from: State; plays: Play[] }[] = [];
  readonly losses: Controllers['losses'];
  readonly nearest: Controllers['nearest'];

  private readonly controllers: Controllers;
  private readonly fingerprints = new Fingerprints();
  private readonly timedUntil: number;
  /** The states that are fully explored, which a later branch joins. */
  private readonly finished = new Map<string, State>();
  /** The states of the current branch. A thousand plays are too many for the call stack. */
  private readonly stack: { key: string; state: State; transitions: Iterator<Transition, unknown> }[] = [];
  /** The plays of the current branch. */
  private readonly plays: Play[] = [];
  /** The states before those plays, by the key of their situation, each with the number of plays before it. */
  private readonly ancestors = new Map<string, { state: State; plays: number }>();

  constructor(
    object: JsonObject,
    private readonly setup: Setup,
  ) {
    this.controllers = new Controllers(setup);
    ({ losses: this.losses, nearest: this.nearest } = this.controllers);
    this.timedUntil = timedUntilOf(setup);
    this.start = this.visit(firstSituation(object, setup));
    for (let top; (top = this.stack.at(-1));) {
      const next = top.transitions.next();
      if (!next.done) {
        top.state.transitions.push(next.value);
        continue;
      }
      this.stack.pop();
      this.finished.set(top.key, top.state);
      this.states.push(top.state);
    }
    this.states.reverse();
  }

  /** Branches that reach an equal key at times that count as equal share a state. A new state is explored next. */
  private state(
    { object, at }: Situation,
    untimedKey: string,
    explore: (state: State) => Iterable<Transition>,
  ): State {
    const key = this.timed(untimedKey, at);
    const state = this.finished.get(key) ?? { object, at, transitions: [] };
    if (!this.finished.has(key))
      this.stack.push({ key, state, transitions: explore(state)[Symbol.iterator]() });
    return state;
  }

  private timed(key: string, at: number): string {
    return at <= this.timedUntil ? `${at} ${key}` : key;
  }

  private end(situation: Situation, { end, cause }: Ending): State {
    const key = `${end} ${this.fingerprints.of(situation.object)} ${cause ?? ''}`;
    return Object.assign(
      this.state(situation, key, () => []),
      { end, cause },
    );
  }

  /** `before` is the object before the play that led here, if one did. */
  private visit(situation: Situation, before?: JsonObject): State {
    const { at, error, notified, queues } = situation;
    const plays = this.plays.length;
    const key = keyOf(situation, this.fingerprints);
    const earlier = this.ancestors.get(this.timed(key, at));
    if (earlier && !(earlier.state.object === before && this.willSettle(situation.object, before))) {
      this.cycles.push({ from: earlier.state, plays: this.plays.slice(earlier.plays) });
      return this.loop(situation, `${key} ${earlier.plays}`, { backTo: earlier.state });
    }
    if (notified.length + queues.size > 0) {
      if (plays === this.setup.maxPlays) return this.stop(situation);
      if (this.isLongLoop(situation)) return this.loop(situation, key, { cutAfter: plays });
    }
    return this.state(situation, `${key} ${this.setup.maxPlays ? plays : ''} ${error ?? ''}`, (state) =>
      this.explore(state, situation, this.timed(key, at)),
    );
  }

  private stop(situation: Situation): State {
    const state = this.end(situation, {
      end: situation.error ? 'failed' : 'stopped',
      cause: situation.error,
    });
    this.controllers.explainStop(state);
    return state;
  }

  /** A time that is stored to the second stops changing once two plays fall within the same one. */
  private willSettle(object: JsonObject, before: JsonObject): boolean {
    const delay = this.plays.at(-1)?.delay.min ?? 0;
    return object !== before && delay < 1000 && !changesAtEveryPlay(object, before);
  }

  /** A play that leaves a long loop does not count, since likelier branches may join what follows it. */
  private isLongLoop({ untimedPlays, chance }: Situation): boolean {
    const isUnlikely = untimedPlays >= UNLIKELY.plays && chance < UNLIKELY.chance;
    if (untimedPlays < (this.setup.loopAfter ?? MAX_PLAYS) && !isUnlikely) return false;
    return this.plays.filter(({ stage }) => stage === this.plays.at(-1)?.stage).length > LOOP_REPEATS;
  }

  /** A loop ends the run, unless a user has more to do. It is then taken to go on until they do it. */
  private loop(situation: Situation, key: string, how: Pick<State, 'backTo' | 'cutAfter'>): State {
    const event = situation.events[0] ?? this.finalDeletion(situation);
    if (!event)
      return Object.assign(
        this.state(situation, `loop ${key}`, () => []),
        { end: 'loop', ...how },
      );
    return this.state(situation, `loop ${key}`, (state) => this.interrupt(state, situation, event));
  }

  private *interrupt(state: State, before: Situation, event: UserEvent): Iterable<Transition> {
    state.loops = true;
    const situation = this.match(state, before);
    if (situation) yield this.userActs(situation, event, { chance: 1, queues: situation.queues });
  }

  private finalDeletion({ object, at }: Situation): UserEvent | undefined {
    return this.setup.deleteWhenSettled && !isTerminating(object) ? { at, delete: true } : undefined;
  }

  private *explore(state: State, before: Situation, key: string): Iterable<Transition> {
    const situation = this.match(state, before);
    if (!situation) return;
    this.ancestors.set(key, { state, plays: this.plays.length });
    yield* situation.queues.size > 0
      ? this.branch(state, situation)
      : this.settle(state, situation, before.error);
    this.ancestors.delete(key);
  }

  /** The situation after the match, with its error if it failed. Nothing if the run ends here as unknown. */
  private match(state: State, situation: Situation): Situation | undefined {
    try {
      const { queues, failure } = this.controllers.match(state, situation);
      return { ...situation, queues, error: failure ?? situation.error };
    } catch (thrown) {
      Object.assign(state, endingOf(thrown, this.setup));
      return undefined;
    }
  }

  /** KWOK has no more to do, unless a user now does something. A failed match does not outlast that. */
  private *settle(state: State, situation: Situation, errorOfPlay: string | undefined): Iterable<Transition> {
    const { error, events, queues } = situation;
    const event = events[0] ?? this.finalDeletion(situation);
    if (event) yield this.userActs({ ...situation, error: errorOfPlay }, event, { chance: 1, queues });
    else if (error) Object.assign(state, { end: 'failed', cause: error });
    else state.end = isTerminating(state.object) ? 'terminating' : 'settled';
  }

  /** A job plays, or the next event or the end of the clock comes first. KWOK is a moment late, so an event wins a tie. */
  private *branch(state: State, situation: Situation): Iterable<Transition> {
    const [event] = situation.events;
    const isLate = ({ due }: Job): boolean =>
      event ? due >= event.at : due > (this.setup.until ?? Infinity);
    const waiting = given(situation.queues, isLate);
    const turns = turnsOf(situation.queues).filter(({ job }) => !isLate(job));
    const outcomes: (Turn | Outcome)[] = waiting.chance > 0 ? [...turns, waiting] : turns;
    outcomes.sort((a, b) => b.chance - a.chance);
    try {
      this.admit(situation, turns, outcomes.length - 1);
      for (const outcome of outcomes) {
        if ('job' in outcome) {
          this.admit(situation, [outcome], 0);
          yield* this.play(situation, outcome);
        } else if (event) yield this.userActs(situation, event, outcome);
        else if (turns.length === 0) state.end = 'stopped';
        else yield { chance: outcome.chance, wait: 0, to: this.end(situation, { end: 'stopped' }) };
      }
    } catch (thrown) {
      yield this.abandon(situation, outcomes.slice(state.transitions.length), thrown);
    }
  }

  /** Throws unless there is room for a play, and for so many more branches. */
  private admit({ object, bytes }: Situation, [turn]: readonly Turn[], branches: number): void {
    if (!turn) return;
    attributeErrorsTo(turn.job.stage, Path.spec, () => {
      this.setup.limits.admitPlay();
      if (branches > 0) this.setup.limits.admitBranches(branches, bytes + sizeOf(object));
    });
  }

  private abandon(situation: Situation, outcomes: (Turn | Outcome)[], thrown: unknown): Transition {
    const why = (): string => 'it matches, but a limit was reached before its turn';
    for (const { job } of outcomes.filter((outcome) => 'job' in outcome))
      this.nearest.set(job.stage, { stage: job.stage, termsHeld: Infinity, why });
    const chance = outcomes.reduce((sum, outcome) => sum + outcome.chance, 0);
    return { chance, wait: 0, to: this.end(situation, endingOf(thrown, this.setup)) };
  }

  private *play(before: Situation, turn: Turn): Iterable<Transition> {
    const { after, ending, play } = afterPlay(this.setup, before, turn);
    this.plays.push(play);
    const to = ending ? this.end(after, ending) : this.visit(after, before.object);
    yield { chance: turn.chance, wait: after.at - before.at, play, to };
    this.plays.pop();
  }

  private userActs(before: Situation, event: UserEvent, outcome: Outcome): Transition {
    const { after, ending } = afterEvent(this.setup, before, event, outcome);
    const to = ending ? this.end(after, ending) : this.visit(after);
    return { chance: outcome.chance, wait: after.at - before.at, event, to };
  }
}
