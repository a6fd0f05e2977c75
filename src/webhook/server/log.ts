import type { Level, Logger } from 'pino';
import type { Decision, Phase } from '../../admission/admit.ts';
import { nameOf, type Request } from '../../admission/review.ts';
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
export function logReview(log: Logger, phase: Phase, request: Request, decision: Decision): void {
  const outcome = outcomeOf(decision);
  if (!log.isLevelEnabled(LEVELS[outcome])) return;
  const { rules, error } = decision;
  const fields = {
    uid: printable(request.uid),
    phase,
    operation: request.operation,
    kind: printable(request.kind.kind),
    namespace: request.namespace ? printable(request.namespace) : undefined,
    name: nameOf(request),
    user: printable(request.userInfo?.username ?? '', 200),
    rules: [...new Set(rules ? [...rules.refused, ...rules.waived, ...rules.warned] : [])],
    err: error,
  };
  log[LEVELS[outcome]](fields, outcome);
}

/** For a request that got no review. */
export function logRejection(log: Logger, client: string | undefined, reason: string, status?: number): void {
  log.info({ client, status, reason: printable(reason, 300) }, 'rejected');
}
