// Which Stages played on no object, and why.
import { Path } from '../core/path.ts';
import { printable } from '../core/wording.ts';
import { apiVersionOf } from '../kubernetes/schema/resource.ts';
import type { Lifecycle, Loss } from './lifecycle.ts';
import type { Mismatch } from './match.ts';
import { starved } from './rules.ts';
import type { Stage, StageFinding } from './stage.ts';

export interface Unplayed {
  readonly stage: Stage;
  readonly why: string;
  /** The term that kept it from matching asks for an object that is being deleted. */
  readonly awaitsDeletion?: boolean | undefined;
  /** Its kind, if no object was of that kind. */
  readonly otherKind?: string;
}

export class Coverage {
  private readonly tried = new Set<Stage>();
  private readonly played = new Set<Stage>();
  private readonly losses = new Map<Stage, Loss>();
  private readonly nearest = new Map<Stage, Mismatch>();

  constructor(private readonly stages: readonly Stage[]) {}

  /** `tried` are the Stages of the object's kind. */
  add({ states, losses, nearest }: Lifecycle, tried: readonly Stage[]): void {
    for (const stage of tried) this.tried.add(stage);
    for (const { play } of states.flatMap(({ transitions }) => transitions))
      if (play) this.played.add(play.stage);
    for (const [stage, loss] of losses) this.losses.set(stage, loss);
    for (const [stage, mismatch] of nearest) {
      if (mismatch.termsHeld > (this.nearest.get(stage)?.termsHeld ?? -1)) this.nearest.set(stage, mismatch);
    }
  }

  /** The Stages that always lost, because they have no weight. */
  *starved(): Iterable<StageFinding> {
    for (const [stage, loss] of this.losses) {
      // A weight that is written as 0 beside a `weightFrom` keeps a Stage for the objects that ask for it.
      const isMeant = stage.spec.weight !== undefined && stage.spec.weightFrom;
      if (this.played.has(stage) || loss.weight !== 0 || isMeant) continue;
      yield { stage, finding: starved.at(Path.spec.child('weight'), `${lost(loss)}; give it a weight`) };
    }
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
    if (loss) return { stage, why: lost(loss) };
    const why = nearest?.why() ?? 'a match failed or a limit was reached first';
    return { stage, why, awaitsDeletion: nearest?.awaitsDeletion };
  }
}

function lost({ weight, winner }: Loss): string {
  const rival = `${printable(winner.stage.name)} has ${winner.weight ?? 0}`;
  return `it matches but never wins: its weight is ${weight ?? 'unusable'}, and ${rival}`;
}
