import type { Finding } from '../findings/finding.ts';
import type { ClusterFacts } from '../kubernetes/facts.ts';
import { examine } from './examine.ts';
import { type Policy, severityOf } from './policy.ts';
import { Ratchet } from './ratcheting.ts';
import { Verdict } from './verdict.ts';
import { reaches, type Write } from './write.ts';

/** The one core that the webhook, `check` and `audit` share: read, default, rules, update rule, policy. */
export function judge(write: Write, policy: Policy, facts?: ClusterFacts): Verdict {
  const { kind, oldObject } = write;
  const current = examine(write, policy, facts);
  const refuses = (finding: Finding): boolean => severityOf(finding, policy) === 'deny';
  const verdict = new Verdict();
  let ratchet: Ratchet | undefined;

  for (const finding of current.findings) {
    if (!reaches(write, finding.path) || severityOf(finding, policy) === 'off') continue;
    if (!refuses(finding)) {
      verdict.warnings.add(finding);
      continue;
    }
    // Most updates have no fault, and so never pay for judging the old object.
    if (oldObject) ratchet ??= new Ratchet(examine({ kind, object: oldObject }, policy, facts), refuses);
    if (ratchet?.excuse(finding, current)) {
      verdict.warnings.add(finding.withRemark('admitted, as it was stored already'));
    } else {
      (policy.warnOnly ? verdict.waived : verdict.refusals).add(finding);
    }
  }
  return verdict;
}
