import { Command } from 'commander';
import { titleOf } from '../install/live/objects.ts';
import type { InCluster } from '../install/settings.ts';
import { type OperatorEvent, REASONS } from '../operator/events.ts';
import { OperatorMetrics } from '../operator/metrics.ts';
import { installOnce } from '../operator/once.ts';
import { Operator } from '../operator/operator.ts';
import { startProbes } from '../server/probes.ts';
import { type ClusterFlags, connectTo, contextFlag, kubeconfigFlag } from './cluster-flags.ts';
import { hostFlag, logLevelFlag, probePortFlag, seconds } from './flags.ts';
import {
  addFlags,
  admissionFlags,
  inClusterSettings,
  type InstallationFlags,
  podFlags,
} from './installation-flags.ts';
import { createLog } from './log.ts';
import { stopSignal } from './signals.ts';

interface Flags extends InstallationFlags, ClusterFlags {
  once?: boolean;
  timeout: number;
  host: string;
  probePort: number;
  logLevel: string;
}

export const command = new Command('operator')
  .summary('install, and keep it so')
  .description(
    'Applies the objects that "stagedoor manifests" prints, and puts back whatever is deleted or edited.',
  )
  .option('--once', 'install, wait until the webhook answers, and exit')
  .option('--timeout <seconds>', 'how long --once waits', seconds, 300)
  .addOption(kubeconfigFlag())
  .addOption(contextFlag())
  .addHelpText(
    'after',
    '\nExample:\n  stagedoor operator --once --image registry.example.com/stagedoor:0.1.0',
  )
  .action(operate);
addFlags(command, 'What to install:', [...podFlags(), ...admissionFlags()]);
addFlags(command, 'Without --once:', [hostFlag(), probePortFlag(), logLevelFlag()]);

async function operate(flags: Flags): Promise<void> {
  if (flags.image === undefined)
    throw new Error('say which image to install, with --image or STAGEDOOR_IMAGE');
  const settings = await inClusterSettings(flags, flags.image);
  await (flags.once ? install(flags, settings) : keep(flags, settings));
}

/** For a person at a terminal: plain lines, and none twice. */
async function install(flags: Flags, settings: InCluster): Promise<void> {
  const said = new Set<string>();
  const say = (line: string): void => {
    if (!said.has(line)) process.stdout.write(`${line}\n`);
    said.add(line);
  };
  const onEvent = (event: OperatorEvent): void => say(lineFor(event));
  const operator = new Operator(await connectTo(flags), settings, { onEvent, warn: say });
  try {
    await installOnce(operator, flags.timeout, say);
  } finally {
    await operator.stop();
  }
  say(`stagedoor is installed in namespace ${settings.namespace}, and admission reaches it`);
}

async function keep(flags: Flags, settings: InCluster): Promise<void> {
  const stopped = stopSignal();
  const log = createLog(flags.logLevel);
  const metrics = new OperatorMetrics();
  const cluster = await connectTo(flags, (method, code) => metrics.apiCalls.inc({ method, code }));
  const operator = new Operator(cluster, settings, {
    onEvent(event) {
      const { entry, reason } = event;
      const level = reason === 'Failed' ? 'error' : REASONS[reason] === 'Warning' ? 'warn' : 'info';
      log[level]({ kind: entry.kind, name: entry.name, reason }, lineFor(event));
      metrics.count(event);
    },
    warn: (message) => log.warn(message),
  });
  metrics.follow(operator);

  const whyUnready = (): string | undefined => operator.whyUnready();
  const probes = await startProbes({
    host: flags.host,
    port: flags.probePort,
    registry: metrics.registry,
    whyUnready,
  });
  const { image, namespace, tls } = settings;
  log.info({ image, namespace, tls, probePort: probes.port }, 'operating');
  void operator.start();

  log.info({ signal: await stopped }, 'shutting down');
  await operator.stop();
  cluster.close();
  await probes.close();
}

function lineFor({ entry, message }: OperatorEvent): string {
  return `${titleOf(entry)}: ${message}`;
}
