import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Logger } from 'pino';
import { type AdmissionContext, admit } from '../../admission/admit.ts';
import { acknowledgeProbe } from '../../admission/probe.ts';
import { ENVELOPE } from '../../admission/review.ts';
import { printable } from '../../core/wording.ts';
import { Unavailable } from '../../kubernetes/facts.ts';
import { Backlog, Body, Rejection } from './body.ts';
import { logRejection, logReview, logUnavailable } from './log.ts';
import { ReceivedReview } from './received-review.ts';
import { Worker, type WorkerOptions } from './worker/worker.ts';

export interface RouteContext extends AdmissionContext, WorkerOptions {
  /** When the certificate that is being served expires. */
  readonly notAfter: () => Date | undefined;
}

type Failure = FastifyError | Rejection | Unavailable;

export function addRoutes(app: FastifyInstance, context: RouteContext): void {
  const { policy, limits, log, metrics } = context;
  const backlog = new Backlog(limits);
  const worker = new Worker(context);
  const shared = { policy, limits, backlog, worker };

  app.removeAllContentTypeParsers();
  // Any content type will do, and naming the usual one spares fastify a search.
  for (const type of ['application/json', '*'])
    app.addContentTypeParser(type, ({ raw }, _, done) => backlog.receive(raw, done));
  for (const phase of ['mutate', 'validate'] as const) {
    app.post(`/${phase}`, async (http) => {
      const started = performance.now();
      const body = bodyOf(http);
      try {
        const decision = await admit(new ReceivedReview(phase, body, http.socket, shared), context);
        metrics.countReview(phase, decision, (performance.now() - started) / 1000);
        logReview(log, phase, decision);
        const response = acknowledgeProbe(phase, decision.request, decision.response, context.notAfter());
        return { apiVersion: ENVELOPE.apiVersion, kind: ENVELOPE.kind, response };
      } finally {
        backlog.release(body);
      }
    });
  }
  app.setNotFoundHandler((request, reply) => {
    backlog.release(bodyOf(request));
    answerUnknownRoute(log, request, reply);
  });
  app.setErrorHandler<Failure>((error, request, reply) => answerFailure(context, error, request, reply));
  app.addHook('onClose', () => worker.stop());
}

function bodyOf({ body }: FastifyRequest): Body {
  return body instanceof Body ? body : new Body();
}

function answerFailure(
  { log, metrics }: RouteContext,
  error: Failure,
  request: FastifyRequest,
  reply: FastifyReply,
): FastifyReply {
  const code = error instanceof Unavailable ? 503 : (error.statusCode ?? 500);
  if (code === 500) log.error({ err: error }, 'could not answer a request');
  else if (code === 503) logUnavailable(log, bodyOf(request).requester, error.message);
  else logRejection(log, request.ip, error.message, code);
  if (code !== 500) metrics.badRequests.inc();
  const detail = error instanceof Rejection && error.detail ? `: ${error.detail}` : '';
  const message = printable(error.message + detail, 1000);
  if (code !== 503) return reply.code(code).send({ message });
  // The API server then sends the request again. After any other 503 it has too little time left for that.
  if (bodyOf(request).isDropped) reply.header('retry-after', '1');
  // The API server passes the message on to its client only if it comes in a Status.
  return reply.code(code).send({ apiVersion: 'v1', kind: 'Status', status: 'Failure', code, message });
}

export function answerUnknownRoute(log: Logger, { ip }: FastifyRequest, reply: FastifyReply): void {
  const message = 'no such route; POST an AdmissionReview to /mutate or /validate';
  logRejection(log, ip, message, 404);
  reply.code(404).send({ message });
}
