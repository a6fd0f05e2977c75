// The operator as a long-running process, with its log, its probes and its Lease.
import type { Logger } from 'pino';
import { collectDefaultMetrics, register } from 'prom-client';
import type { Cluster } from '../../cluster/cluster.ts';
import { ReconcileLoop } from '../../cluster/reconcile-loop.ts';
import { messageOf } from '../../core/wording.ts';
import { startProbes } from '../../webhook/server/probes.ts';
import type { InCluster } from '../settings.ts';
import { describeEvent, type Listener, REASONS } from './events.ts';
import { events, registerGauges } from './metrics.ts';
import { Operator } from './operator.ts';

interface RunOptions {
  cluster: Cluster;
  /** It may ask the API server, which may be down when the operator starts. */
  findSettings: () => Promise<InCluster>;
  host: string;
  probePort: number;
  log: Logger;
}

/** Keeps the installation until `stopped` resolves. */
export async function runOperator(options: RunOptions, stopped: Promise<NodeJS.Signals>): Promise<void> {
  const { cluster, findSettings, host, probePort, log } = options;
  collectDefaultMetrics({ eventLoopMonitoringPrecision: 100 });
  const starting = new AbortController();
  let operator: Operator | undefined;

  async function start(): Promise<object> {
    const settings = await findSettings();
    if (starting.signal.aborted) return {};
    starting.abort();
    operator = new Operator(cluster, settings, listener(log), 'running');
    registerGauges(operator);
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
  const probes = await startProbes({ host, port: probePort, registry: register, whyUnready });
  void search.start();

  log.info({ signal: await stopped }, 'shutting down');
  starting.abort();
  await operator?.stop();
  cluster.close();
  await probes.close();
}

function listener(log: Logger): Listener {
  return {
    onEvent(event) {
      const { entry, reason } = event;
      const level = reason === 'Failed' ? 'error' : REASONS[reason] === 'Warning' ? 'warn' : 'info';
      log[level]({ kind: entry.kind, name: entry.name, reason }, describeEvent(event));
      events.inc({ kind: entry.kind, name: entry.name, reason });
    },
    warn: (message) => log.warn(message),
  };
}
