// The one handler, from a request to its response.
import { type Allowance, Budget, BudgetExceeded, withBudget } from '../core/budget.ts';
import type { FactSource } from '../kubernetes/facts.ts';
import type { AccessReview } from '../kubernetes/permission.ts';
import { applyAuthorization, authorize, requiredPermissions } from './authorization.ts';
import { defaultsPatch } from './defaults.ts';
import { Judgment } from './judge.ts';
import { pastLimit, REVIEW_ALLOWANCE } from './limits.ts';
import type { Policy } from './policy.ts';
import { read } from './read.ts';
import { allowed, denied, judged, patched, type Response } from './response.ts';
import { type Request, writeOf } from './review.ts';
import type { RuleIds } from './verdict.ts';
import { changesOnlyMetadata, type Write } from './write.ts';

export type Phase = 'mutate' | 'validate';

export interface ClusterAccess {
  readonly facts: FactSource;
  readonly review: AccessReview;
}

export interface AdmissionContext {
  readonly policy: Policy;
  /** Set with `--cluster`. */
  readonly cluster?: ClusterAccess | undefined;
  /** Less than a review's whole allowance, for a caller that will try again with all of it. */
  readonly allowance?: Allowance;
}

/** The response, and what lies behind it for logs and metrics. It is plain data, and can go to another process. */
export interface Decision {
  readonly response: Response;
  readonly rules?: RuleIds;
  /** A bug of ours, or why an access review failed. */
  readonly error?: unknown;
  readonly isPastLimit?: boolean;
}

/** Answers one request, and never rejects. */
export async function admit(phase: Phase, request: Request, context: AdmissionContext): Promise<Decision> {
  const write = writeOf(request);
  if (!write) return { response: allowed(request) };
  const budget = new Budget(context.allowance ?? REVIEW_ALLOWANCE);
  try {
    // Most kinds are judged only in /validate, since another mutator may run after us.
    if (phase === 'validate' || write.kind.judgedWhenMutating)
      return await validate(request, write, context, budget);
    return { response: withBudget(budget, () => patched(request, defaultsPatch(write, context.policy))) };
  } catch (error) {
    if (error instanceof BudgetExceeded) return giveUp(request, context.policy, error.message);
    return { response: afterBug(request, write, context.policy), error };
  }
}

/** The answer to a request that went past `limit`, which reads like "the limit of 3 s". */
export function giveUp(request: Request, policy: Policy, limit: string): Decision {
  const write = writeOf(request);
  if (!write) return { response: allowed(request) };
  const verdict = pastLimit(write, policy, limit);
  return { response: judged(request, verdict), rules: verdict.ruleIds(), isPastLimit: true };
}

async function validate(
  request: Request,
  write: Write,
  { policy, cluster }: AdmissionContext,
  budget: Budget,
): Promise<Decision> {
  const parsed = withBudget(budget, () => read(write.kind, write.object));
  // Permissions are listed before the defaults are applied, since the object may be stored without them.
  const required = cluster ? withBudget(budget, () => requiredPermissions(write, parsed.value, policy)) : [];
  const judgment = new Judgment(write, policy, budget, parsed);
  const [verdict, authorization] = cluster
    ? await Promise.all([judgment.verdictIn(cluster.facts), authorize(request, required, cluster.review)])
    : [judgment.verdict()];
  // Messages are worded only now, and only those that are shown.
  const response = withBudget(budget, () =>
    authorization ? applyAuthorization(request, verdict, authorization) : judged(request, verdict),
  );
  return { response, rules: verdict.ruleIds(), error: authorization?.error };
}

/** A well-formed refusal blocks a write even under `failurePolicy: Ignore`, so failing open must be done here. */
function afterBug(request: Request, write: Write, { warnOnly }: Policy): Response {
  const message =
    "stagedoor could not check this object because of a bug; please report it, with stagedoor's log";
  return warnOnly || write.kind.failsOpen || changesOnlyMetadata(write)
    ? { ...allowed(request), warnings: [message] }
    : denied(request, { code: 500, reason: 'InternalError', message });
}
