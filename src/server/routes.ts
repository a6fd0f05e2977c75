import type { FastifyError, FastifyInstance } from 'fastify';
import type { Logger } from 'pino';
import { admit, type Decision, type Phase } from '../admission/admit.ts';
import { admitInCluster, type ClusterAccess } from '../admission/in-cluster.ts';
import type { Policy } from '../admission/policy.ts';
import { acknowledgeProbe } from '../admission/probe.ts';
import { ENVELOPE, readReview } from '../admission/review.ts';
import { printable } from '../text/printable.ts';
import { BadRequest, parseJson } from './body.ts';
import type { Metrics } from './metrics.ts';
import { logReview } from './review-log.ts';

export interface RouteContext {
  readonly policy: Policy;
  readonly log: Logger;
  readonly metrics: Metrics;
  /** Set with `--cluster`. */
  readonly cluster?: ClusterAccess | undefined;
  /** When the certificate that is being served expires. */
  readonly notAfter: () => Date | undefined;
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
      error.code === 'FST_ERR_CTP_BODY_TOO_LARGE'
        ? 'the body is over 16 MiB, more than any AdmissionReview'
        : error.message;
    if (statusCode >= 500) context.log.error({ err: error }, 'could not answer a request');
    else context.metrics.badRequests.inc();
    return reply.code(statusCode).send({ message: printable(message, 1000) });
  });
}

function answer(phase: Phase, body: unknown, context: RouteContext): object | Promise<object> {
  const { policy, log, metrics, cluster } = context;
  const started = performance.now();
  const review = readReview(parseJson(body));
  if ('fault' in review)
    throw new BadRequest(`the body is no ${ENVELOPE.apiVersion} AdmissionReview: ${review.fault}`);
  const { request } = review;
  const reply = (decision: Decision): object => {
    metrics.countReview(phase, request, decision, (performance.now() - started) / 1000);
    logReview(log, phase, request, decision);
    const response = acknowledgeProbe(phase, request, decision.response, context.notAfter());
    return { apiVersion: ENVELOPE.apiVersion, kind: ENVELOPE.kind, response };
  };
  return cluster
    ? admitInCluster(phase, request, policy, cluster).then(reply)
    : reply(admit(phase, request, policy));
}
