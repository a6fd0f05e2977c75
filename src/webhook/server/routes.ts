import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Logger } from 'pino';
import { admit, type Phase } from '../../admission/admit.ts';
import { acknowledgeProbe } from '../../admission/probe.ts';
import { ENVELOPE } from '../../admission/review.ts';
import { printable } from '../../core/wording.ts';
import { Backlog, Body, parseReview, Rejection } from './body.ts';
import { logRejection, logReview } from './log.ts';
import type { Metrics } from './metrics.ts';
import type { Answered } from './worker/messages.ts';
import { Worker, type WorkerOptions } from './worker/worker.ts';

export interface RouteContext extends WorkerOptions {
  readonly log: Logger;
  readonly metrics: Metrics;
  /** When the certificate that is being served expires. */
  readonly notAfter: () => Date | undefined;
}

export function addRoutes(app: FastifyInstance, context: RouteContext): void {
  const { policy, cluster, limits, log, metrics } = context;
  const backlog = new Backlog(limits);
  const worker = new Worker(context, backlog);
  const fastPath = { policy, cluster, allowance: limits.fastPath };

  /** A small review is tried here with a small budget. Any other goes to the worker, and holds up no small one. */
  async function answer(phase: Phase, { body, socket }: FastifyRequest): Promise<Answered> {
    const received = body instanceof Body ? body : new Body();
    if (received.size <= limits.smallBody) {
      const request = parseReview(received.chunks);
      const decision = await admit(phase, request, fastPath);
      if (!decision.isPastLimit) return { request, decision };
    }
    return worker.answer(phase, received, () => socket.destroyed);
  }

  app.removeAllContentTypeParsers();
  // Any content type will do, and naming the usual one spares fastify a search.
  for (const type of ['application/json', '*'])
    app.addContentTypeParser(type, ({ raw }, _, done) => backlog.receive(raw, done));
  for (const phase of ['mutate', 'validate'] as const) {
    app.post(`/${phase}`, async (http) => {
      const started = performance.now();
      const { request, decision } = await answer(phase, http);
      metrics.countReview(phase, request, decision, (performance.now() - started) / 1000);
      logReview(log, phase, request, decision);
      const response = acknowledgeProbe(phase, request, decision.response, context.notAfter());
      return { apiVersion: ENVELOPE.apiVersion, kind: ENVELOPE.kind, response };
    });
  }
  app.setNotFoundHandler((request, reply) => {
    if (request.body instanceof Body) backlog.release(request.body);
    answerUnknownRoute(log, request, reply);
  });
  app.setErrorHandler<FastifyError | Rejection>((error, { ip }, reply) => {
    const { statusCode = 500, message } = error;
    if (statusCode === 500) log.error({ err: error }, 'could not answer a request');
    else logRejection(log, ip, message, statusCode);
    if (statusCode !== 500) metrics.badRequests.inc();
    // The API server sends the request again, if it has the time.
    if (statusCode === 503) reply.header('retry-after', '1');
    const detail = error instanceof Rejection && error.detail ? `: ${error.detail}` : '';
    return reply.code(statusCode).send({ message: printable(message + detail, 1000) });
  });
  app.addHook('onClose', () => worker.stop());
}

export function answerUnknownRoute(log: Logger, { ip }: FastifyRequest, reply: FastifyReply): void {
  const message = 'no such route; POST an AdmissionReview to /mutate or /validate';
  logRejection(log, ip, message, 404);
  reply.code(404).send({ message });
}
