// Follows every branch of chance from one object, depth first and the likeliest first, on a virtual clock.
import { LimitReached } from '../core/budget.ts';
import { Path } from '../core/path.ts';
import { addedMemory, isTerminating, type JsonObject, sizeOf } from '../kubernetes/json.ts';
import type { KwokVersion } from '../kwok/releases.ts';
import { Fingerprints, hasFinerTime } from './fingerprint.ts';
import type { End, Lifecycle, Loss, Play, State, Transition } from './lifecycle.ts';
import { type Limits, MAX_PLAYS, LOOP_REPEATS, UNLIKELY } from './limits.ts';
import { type Context, type Mismatch, mismatchOf } from './match.ts';
import { Player, type Stores } from './play.ts';
import { type Candidate, candidatesOf, delayOf } from './scheduling.ts';
import { attributeErrorsTo, EndOfRun, type Report, type Stage } from './stage.ts';

export interface PlayOptions {
  /** Where the clock starts, in milliseconds since 1970. */
  readonly now: number;
  readonly kwokVersion: KwokVersion;
  /** A user deletes the object once no Stage has more to do. */
  readonly deleteWhenSettled?: boolean | undefined;
  /** Each state keeps why the other Stages did not match it. */
  readonly keepMismatches?: boolean | undefined;
  /** Each run stops after this many plays. */
  readonly maxPlays?: number | undefined;
}

/** What the exploration of one object works with. */
interface Setup extends PlayOptions {
  readonly stages: readonly Stage[];
  readonly stores: Stores;
  readonly limits: Limits;
  readonly random: () => number;
  readonly report: Report;
}

interface Clock {
  readonly now: number;
  /** What `Now` last gave a template. It moves on even with no delay, as real time does between two writes. */
  readonly written: number;
}

const END_OF_TIME = Date.UTC(9000, 0);

export class Exploration implements Lifecycle {
  readonly start: State;
  readonly states: State[] = [];
  readonly cycles: { from: State; plays: Play[] }[] = [];
  readonly losses = new Map<Stage, Loss>();
  readonly nearest = new Map<Stage, Mismatch>();

  private readonly fingerprints = new Fingerprints();
  /** The states that are fully explored, which a later branch joins. */
  private readonly finished = new Map<string, State>();
  /** The states of the current branch. A thousand plays are too many for the call stack. */
  private readonly stack: { key: string; state: State; transitions: Iterator<Transition, unknown> }[] = [];
  /** The plays of the current branch. */
  private readonly plays: Play[] = [];
  /** The states where those plays matched, by fingerprint, each with the number of plays before it. */
  private readonly ancestors = new Map<number, { state: State; plays: number }>();
  /** The chance of the current branch. */
  private chance = 1;

  constructor(
    object: JsonObject,
    private readonly setup: Setup,
  ) {
    this.start = this.visit(object, { now: setup.now, written: -Infinity });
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

  /** Branches that reach an equal object in the same situation share a state. A new state is explored next. */
  private state(
    object: JsonObject,
    situation: string,
    explore: (state: State) => Iterable<Transition>,
  ): State {
    const key = `${this.fingerprints.of(object)} ${situation}`;
    const state = this.finished.get(key) ?? { object, transitions: [] };
    if (!this.finished.has(key))
      this.stack.push({ key, state, transitions: explore(state)[Symbol.iterator]() });
    return state;
  }

  private end(object: JsonObject, end: End, cause?: string): State {
    return Object.assign(
      this.state(object, `${end} ${cause ?? ''}`, () => []),
      { end, cause },
    );
  }

  /** KWOK matches the object. `error` is that of the play which led here. */
  private visit(object: JsonObject, clock: Clock, error?: string): State {
    const plays = this.plays.length;
    if (plays === this.setup.maxPlays) return this.end(object, error ? 'failed' : 'stopped', error);
    if (this.isLongLoop()) return Object.assign(this.end(object, 'loop'), { cutAfter: plays });
    const situation = `match ${this.setup.maxPlays ? plays : ''} ${error ?? ''}`;
    return this.state(object, situation, (state) => this.matchAndPlay(state, clock, error));
  }

  /** A play that leaves a long loop does not count, since likelier branches may join what follows it. */
  private isLongLoop(): boolean {
    const plays = this.plays;
    const isUnlikely = plays.length >= UNLIKELY.plays && this.chance < UNLIKELY.chance;
    if (plays.length < MAX_PLAYS && !isUnlikely) return false;
    return plays.filter(({ stage }) => stage === plays.at(-1)?.stage).length > LOOP_REPEATS;
  }

  private *matchAndPlay(state: State, clock: Clock, error: string | undefined): Iterable<Transition> {
    let candidates;
    try {
      candidates = this.setup.limits.run(() => this.match(state, this.context(state.object, clock.now)));
    } catch (thrown) {
      Object.assign(state, this.endFor(thrown));
      return;
    }
    const fingerprint = this.fingerprints.of(state.object);
    this.ancestors.set(fingerprint, { state, plays: this.plays.length });
    yield* candidates.length > 0
      ? this.branch(state.object, candidates, clock)
      : this.settle(state, clock, error);
    this.ancestors.delete(fingerprint);
  }

  /** The Stages that can win, the likeliest first. */
  private match(state: State, context: Context): Candidate[] {
    const matching = this.setup.stages.filter((stage) =>
      attributeErrorsTo(stage, Path.spec.child('selector'), () => {
        const mismatch = mismatchOf(stage, context);
        if (mismatch) this.keepMismatch(state, mismatch);
        return !mismatch;
      }),
    );
    const candidates = candidatesOf(matching, context, this.setup.report);
    state.matched = candidates;
    const [winner] = candidates;
    for (const { stage, weight, chance } of candidates)
      if (winner && chance === 0) this.losses.set(stage, { weight, winner });
    return candidates.filter(({ chance }) => chance > 0);
  }

  private keepMismatch(state: State, mismatch: Mismatch): void {
    if (mismatch.termsHeld >= (this.nearest.get(mismatch.stage)?.termsHeld ?? 0))
      this.nearest.set(mismatch.stage, mismatch);
    if (!this.setup.keepMismatches) return;
    this.setup.limits.keep(500);
    (state.mismatches ??= []).push(mismatch);
  }

  private *branch(object: JsonObject, candidates: Candidate[], clock: Clock): Iterable<Transition> {
    const { limits } = this.setup;
    for (const [index, candidate] of candidates.entries()) {
      try {
        attributeErrorsTo(candidate.stage, Path.spec, () => {
          limits.admitPlay();
          if (index > 0 || candidates.length === 1) return;
          const bytes = this.plays.reduce((sum, { actions }) => sum + sizeOf(actions), sizeOf(object));
          limits.admitBranches(candidates.length - 1, bytes);
        });
      } catch (thrown) {
        yield this.abandon(object, candidates.slice(index), thrown);
        return;
      }
      yield* this.play(object, candidate, clock);
    }
  }

  private abandon(object: JsonObject, candidates: Candidate[], thrown: unknown): Transition {
    const why = (): string => 'it matches, but a limit was reached before its turn';
    for (const { stage } of candidates) this.nearest.set(stage, { stage, termsHeld: Infinity, why });
    const chance = candidates.reduce((sum, candidate) => sum + candidate.chance, 0);
    return { chance, to: this.end(object, 'unknown', this.endFor(thrown).cause) };
  }

  private *play(
    object: JsonObject,
    { stage, weight, chance }: Candidate,
    before: Clock,
  ): Iterable<Transition> {
    const { limits, stores, report } = this.setup;
    const player = new Player(stage, object, stores, report);
    let [delay, clock] = [{ min: 0, max: 0 }, before];
    let halt;
    try {
      limits.run(() => {
        delay = delayOf(stage, this.context(object, before.now), report);
        clock = attributeErrorsTo(stage, Path.spec.child('delay'), () => advance(before, delay.min));
        player.play(this.context(object, clock.written));
      });
    } catch (thrown) {
      halt = this.endFor(thrown);
    }
    const error = halt?.end === 'failed' ? halt.cause : player.failure?.message;
    const play = { stage, weight, delay, actions: player.actions, error };
    // Text is held twice, in the object and in its fingerprint, at up to two bytes a character.
    limits.keep(
      4 * sizeOf(play.actions) + addedMemory(play.actions, []) + addedMemory(player.object, object),
    );
    const chanceBefore = this.chance;
    this.chance *= chance;
    this.plays.push(play);
    const to = halt ? this.end(player.object, halt.end, halt.cause) : this.after(play, player, object, clock);
    yield { chance, play, to };
    this.plays.pop();
    this.chance = chanceBefore;
  }

  private after({ stage, delay, error }: Play, player: Player, before: JsonObject, clock: Clock): State {
    const { object, deleted, sentPatch } = player;
    if (deleted) return this.end(object, 'deleted');
    if (object === before && !(stage.spec.immediateNextStage && sentPatch && !error))
      return this.state(object, `settle ${error ?? ''}`, (state) => this.settle(state, clock, error));

    const earlier = this.ancestors.get(this.fingerprints.of(object));
    // A time that is stored to the second stops changing once two plays fall within the same one.
    const willSettle =
      earlier?.state.object === before &&
      object !== before &&
      delay.min < 1000 &&
      !hasFinerTime(object, before);
    if (!earlier || willSettle) return this.visit(object, clock, error);
    this.cycles.push({ from: earlier.state, plays: this.plays.slice(earlier.plays) });
    return Object.assign(this.end(object, 'loop'), { backTo: earlier.state });
  }

  /** KWOK has no more to do, unless a user now deletes the object. */
  private *settle(state: State, clock: Clock, error: string | undefined): Iterable<Transition> {
    if (error) Object.assign(state, { end: 'failed', cause: error });
    else if (isTerminating(state.object)) state.end = 'terminating';
    else if (!this.setup.deleteWhenSettled) state.end = 'settled';
    else {
      const { object, deleted } = this.setup.stores.own.delete(state.object, clock.now);
      yield {
        chance: 1,
        isDeletion: true,
        to: deleted ? this.end(object, 'deleted') : this.visit(object, clock),
      };
    }
  }

  /** Reports the error that ends a run, and throws any other. */
  private endFor(thrown: unknown): { end: End; cause: string } {
    if (!(thrown instanceof EndOfRun)) throw thrown;
    this.setup.report(thrown);
    return { end: thrown.end, cause: thrown.message };
  }

  private context(object: JsonObject, now: number): Context {
    const { kwokVersion, now: startTime, random } = this.setup;
    return { object, now, startTime, kwokVersion, random };
  }
}

function advance(clock: Clock, delay: number): Clock {
  const now = clock.now + delay;
  if (now > END_OF_TIME) throw new LimitReached('the year 9000 on the clock');
  return { now, written: Math.max(now, clock.written + 1) };
}
