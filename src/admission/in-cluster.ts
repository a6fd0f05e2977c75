// Judging with `--cluster`: the same core, with facts from the cluster and a review of the author's rights.
import type { FactSource } from '../kubernetes/facts.ts';
import type { AccessReview } from '../kubernetes/permission.ts';
import { admit, type Decision, failed, isJudgedIn, type Phase } from './admit.ts';
import { reviewAuthor } from './author.ts';
import { authorized } from './authorized.ts';
import { judge } from './judge.ts';
import type { Policy } from './policy.ts';
import { type Request, writeOf } from './review.ts';
import type { Verdict } from './verdict.ts';
import type { Write } from './write.ts';

export interface ClusterAccess {
  readonly facts: FactSource;
  readonly review: AccessReview;
}

/** One fact leads to the next: discovery, KWOK's account, its rights. This leaves a round to spare. */
const MAX_ROUNDS = 5;

/**
 * `judge`, with the rules that ask the cluster. It reviews nobody's right to write the object.
 *
 * A command makes its facts once, with `new CachedFacts(cluster, { failed })` from cluster/facts/cached-facts.ts.
 * Those wait for every answer, ask nothing twice, and need no closing. A call that fails goes to `failed`, and
 * the rules that wanted its answer stay quiet.
 */
export async function judgeInCluster(write: Write, policy: Policy, source: FactSource): Promise<Verdict> {
  const lookup = source.lookUp();
  let verdict = judge(write, policy, lookup.facts);
  for (let round = 1; round < MAX_ROUNDS && (await lookup.learnMore()); round++) {
    verdict = judge(write, policy, lookup.facts);
  }
  return verdict;
}

/** `admit`, with the rules that ask the cluster. It never rejects. */
export async function admitInCluster(
  phase: Phase,
  request: Request,
  policy: Policy,
  { facts, review }: ClusterAccess,
): Promise<Decision> {
  const write = writeOf(request);
  if (!write || !isJudgedIn(phase, write)) return admit(phase, request, policy);
  try {
    const [verdict, author] = await Promise.all([
      judgeInCluster(write, policy, facts),
      reviewAuthor(request, write, policy, review),
    ]);
    return authorized(request, verdict, author, policy);
  } catch (error) {
    return { response: failed(request, write, policy), error };
  }
}
