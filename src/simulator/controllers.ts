// What KWOK's controllers do when they see an object: each matches its own Stages, draws one, and queues it.
import type { JsonObject } from '../kubernetes/json.ts';
import type { RunContext } from '../kwok/runtime/context.ts';
import { SELECTOR } from '../kwok/stage.ts';
import type { Loss, State } from './lifecycle.ts';
import { type Mismatch, mismatchOf } from './match.ts';
import type { Job, Queues } from './queue.ts';
import { type Candidate, candidatesOf, delayOf } from './scheduling.ts';
import { contextOf, type Setup } from './setup.ts';
import type { Situation } from './situation.ts';
import { attributeErrorsTo, type Controller, EndOfRun, type Stage } from './stage.ts';

export class Controllers {
  readonly losses = new Map<Stage, Loss>();
  readonly nearest = new Map<Stage, Mismatch>();

  constructor(private readonly setup: Setup) {}

  /**
   * A new job replaces the one that waits. That one stays if no Stage matches, or if the match fails. Throws if the
   * simulator cannot tell.
   */
  match(state: State, situation: Situation): { queues: Queues; failure: string | undefined } {
    const queues = new Map(situation.queues);
    let failure;
    for (const controller of situation.notified) {
      const jobs = this.attempt(() => this.matchState(controller, state, situation));
      if (jobs instanceof EndOfRun) {
        this.setup.report(jobs);
        failure ??= jobs.message;
        continue;
      }
      const queued = jobs.length > 0 ? jobs : this.matchBetweenWrites(controller, situation);
      if (queued.length > 0) queues.set(controller.name, queued);
    }
    return { queues, failure };
  }

  /** Where a run is stopped, its last state gives the reason why each Stage has not played. */
  explainStop(state: State): void {
    try {
      this.setup.limits.run(() => {
        for (const controller of this.setup.controllers) this.explainEach(controller, state);
      });
    } catch (thrown) {
      // This match lies past the end of the run, so its failure is no finding.
      if (!(thrown instanceof EndOfRun)) throw thrown;
    }
  }

  private explainEach({ stages, target }: Controller, { object, at }: State): void {
    const context = contextOf(this.setup, target, object, at);
    const why = (): string => 'it matches, but the run was stopped first';
    for (const stage of stages) {
      const mismatch = attributeErrorsTo(stage, SELECTOR, () => mismatchOf(stage, context));
      this.nearest.set(stage, mismatch ?? { stage, termsHeld: Infinity, why });
    }
  }

  private matchState({ stages, target }: Controller, state: State, { at }: Situation): Job[] {
    const context = contextOf(this.setup, target, state.object, at);
    const candidates = this.draw(stages, context, (mismatch) => {
      this.keepMismatch(state, mismatch);
    });
    state.matched = [...(state.matched ?? []), ...candidates];
    const [winner] = candidates;
    for (const { stage, weight, chance } of candidates)
      if (winner && chance === 0) this.losses.set(stage, { weight, winner });
    return this.jobsOf(candidates, context, at);
  }

  /**
   * KWOK also sees the object between the writes of one play, and what it queues then plays later. A job with no delay
   * races with the next write, and is left out.
   */
  private matchBetweenWrites({ stages, target }: Controller, { halfWritten, at }: Situation): Job[] {
    const match = (object: JsonObject): Job[] => {
      const context = contextOf(this.setup, target, object, at);
      return this.jobsOf(this.draw(stages, context), context, at);
    };
    for (const object of halfWritten.toReversed()) {
      const jobs = this.attempt(() => match(object));
      if (jobs instanceof EndOfRun || jobs.length === 0) continue;
      return jobs.every(({ delay }) => delay.max > 0) ? jobs : [];
    }
    return [];
  }

  private draw(
    stages: readonly Stage[],
    context: RunContext,
    keep?: (mismatch: Mismatch) => void,
  ): Candidate[] {
    const matching = stages.filter((stage) =>
      attributeErrorsTo(stage, SELECTOR, () => {
        const mismatch = mismatchOf(stage, context);
        if (mismatch) keep?.(mismatch);
        return !mismatch;
      }),
    );
    return candidatesOf(matching, context, this.setup.report);
  }

  private jobsOf(candidates: readonly Candidate[], context: RunContext, at: number): Job[] {
    return candidates
      .filter(({ chance }) => chance > 0)
      .map((candidate) => {
        const delay = delayOf(candidate.stage, context, this.setup.report);
        return { matched: context.object, delay, due: at + delay.min, ...candidate };
      });
  }

  /** Returns the error of a match that fails in KWOK too. */
  private attempt(match: () => Job[]): Job[] | EndOfRun {
    try {
      return this.setup.limits.run(match);
    } catch (thrown) {
      if (thrown instanceof EndOfRun && thrown.end === 'failed') return thrown;
      throw thrown;
    }
  }

  private keepMismatch(state: State, mismatch: Mismatch): void {
    if (mismatch.termsHeld >= (this.nearest.get(mismatch.stage)?.termsHeld ?? 0))
      this.nearest.set(mismatch.stage, mismatch);
    if (!this.setup.keepMismatches) return;
    this.setup.limits.keep(500);
    (state.mismatches ??= []).push(mismatch);
  }
}
