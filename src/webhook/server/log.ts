import type { Level, Logger } from 'pino';
import type { Decision } from '../../admission/admit.ts';
import type { Phase } from '../../admission/assess.ts';
import { nameOf } from '../../admission/review.ts';
import { printable } from '../../core/wording.ts';
import { type Outcome, outcomeOf } from './metrics.ts';

const LEVELS: Record<Outcome, Level> = {
  allowed: 'debug',
  patched: 'debug',
  warned: 'debug',
  waived: 'info',
  refused: 'info',
  error: 'error',
};

/** One line a review. It names rules but holds no message, since messages quote the object. */
export function logReview(log: Logger, phase: Phase, decision: Decision): void {
  const outcome = outcomeOf(decision);
  if (!log.isLevelEnabled(LEVELS[outcome])) return;
  const { request, summary, error } = decision;
  const fields = {
    uid: printable(request.uid),
    phase,
    operation: request.operation,
    kind: printable(request.kind.kind),
    namespace: request.namespace ? printable(request.namespace) : undefined,
    name: nameOf(request),
    user: printable(request.userInfo?.username ?? '', 200),
    rules: [...new Set(Object.values(summary ?? {}).flatMap(({ rules }) => rules))],
    err: error,
  };
  log[LEVELS[outcome]](fields, outcome);
}

/** For a review that we could not finish. The API server's failure policy decides about its write. */
export function logUnavailable(log: Logger, user: string | undefined, reason: string): void {
  log.warn({ user: printable(user ?? '', 200), status: 503, reason: printable(reason, 300) }, 'unavailable');
}

/** For a request that got no review. */
export function logRejection(log: Logger, client: string | undefined, reason: string, status?: number): void {
  log.info({ client, status, reason: printable(reason, 300) }, 'rejected');
}
