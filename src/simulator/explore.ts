// Follows every branch of chance from one object, depth first and the likeliest first, on a virtual clock.
import { LimitReached } from '../core/budget.ts';
import { Path } from '../core/path.ts';
import { addedMemory, isTerminating, type JsonObject, sizeOf } from '../kubernetes/json.ts';
import { podIp } from '../kwok/runtime/addresses.ts';
import { Controllers } from './controllers.ts';
import { perform, type UserEvent } from './events.ts';
import { changesAtEveryPlay, Fingerprints } from './fingerprint.ts';
import type { End, Lifecycle, Play, State, Transition } from './lifecycle.ts';
import { MAX_PLAYS, LOOP_REPEATS, UNLIKELY } from './limits.ts';
import { Player } from './play.ts';
import { given, type Job, type Outcome, type Turn, turnsOf } from './queue.ts';
import { contextOf, type Setup } from './setup.ts';
import { firstSituation, keyOf, type Situation } from './situation.ts';
import { attributeErrorsTo, EndOfRun } from './stage.ts';

export type { PlayOptions } from './lifecycle.ts';

const END_OF_TIME = Date.UTC(9000, 0);

export class Exploration implements Lifecycle {
  readonly start: State;
  readonly states: State[] = [];
  readonly cycles: { from: State; plays: Play[] }[] = [];
  readonly losses: Controllers['losses'];
  readonly nearest: Controllers['nearest'];

  private readonly controllers: Controllers;
  private readonly fingerprints = new Fingerprints();
  /** Up to this time, states differ by their time too: a loop is played out, and few branches join. */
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
    const first = firstSituation(object, this.controllers.names, setup);
    this.timedUntil = setup.until ?? Math.max(setup.timedUntil ?? -1, first.events.at(-1)?.at ?? -1);
    this.start = this.visit(first);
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

  private end(situation: Situation, end: End, cause?: string): State {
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
    const state = this.end(situation, situation.error ? 'failed' : 'stopped', situation.error);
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
    if (untimedPlays < MAX_PLAYS && !isUnlikely) return false;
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
      Object.assign(state, this.endFor(thrown));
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
        else yield { chance: outcome.chance, wait: 0, to: this.end(situation, 'stopped') };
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
    return { chance, wait: 0, to: this.end(situation, 'unknown', this.endFor(thrown).cause) };
  }

  private *play(before: Situation, { job, chance, queues }: Turn): Iterable<Transition> {
    const { limits, stores, report, now } = this.setup;
    const { stage, weight, delay, matched } = job;
    const player = new Player(stage, matched, before.object, stores, report);
    const at = Math.max(job.due, before.at);
    const written = Math.max(at, before.written + 1);
    let { podIpsTaken } = before;
    let halt;
    try {
      attributeErrorsTo(stage, Path.spec.child('delay'), () => {
        if (now + at > END_OF_TIME) throw new LimitReached('the year 9000 on the clock');
      });
      limits.run(() => {
        player.play({ ...contextOf(this.setup, matched, written), newPodIp: () => podIp(podIpsTaken++) });
      });
    } catch (thrown) {
      halt = this.endFor(thrown);
    }
    const { object, actions, halfWritten } = player;
    const error = player.failure?.message;
    const size = sizeOf(actions);
    // Text is held twice, in the object and in its fingerprint, at up to two bytes a character.
    limits.keep(4 * size + addedMemory(actions, []) + addedMemory(object, before.object));
    const asksForMatch = stage.spec.immediateNextStage && player.sentPatch && !error;
    const after: Situation = {
      ...before,
      ...{ object, at, written, halfWritten, queues, podIpsTaken, error },
      notified: object !== before.object ? this.controllers.names : asksForMatch ? [stage.controller] : [],
      chance: before.chance * chance,
      bytes: before.bytes + size,
      untimedPlays: at > before.at && before.at <= this.timedUntil ? 1 : before.untimedPlays + 1,
    };
    const play = { stage, weight, delay, actions, error };
    this.plays.push(play);
    const end = halt?.end ?? (player.deleted ? 'deleted' : undefined);
    const to = end ? this.end(after, end, halt?.cause) : this.visit(after, before.object);
    yield { chance, wait: at - before.at, play, to };
    this.plays.pop();
  }

  private userActs(before: Situation, event: UserEvent, { chance, queues }: Outcome): Transition {
    const { stores, limits, now } = this.setup;
    const { at } = event;
    const result = perform(event, before.object, { storage: stores.own, limits, now: now + at });
    const transition = { chance, wait: at - before.at, event };
    if ('cause' in result) return { ...transition, to: this.end({ ...before, at }, 'unknown', result.cause) };
    const { object, deleted } = result;
    limits.keep(addedMemory(object, before.object));
    const after: Situation = {
      ...before,
      ...{ object, at, queues },
      notified: object === before.object ? [] : this.controllers.names,
      halfWritten: [],
      events: before.events.slice(1),
      chance: before.chance * chance,
      untimedPlays: 0,
    };
    return { ...transition, to: deleted ? this.end(after, 'deleted') : this.visit(after) };
  }

  /** Reports the error that ends a run, and throws any other. */
  private endFor(thrown: unknown): { end: End; cause: string } {
    if (!(thrown instanceof EndOfRun)) throw thrown;
    this.setup.report(thrown);
    return { end: thrown.end, cause: thrown.message };
  }
}
