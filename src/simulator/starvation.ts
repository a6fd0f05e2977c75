// Whether a Stage that always lost the draw is a mistake, and which weight would mend it.
import { Path } from '../core/path.ts';
import { printable } from '../core/wording.ts';
import type { Loss } from './lifecycle.ts';
import type { Requirement } from './requirements/condition.ts';
import { requirementsOf } from './requirements/index.ts';
import { starved } from './rules.ts';
import { isSettable } from './samples/sample.ts';
import type { Stage, StageFinding } from './stage.ts';

export function whyLost({ weight, winner }: Loss): string {
  const rival = `${printable(winner.stage.name)} has ${winner.weight ?? 0}`;
  return `it matches but never wins: its weight is ${weight ?? 'unusable'}, and ${rival}`;
}

/** For a Stage that matched and never won. Nothing if that is by design. */
export function starvation(stage: Stage, loss: Loss): StageFinding | undefined {
  // A weight that is written as 0 beside a `weightFrom` keeps a Stage for the objects that ask for it.
  const isMeant = stage.spec.weight !== undefined && stage.spec.weightFrom;
  if (loss.weight !== 0 || isMeant || isNarrower(loss.winner.stage, stage)) return undefined;
  const rivals = Math.round((loss.winner.weight ?? 0) / loss.winner.chance);
  const advice = `weight: ${rivals} wins half the time, and weight: ${rivals * 99} wins 99 times in 100`;
  return { stage, finding: starved.at(Path.spec.child('weight'), `${whyLost(loss)}; ${advice}`) };
}

/** It asks all that the general Stage does, and more of the object itself, so other objects are left to that one. */
function isNarrower(stage: Stage, general: Stage): boolean {
  const keyOf = ({ path, test, values, negated }: Requirement): string =>
    JSON.stringify([path, test, values, negated]);
  const [narrow, wide] = [requirementsOf(stage), requirementsOf(general)];
  const [asked, shared] = [new Set(narrow.plain.map(keyOf)), new Set(wide.plain.map(keyOf))];
  const asksMore =
    narrow.others.length > wide.others.length ||
    narrow.plain.some((requirement) => isSettable(requirement.path) && !shared.has(keyOf(requirement)));
  return asksMore && [...shared].every((key) => asked.has(key));
}
