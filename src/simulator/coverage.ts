// Which Stages played on no object, and why.
import { Path } from '../core/path.ts';
import { apiVersionOf } from '../kubernetes/schema/resource.ts';
import { printable } from '../core/text/printable.ts';
import type { Lifecycle, Loss } from './lifecycle.ts';
import type { Mismatch } from './match.ts';
import { starved } from './rules.ts';
import type { Stage, StageFinding } from './stage.ts';

export interface Unplayed {
  readonly stage: string;
  readonly why: string;
}

const AWAITS_DELETION =
  /^\.metadata\.deletionTimestamp does not exist$|^has\(self\.metadata\.deletionTimestamp\) is false$/;

export class Coverage {
  readonly #tried = new Set<Stage>();
  readonly #played = new Set<Stage>();
  readonly #losses = new Map<Stage, Loss>();
  readonly #nearest = new Map<Stage, Mismatch>();

  constructor(private readonly stages: readonly Stage[]) {}

  /** `tried` are the Stages of the object's kind. */
  add({ states, losses, nearest }: Lifecycle, tried: readonly Stage[]): void {
    for (const stage of tried) this.#tried.add(stage);
    for (const { play } of states.flatMap(({ transitions }) => transitions))
      if (play) this.#played.add(play.stage);
    for (const [stage, loss] of losses) this.#losses.set(stage, loss);
    for (const [stage, mismatch] of nearest) {
      if (mismatch.held > (this.#nearest.get(stage)?.held ?? -1)) this.#nearest.set(stage, mismatch);
    }
  }

  /** The Stages that only ever lost, for want of a weight. */
  *starved(): Iterable<StageFinding> {
    for (const [stage, loss] of this.#losses) {
      // A weight that is written as 0 beside a `weightFrom` keeps a Stage for the objects that ask for it.
      const isMeant = stage.spec.weight !== undefined && stage.spec.weightFrom;
      if (this.#played.has(stage) || loss.weight !== 0 || isMeant) continue;
      yield { stage, finding: starved.at(Path.spec.child('weight'), `${lost(loss)}; give it a weight`) };
    }
  }

  unplayed(wereDeleted: boolean): Unplayed[] {
    return this.stages
      .filter((stage) => !this.#played.has(stage))
      .map((stage) => {
        const why = this.#why(stage);
        const hint = wereDeleted ? 'no object outlived its deletion' : 'try --delete';
        return { stage: stage.name, why: AWAITS_DELETION.test(why) ? `${why}; ${hint}` : why };
      });
  }

  #why(stage: Stage): string {
    const { target } = stage;
    if (target.kind === '') return 'it names no kind';
    if (!this.#tried.has(stage))
      return `no object is of its kind, ${printable(`${target.kind} in ${apiVersionOf(target)}`, 200)}`;
    const loss = this.#losses.get(stage);
    return loss
      ? lost(loss)
      : (this.#nearest.get(stage)?.why() ?? 'a match failed or a limit was reached first');
  }
}

function lost({ weight, winner }: Loss): string {
  const rival = `${printable(winner.stage.name)} has ${winner.weight ?? 0}`;
  return `it matches but never wins: its weight is ${weight ?? 'unusable'}, and ${rival}`;
}
