import type { Finding } from '../findings/finding.ts';
import type { ClusterFacts } from '../kubernetes/facts.ts';
import { examine } from './examine.ts';
import type { Policy } from './policy.ts';
import { Ratchet } from './ratcheting.ts';
import { Verdict } from './verdict.ts';
import { reaches, type Write } from './write.ts';

/** The one core that the webhook, `check` and `audit` share: read, default, rules, update rule, policy. */
export function judge(write: Write, policy: Policy, facts?: ClusterFacts): Verdict {
  const { kind, oldObject } = write;
  const current = examine(write, policy, facts);
  const verdict = new Verdict(policy, write);
  const refuses = (finding: Finding): boolean => verdict.levelOf(finding) === 'deny';
  let ratchet: Ratchet | undefined;
  const isStored =
    oldObject &&
    ((finding: Finding) =>
      (ratchet ??= new Ratchet(examine({ kind, object: oldObject }, policy, facts), refuses)).excuse(
        finding,
        current,
      ));
  for (const finding of current.findings) if (reaches(write, finding.path)) verdict.add(finding, isStored);
  return verdict;
}
