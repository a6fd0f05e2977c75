// The operator as a long-running process, with its log, its probes, its metrics and its Lease.
import type { Logger } from 'pino';
import { Counter, Gauge, type Registry } from 'prom-client';
import type { Cluster } from '../../cluster/cluster.ts';
import { ReconcileLoop } from '../../cluster/reconcile-loop.ts';
import type { CallListener } from '../../cluster/transport.ts';
import { messageOf } from '../../core/wording.ts';
import { apiCallCounter, processRegistry } from '../../webhook/server/metrics.ts';
import { startProbes } from '../../webhook/server/probes.ts';
import type { InCluster } from '../settings.ts';
import { describeEvent, type Listener, REASONS } from './events.ts';
import { Operator } from './operator.ts';

interface RunOptions {
  connect: (onCall: CallListener) => Promise<Cluster>;
  /** It may ask the API server, which may be down when the operator starts. */
  findSettings: (cluster: Cluster) => Promise<InCluster>;
  host: string;
  probePort: number;
  log: Logger;
}

/** Keeps the installation until `stopped` resolves. */
export async function runOperator(options: RunOptions, stopped: Promise<NodeJS.Signals>): Promise<void> {
  const { connect, findSettings, host, probePort, log } = options;
  const registry = processRegistry();
  const cluster = await connect(apiCallCounter('stagedoor_operator_api_calls_total', registry));
  const listener = listenerFor(log, registry);
  const starting = new AbortController();
  let operator: Operator | undefined;

  async function start(): Promise<object> {
    const settings = await findSettings(cluster);
    if (starting.signal.aborted) return {};
    starting.abort();
    operator = new Operator(cluster, settings, listener, 'running');
    registerGauges(operator, registry);
    const { image, namespace, tls } = settings;
    log.info({ image, namespace, tls, probePort: probes.port }, 'operating');
    void operator.start();
    return {};
  }
  function failed(error: unknown): string {
    log.error(`cannot look for an installation, and will try again: ${messageOf(error)}`);
    return messageOf(error);
  }
  const search = new ReconcileLoop({ reconcile: start, failed }, starting.signal);
  const whyUnready = (): string | undefined => search.pending ?? operator?.whyUnready();
  const probes = await startProbes({ host, port: probePort, registry, whyUnready });
  void search.start();

  log.info({ signal: await stopped }, 'shutting down');
  starting.abort();
  await operator?.stop();
  cluster.close();
  await probes.close();
}

function listenerFor(log: Logger, registry: Registry): Listener {
  const events = new Counter({
    name: 'stagedoor_operator_events_total',
    help: 'Changes and failures, by object and by the reason of their Event.',
    labelNames: ['kind', 'name', 'reason'],
    registers: [registry],
  });
  return {
    onEvent(event) {
      const { entry, reason } = event;
      const level = reason === 'Failed' ? 'error' : REASONS[reason] === 'Warning' ? 'warn' : 'info';
      const labels = { kind: entry.kind, name: entry.name, reason };
      log[level](labels, describeEvent(event));
      events.inc(labels);
    },
    warn: (message) => log.warn(message),
  };
}

function registerGauges(operator: Operator, registry: Registry): void {
  const pending: Gauge = new Gauge({
    name: 'stagedoor_operator_pending_objects',
    help: 'Objects that are not yet as they should be.',
    collect: () => pending.set(operator.pending().length),
    registers: [registry],
  });
  const paused: Gauge = new Gauge({
    name: 'stagedoor_operator_paused',
    help: 'Whether repairs are paused.',
    collect: () => paused.set(Number(operator.isPaused)),
    registers: [registry],
  });
}
