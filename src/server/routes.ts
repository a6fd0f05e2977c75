import type { FastifyError, FastifyInstance } from 'fastify';
import type { Logger } from 'pino';
import { admit, type Phase } from '../admission/admit.ts';
import type { Policy } from '../admission/policy.ts';
import { ENVELOPE, readReview } from '../admission/review.ts';
import { printable } from '../text/printable.ts';
import { BadRequest, parseJson } from './body.ts';
import type { Metrics } from './metrics.ts';
import { logReview } from './review-log.ts';

export interface RouteContext {
  readonly policy: Policy;
  readonly log: Logger;
  readonly metrics: Metrics;
}

export function addRoutes(app: FastifyInstance, context: RouteContext): void {
  for (const phase of ['mutate', 'validate'] as const) {
    app.post(`/${phase}`, (request) => answer(phase, request.body, context));
  }
  app.setNotFoundHandler((_, reply) =>
    reply.code(404).send({ message: 'no such route; POST an AdmissionReview to /mutate or /validate' }),
  );
  app.setErrorHandler<FastifyError>((error, _, reply) => {
    const { statusCode = 500 } = error;
    const message =
      statusCode === 413 ? 'the body is over 16 MiB, more than any AdmissionReview' : error.message;
    if (statusCode >= 500) context.log.error({ err: error }, 'could not answer a request');
    else context.metrics.badRequests.inc();
    return reply.code(statusCode).send({ message: printable(message, 1000) });
  });
}

function answer(phase: Phase, body: unknown, { policy, log, metrics }: RouteContext): object {
  const started = performance.now();
  const review = readReview(parseJson(body));
  if ('fault' in review)
    throw new BadRequest(`the body is no ${ENVELOPE.apiVersion} AdmissionReview: ${review.fault}`);
  const decision = admit(phase, review.request, policy);
  metrics.countReview(phase, review.request, decision, (performance.now() - started) / 1000);
  logReview(log, phase, review.request, decision);
  return { ...ENVELOPE, response: decision.response };
}
