// Every label's value comes from a fixed set of our own.
import { collectDefaultMetrics, Counter, Gauge, Registry } from 'prom-client';
import type { OperatorEvent } from './events.ts';
import type { Operator } from './operator.ts';

export class OperatorMetrics {
  readonly registry = new Registry();
  private readonly registers = [this.registry];

  private readonly events = new Counter({
    name: 'stagedoor_operator_events_total',
    help: 'Changes and failures, by object and by the reason of their Event.',
    labelNames: ['kind', 'name', 'reason'],
    registers: this.registers,
  });

  readonly apiCalls = new Counter({
    name: 'stagedoor_operator_api_calls_total',
    help: 'Calls to the API server, by method and HTTP status.',
    labelNames: ['method', 'code'],
    registers: this.registers,
  });

  constructor() {
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 100 });
  }

  count({ entry: { kind, name }, reason }: OperatorEvent): void {
    this.events.inc({ kind, name, reason });
  }

  follow(operator: Operator): void {
    this.gauge(
      'stagedoor_operator_pending_objects',
      'Objects that are not yet as they should be.',
      () => operator.pending().length,
    );
    this.gauge('stagedoor_operator_paused', 'Whether repairs are paused.', () => Number(operator.isPaused));
  }

  private gauge(name: string, help: string, value: () => number): void {
    const gauge: Gauge = new Gauge({
      name,
      help,
      registers: this.registers,
      collect: () => gauge.set(value()),
    });
  }
}
