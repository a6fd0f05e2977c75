// The one handler. It does all of a review's waiting, and leaves the computing to `assess`.
import { messageOf } from '../core/wording.ts';
import type { ClusterFacts, FactsLookup, FactSource } from '../kubernetes/facts.ts';
import type { AccessReview } from '../kubernetes/permission.ts';
import type { Assessment } from './assess.ts';
import { type Authorization, authorize } from './authorization.ts';
import { MAX_ROUNDS } from './judge.ts';
import { uncompared } from './limits.ts';
import type { Policy } from './policy.ts';
import { allowed, denied, forbidden, judged, patched, type Response, unavailable } from './response.ts';
import type { Request } from './review.ts';
import { combine, summarizeFindings, type Summary } from './summary.ts';

export interface StageSource {
  /** Resolves once `latest` has every Stage that was stored before this call. */
  refresh(timeoutMs: number): Promise<void>;
  /** The list as the API server sent it. Only the worker parses it. */
  readonly latest: Uint8Array;
}

export interface ClusterAccess {
  readonly facts: FactSource;
  readonly review: AccessReview;
  readonly stages: StageSource;
}

export interface AdmissionContext {
  readonly policy: Policy;
  /** Set with `--cluster`. */
  readonly cluster?: ClusterAccess | undefined;
}

/** A review, in whichever process it is computed. */
export interface Review {
  /** By the facts that are known now. Those that are missing start to load. */
  assess(facts: ClusterFacts | undefined): Promise<Assessment>;
  /** Plays its Stage with the cluster's others. It rejects if that cannot be done in time. */
  compare(stages: StageSource, facts: ClusterFacts): Promise<Assessment>;
  /** In milliseconds: how much longer its caller will wait. */
  timeLeft(): number;
}

/** The response, and what lies behind it for logs and metrics. */
export interface Decision {
  /** Without its objects. */
  readonly request: Request;
  readonly response: Response;
  readonly summary?: Summary;
  /** A bug of ours, or why an access review failed. */
  readonly error?: unknown;
}

type Judged = Decision & { readonly summary: Summary };

/** It rejects with `Unavailable` if something that the verdict needs does not come in time. */
export async function admit(review: Review, { policy, cluster }: AdmissionContext): Promise<Decision> {
  const lookup = cluster?.facts.lookUp();
  const assessment = await assessWithFacts(review, lookup);
  const { request, summary, required = [], comparison, error } = assessment;
  if (error !== undefined) return { request, response: afterBug(assessment, policy), error };
  if (!summary) return { request, response: patched(request, assessment.patch) };
  let decision: Judged = { request, response: judged(request, summary), summary };
  if (!cluster || !lookup) return decision;
  if (required.length > 0) {
    const authorization = await authorize(request, required, policy, cluster.review, review.timeLeft());
    decision = withAuthorization(decision, authorization);
  }
  if (!comparison || !decision.response.allowed) return decision;
  try {
    return withComparison(decision, await review.compare(cluster.stages, lookup.facts));
  } catch (reason) {
    if (!comparison.warnsIfSkipped) return decision;
    return withComparison(decision, { summary: summarizeFindings([uncompared(messageOf(reason))], policy) });
  }
}

/** No process is held while facts load: the review is assessed again once they have come. */
async function assessWithFacts(review: Review, lookup: FactsLookup | undefined): Promise<Assessment> {
  for (let round = 1; ; round++) {
    const assessment = await review.assess(lookup?.facts);
    const hasLearnt = await lookup?.learnMore({ bestEffort: assessment.failsOpen === true });
    if (!hasLearnt || round === MAX_ROUNDS) return assessment;
  }
}

function withAuthorization(
  { request, summary: own }: Judged,
  { summary: missing, error }: Authorization,
): Judged {
  const summary = combine(own, missing);
  const response = judged(request, { ...summary, refused: own.refused });
  // No retry would get an invalid object in, so its findings are a better answer than a failed access review.
  if (missing.refused.total === 0 || (error !== undefined && !response.allowed))
    return { request, response, summary, error };
  const refusal =
    error === undefined
      ? forbidden(request, missing.refused, response)
      : unavailable(request, missing.refused);
  return { request, response: { ...response, ...refusal }, summary, error };
}

function withComparison(decision: Judged, compared: Partial<Assessment>): Judged {
  const { request } = decision;
  const summary = compared.summary ? combine(decision.summary, compared.summary) : decision.summary;
  return { request, response: judged(request, summary), summary, error: decision.error ?? compared.error };
}

/** A well-formed refusal blocks a write even under `failurePolicy: Ignore`, so failing open must be done here. */
function afterBug({ request, failsOpen }: Assessment, { warnOnly }: Policy): Response {
  const message =
    "stagedoor could not check this object because of a bug; please report it, with stagedoor's log";
  return failsOpen || warnOnly
    ? { ...allowed(request), warnings: [message] }
    : denied(request, { code: 500, reason: 'InternalError', message });
}
