// Every label's value comes from a fixed set of our own, never from a request's text.
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import manifest from '../../../package.json' with { type: 'json' };
import type { Decision } from '../../admission/admit.ts';
import type { Phase } from '../../admission/assess.ts';
import type { CallListener } from '../../cluster/transport.ts';
import { findKind } from '../../kinds/index.ts';

export type Outcome = 'allowed' | 'patched' | 'warned' | 'waived' | 'refused' | 'error';

/** Why a worker process was lost: it hung, it took too much memory, or it ended by itself. */
const RESTART_REASONS = ['time', 'memory', 'exit'] as const;

export type RestartReason = (typeof RESTART_REASONS)[number];

/** From a small hook to the time-out of the webhook configurations. */
const BUCKETS = [0.0001, 0.0005, 0.001, 0.005, 0.025, 0.1, 0.25, 1, 5];

/** A registry that holds Node's own metrics. */
export function processRegistry(): Registry {
  const register = new Registry();
  collectDefaultMetrics({ register, eventLoopMonitoringPrecision: 100 });
  return register;
}

export function apiCallCounter(name: string, registry: Registry): CallListener {
  const calls = new Counter({
    name,
    help: 'Calls to the API server, by method and HTTP status.',
    labelNames: ['method', 'code'],
    registers: [registry],
  });
  return (method, code) => calls.inc({ method, code });
}

export class Metrics {
  readonly registry = processRegistry();
  private readonly registers = [this.registry];

  private readonly reviews = new Counter({
    name: 'stagedoor_reviews_total',
    help: 'AdmissionReviews answered.',
    labelNames: ['phase', 'kind', 'operation', 'outcome'],
    registers: this.registers,
  });

  private readonly latency = new Histogram({
    name: 'stagedoor_review_duration_seconds',
    help: 'Time from a whole request to its answer.',
    labelNames: ['phase'],
    buckets: BUCKETS,
    registers: this.registers,
  });

  private readonly findings = new Counter({
    name: 'stagedoor_findings_total',
    help: 'Findings, by rule and by what came of them.',
    labelNames: ['rule', 'outcome'],
    registers: this.registers,
  });

  readonly badRequests = new Counter({
    name: 'stagedoor_bad_requests_total',
    help: 'Requests that got no review: malformed, too large, or not judged in time.',
    registers: this.registers,
  });

  readonly workerQueue = new Gauge({
    name: 'stagedoor_worker_queue_length',
    help: 'Jobs that wait for the worker process.',
    registers: this.registers,
  });

  readonly workerWait = new Histogram({
    name: 'stagedoor_worker_wait_seconds',
    help: 'Time that a job spent in the queue of the worker process.',
    buckets: BUCKETS,
    registers: this.registers,
  });

  readonly workerRestarts = new Counter({
    name: 'stagedoor_worker_restarts_total',
    help: 'Worker processes that were lost, by reason.',
    labelNames: ['reason'],
    registers: this.registers,
  });

  private readonly build = new Gauge({
    name: 'stagedoor_build_info',
    help: "Always 1. Its label is stagedoor's version.",
    labelNames: ['version'],
    registers: this.registers,
  });

  readonly certificateExpiry = new Gauge({
    name: 'stagedoor_certificate_expiry_timestamp_seconds',
    help: 'When the served certificate or its CA expires, whichever is first; 0 while there is none.',
    registers: this.registers,
  });

  readonly certificateReloads = new Counter({
    name: 'stagedoor_certificate_reloads_total',
    help: 'Certificates taken into service, the first included.',
    registers: this.registers,
  });

  readonly certificateFailures = new Counter({
    name: 'stagedoor_certificate_reload_failures_total',
    help: 'Failures to load or renew a certificate.',
    registers: this.registers,
  });

  readonly countApiCall = apiCallCounter('stagedoor_api_calls_total', this.registry);

  constructor() {
    this.build.set({ version: manifest.version }, 1);
    for (const reason of RESTART_REASONS) this.workerRestarts.inc({ reason }, 0);
  }

  countReview(phase: Phase, decision: Decision, seconds: number): void {
    const { request, summary } = decision;
    const kind = findKind(request.kind)?.kind ?? 'other';
    this.reviews.inc({ phase, kind, operation: request.operation, outcome: outcomeOf(decision) });
    this.latency.observe({ phase }, seconds);
    for (const outcome of ['refused', 'waived', 'warned'] as const) {
      for (const rule of summary?.[outcome].rules ?? []) this.findings.inc({ rule, outcome });
    }
  }
}

export function outcomeOf({ response, summary, error }: Decision): Outcome {
  if (error !== undefined) return 'error';
  if (!response.allowed) return 'refused';
  if (summary?.waived.total) return 'waived';
  if (response.warnings) return 'warned';
  return response.patch ? 'patched' : 'allowed';
}
