// What one review may cost, and what becomes of a write that costs more.
import type { Allowance } from '../core/budget.ts';
import { certainIf, defineRule, type Finding } from '../core/finding.ts';
import { Path } from '../core/path.ts';
import { printable } from '../core/wording.ts';
import { stage } from '../kinds/stage/example.ts';
import { notCompared } from '../simulator/compare/rules.ts';
import type { Policy } from './policy.ts';
import { Verdict } from './verdict.ts';
import { changesOnlyMetadata, type Write } from './write.ts';

/** Enough for a valid update of two 3 MiB objects. */
export const REVIEW_ALLOWANCE: Allowance = { steps: 5_000_000, bytes: 160_000_000 };

/** For playing a Stage with the others. It runs out well within the comparison's 2 s. */
export const COMPARISON_ALLOWANCE: Allowance = { steps: 1_500_000, bytes: 64_000_000 };

/** The most Stages that are listed for a comparison, which bounds what a write costs the API server. */
export const MAX_COMPARED = 500;

export const tooCostly = defineRule({
  id: 'object/too-costly',
  severity: 'deny',
  summary: 'Judging the object would take more work or memory than one review may use.',
  explanation:
    'Every write waits for the same webhook, so each review has a budget. An object past it is unchecked, and no policy can lower this rule. A stored one can still change its metadata, and so lose its finalizers. The budget counts steps and bytes, so the verdict is the same on every machine and under any load.',
  bad: '# Too long to print: a hook whose selector has 640,000 empty matchExpressions.\n',
  good: stage({}),
});

/** `limit` reads like "the limit of 5,000,000 steps". */
export function pastLimit(write: Write, policy: Policy, limit: string): Verdict {
  const finding = tooCostly.at(
    Path.root.child(write.toStatus ? 'status' : (write.kind.specFields[0] ?? 'spec')),
    `judging this object goes past ${limit} for one review; simplify it, or split it into several`,
    { certainty: certainIf(!write.kind.failsOpen) },
  );
  const verdict = new Verdict(policy, write);
  verdict.add(finding, () => changesOnlyMetadata(write));
  return verdict;
}

export function uncompared(reason: string): Finding {
  const message = `was not compared with the cluster's other Stages (${printable(reason, 130)}); run "stagedoor audit"`;
  return notCompared.at(Path.spec, message, { certainty: 'possible' });
}
