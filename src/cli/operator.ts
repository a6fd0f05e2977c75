import { Command } from 'commander';
import type { Logger } from 'pino';
import type { Cluster } from '../cluster/cluster.ts';
import { ReconcileLoop } from '../cluster/reconcile-loop.ts';
import { findInstallation } from '../install/live/locate.ts';
import { DEFAULT_NAMESPACE, type InCluster } from '../install/settings.ts';
import { describeEvent, type Listener, REASONS } from '../install/operator/events.ts';
import { OperatorMetrics } from '../install/operator/metrics.ts';
import { installOnce } from '../install/operator/once.ts';
import { Operator } from '../install/operator/operator.ts';
import { startProbes } from '../webhook/server/probes.ts';
import { messageOf } from '../core/text/phrases.ts';
import { type ClusterFlags, connectTo, contextFlag, kubeconfigFlag } from './cluster-flags.ts';
import { hostFlag, logLevelFlag, probePortFlag, seconds } from './flags.ts';
import {
  addFlags,
  admissionFlags,
  foundNamespaceFlag,
  givenValues,
  podFlags,
  settingsFor,
} from './installation-flags.ts';
import { createLog } from './log.ts';
import { stopSignal } from './signals.ts';

interface Flags extends ClusterFlags {
  namespace?: string;
  once?: boolean;
  timeout: number;
  host: string;
  probePort: number;
  logLevel: string;
}

const EXAMPLES = `
Examples:
  stagedoor operator --once --image registry.example.com/stagedoor:0.2.0
  stagedoor operator --once --values values.yaml`;

export const command = new Command('operator')
  .summary('install, and keep it so')
  .description(
    'Applies the objects that "stagedoor manifests" prints, and puts back whatever is deleted or edited.',
  )
  .option('--once', 'install, wait until the webhook answers, and exit')
  .option('--timeout <seconds>', 'how long --once waits', seconds, 300)
  .addOption(kubeconfigFlag())
  .addOption(contextFlag())
  .addHelpText('after', EXAMPLES)
  .action(operate);
addFlags(command, 'What to install:', [
  ...podFlags(),
  foundNamespaceFlag(`by default that of the cluster's installation, or else ${DEFAULT_NAMESPACE}`),
  ...admissionFlags(),
]);
addFlags(command, 'For the operator itself, without --once:', [hostFlag(), probePortFlag(), logLevelFlag()]);

async function operate(flags: Flags): Promise<void> {
  const given = await givenValues(command);
  if (given.image === undefined)
    throw new Error('say which image to install, with --image or STAGEDOOR_IMAGE');
  const settings = settingsFor(given, DEFAULT_NAMESPACE);
  if (!flags.once) return keep(flags, settings);
  const cluster = await connectTo(flags);
  const print = (line: string): void => void process.stdout.write(`${line}\n`);
  await installOnce(cluster, await located(settings, flags, cluster), flags.timeout, print);
}

async function located(settings: InCluster, flags: Flags, cluster: Cluster): Promise<InCluster> {
  const namespace = flags.namespace ?? (await findInstallation(cluster))?.namespace ?? DEFAULT_NAMESPACE;
  return { ...settings, namespace };
}

async function keep(flags: Flags, unlocated: InCluster): Promise<void> {
  const stopped = stopSignal();
  const log = createLog(flags.logLevel);
  const metrics = new OperatorMetrics();
  const cluster = await connectTo(flags, (method, code) => metrics.apiCalls.inc({ method, code }));
  let operator: Operator | undefined;

  // Finding the namespace takes the API server, which may be down when the operator starts.
  const starting = new AbortController();
  async function start(): Promise<object> {
    const settings = await located(unlocated, flags, cluster);
    if (starting.signal.aborted) return {};
    starting.abort();
    operator = new Operator(cluster, settings, listener(log, metrics), true);
    metrics.follow(operator);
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
  const probes = await startProbes({
    host: flags.host,
    port: flags.probePort,
    registry: metrics.registry,
    whyUnready,
  });
  void search.start();

  log.info({ signal: await stopped }, 'shutting down');
  starting.abort();
  await operator?.stop();
  cluster.close();
  await probes.close();
}

function listener(log: Logger, metrics: OperatorMetrics): Listener {
  return {
    onEvent(event) {
      const { entry, reason } = event;
      const level = reason === 'Failed' ? 'error' : REASONS[reason] === 'Warning' ? 'warn' : 'info';
      log[level]({ kind: entry.kind, name: entry.name, reason }, describeEvent(event));
      metrics.count(event);
    },
    warn: (message) => log.warn(message),
  };
}
