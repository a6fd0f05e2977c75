import { judge } from './judge.ts';
import { defaultsPatch } from './patch.ts';
import type { Policy } from './policy.ts';
import { allowed, denied, judged, patched, type Response } from './response.ts';
import { type Request, writeOf } from './review.ts';
import type { Verdict } from './verdict.ts';
import type { Write } from './write.ts';

export type Phase = 'mutate' | 'validate';

/** The response, and what lies behind it for logs and metrics. */
export interface Decision {
  readonly response: Response;
  readonly verdict?: Verdict;
  /** A bug of ours, or why an access review could not be had. */
  readonly error?: unknown;
}

/** Answers one request, and never throws. Judging comes second, since another mutator may run after us. */
export function admit(phase: Phase, request: Request, policy: Policy): Decision {
  const write = writeOf(request);
  if (!write) return { response: allowed(request) };
  try {
    if (!isJudgedIn(phase, write)) {
      return { response: patched(request, defaultsPatch(write, policy)) };
    }
    const verdict = judge(write, policy);
    return { response: judged(request, verdict), verdict };
  } catch (error) {
    return { response: failed(request, write, policy), error };
  }
}

export function isJudgedIn(phase: Phase, { kind }: Write): boolean {
  return phase === 'validate' || kind.judgedWhenMutating === true;
}

/** A well-formed refusal blocks a write even under `failurePolicy: Ignore`, so failing open must be done here. */
export function failed(request: Request, { kind }: Write, { warnOnly }: Policy): Response {
  const message =
    "stagedoor could not check this object because of a bug; please report it, with stagedoor's log";
  return warnOnly || kind.failsOpen
    ? { ...allowed(request), warnings: [message] }
    : denied(request, { code: 500, reason: 'InternalError', message });
}
