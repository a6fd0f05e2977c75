// Which Stages played on no object, and why.
import { printable } from '../core/wording.ts';
import { apiVersionOf } from '../kubernetes/schema/resource.ts';
import { type Lifecycle, type Loss, stagesPlayed } from './lifecycle.ts';
import type { Mismatch } from './match.ts';
import { requirementsOf } from './requirements/index.ts';
import type { Stage } from './stage.ts';

interface Unplayed {
  readonly stage: Stage;
  readonly why: string;
  /** The term that kept it from matching asks for an object that is being deleted. */
  readonly awaitsDeletion?: boolean | undefined;
  /** Its kind, if no object was of that kind. */
  readonly otherKind?: string;
}

export class Coverage {
  /** The objects are samples, and not the user's. */
  isOfSamples = false;
  private readonly tried = new Set<Stage>();
  private readonly chosen = new Set<Stage>();
  private readonly played = new Set<Stage>();
  private readonly losses = new Map<Stage, Loss>();
  private readonly nearest = new Map<Stage, Mismatch>();

  constructor(private readonly stages: readonly Stage[]) {}

  /** `tried` are the Stages of the object's kind. */
  add(lifecycle: Lifecycle, tried: readonly Stage[]): void {
    const { states, losses, nearest } = lifecycle;
    for (const stage of tried) this.tried.add(stage);
    for (const stage of stagesPlayed(lifecycle)) this.played.add(stage);
    for (const { matched = [] } of states)
      for (const { stage, chance } of matched) if (chance > 0) this.chosen.add(stage);
    for (const [stage, loss] of losses) this.losses.set(stage, loss);
    for (const [stage, mismatch] of nearest) {
      if (mismatch.termsHeld > (this.nearest.get(stage)?.termsHeld ?? -1)) this.nearest.set(stage, mismatch);
    }
  }

  hasPlayed(stage: Stage): boolean {
    return this.played.has(stage);
  }

  unplayed(): Unplayed[] {
    return this.stages.filter((stage) => !this.played.has(stage)).map((stage) => this.explain(stage));
  }

  private explain(stage: Stage): Unplayed {
    const { target } = stage;
    if (target.kind === '') return { stage, why: 'it names no kind' };
    if (!this.tried.has(stage)) {
      const kind = printable(`${target.kind} in ${apiVersionOf(target)}`, 200);
      return { stage, why: `no object is of its kind, ${kind}`, otherKind: target.kind };
    }
    const [loss, nearest] = [this.losses.get(stage), this.nearest.get(stage)];
    // An infinite count marks a Stage that matched where the run was cut short, which is said below.
    if (this.chosen.has(stage) && nearest?.termsHeld !== Infinity)
      return { stage, why: 'it matches, but the object changes before its delay is over' };
    if (loss) return { stage, why: whyLost(loss) };
    const why = nearest?.why() ?? 'a match failed or a limit was reached first';
    if (nearest?.awaitsDeletion) return { stage, why, awaitsDeletion: true };
    const opaque = this.isOfSamples && requirementsOf(stage).others.find(({ isOpaque }) => isOpaque);
    if (!opaque) return { stage, why };
    return {
      stage,
      why: `${why}; no sample can be built for ${opaque.term.toString()}, so give one with --object`,
    };
  }
}

function whyLost({ weight, winner }: Loss): string {
  const rival = `${printable(winner.stage.name)} has ${winner.weight ?? 0}`;
  return `it matches but never wins: its weight is ${weight ?? 'unusable'}, and ${rival}`;
}
