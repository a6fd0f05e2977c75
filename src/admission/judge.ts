import type { Finding } from '../findings/finding.ts';
import type { ClusterFacts } from '../kinds/cluster-facts.ts';
import { examine } from './examine.ts';
import { OldFaults } from './old-faults.ts';
import { type Policy, severityOf } from './policy.ts';
import { Verdict } from './verdict.ts';
import { reaches, type Write } from './write.ts';

/** The one core that the webhook, `check` and `audit` share: read, default, rules, update rule, policy. */
export function judge(write: Write, policy: Policy, facts?: ClusterFacts): Verdict {
  const { kind, oldObject } = write;
  const current = examine(write, policy, facts);
  const refuses = (finding: Finding): boolean => severityOf(finding, policy) === 'deny';
  const verdict = new Verdict();
  let oldFaults: OldFaults | undefined;

  for (const finding of current.findings) {
    if (!reaches(write, finding.path) || severityOf(finding, policy) === 'off') continue;
    if (!refuses(finding)) {
      verdict.warnings.add(finding);
      continue;
    }
    // Most updates have no fault, and so never pay for judging the old object.
    if (oldObject) oldFaults ??= new OldFaults(examine({ kind, object: oldObject }, policy, facts), refuses);
    if (oldFaults?.excuse(finding, current)) {
      verdict.warnings.add({
        ...finding,
        message: `${finding.message} (admitted, as it was stored already)`,
      });
    } else {
      (policy.warnOnly ? verdict.waived : verdict.refusals).add(finding);
    }
  }
  return verdict;
}
