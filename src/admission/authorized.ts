import { describe, type Finding } from '../findings/finding.ts';
import { counted } from '../text/phrases.ts';
import type { Decision } from './admit.ts';
import type { AuthorReview } from './author.ts';
import type { Policy } from './policy.ts';
import { denied, judged, type Response } from './response.ts';
import { nameOf, type Request } from './review.ts';
import type { Verdict } from './verdict.ts';

/** kubectl prints the message of a 403 as one line. */
const MAX_LISTED = 5;

/** Adds the review of the author to a verdict, and answers. The policy applies to it; the update rule does not. */
export function authorized(
  request: Request,
  verdict: Verdict,
  author: AuthorReview,
  policy: Policy,
): Decision {
  const refusals: Finding[] = [];
  for (const finding of author.findings) {
    if (verdict.levelOf(finding) !== 'deny' || policy.warnOnly) verdict.add(finding);
    else refusals.push(finding);
  }
  const response = judged(request, verdict);
  const error = author.failure;
  // No retry would get an invalid object in, so its faults are the better answer.
  if (refusals.length === 0 || (error !== undefined && !response.allowed))
    return { response, verdict, error };
  for (const finding of refusals) verdict.refusals.add(finding);
  const refusal =
    error === undefined ? forbidden(request, refusals, response) : unavailable(request, refusals);
  return { response: { ...response, ...refusal }, verdict, error };
}

function forbidden(request: Request, refusals: Finding[], { status }: Response): Response {
  const also = status ? `. Also, ${status.message}` : '';
  const message = `${request.kind.kind} "${nameOf(request)}" is forbidden: ${list(refusals)}${also}`;
  return denied(request, { code: 403, reason: 'Forbidden', message });
}

function unavailable(request: Request, refusals: Finding[]): Response {
  const message = `${request.kind.kind} "${nameOf(request)}" was not stored: ${list(refusals)}`;
  return denied(request, { code: 503, reason: 'ServiceUnavailable', message });
}

function list(findings: Finding[]): string {
  const lines = findings
    .slice(0, MAX_LISTED)
    .map((finding) => `${finding.path.toString()}: ${describe(finding)}`);
  if (findings.length > MAX_LISTED) lines.push(`and ${counted(findings.length - MAX_LISTED, 'more right')}`);
  return lines.join(', ');
}
