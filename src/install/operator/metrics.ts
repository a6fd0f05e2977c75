// A process runs one operator, so its metrics live in prom-client's default registry.
// Every label's value comes from a fixed set of our own.
import { Counter, Gauge } from 'prom-client';
import type { Operator } from './operator.ts';

export const events = new Counter({
  name: 'stagedoor_operator_events_total',
  help: 'Changes and failures, by object and by the reason of their Event.',
  labelNames: ['kind', 'name', 'reason'],
});

export const apiCalls = new Counter({
  name: 'stagedoor_operator_api_calls_total',
  help: 'Calls to the API server, by method and HTTP status.',
  labelNames: ['method', 'code'],
});

export function registerGauges(operator: Operator): void {
  const pending: Gauge = new Gauge({
    name: 'stagedoor_operator_pending_objects',
    help: 'Objects that are not yet as they should be.',
    collect: () => pending.set(operator.pending().length),
  });
  const paused: Gauge = new Gauge({
    name: 'stagedoor_operator_paused',
    help: 'Whether repairs are paused.',
    collect: () => paused.set(Number(operator.isPaused)),
  });
}
