import { Command } from 'commander';
import type { Cluster } from '../cluster/cluster.ts';
import { findInstallation } from '../install/live/locate.ts';
import { installOnce } from '../install/operator/once.ts';
import { runOperator } from '../install/operator/run.ts';
import { resolveValues } from '../install/resolve-values.ts';
import { DEFAULT_NAMESPACE, type InCluster } from '../install/settings.ts';
import { type ClusterFlags, connectTo, contextFlag, kubeconfigFlag } from './cluster-flags.ts';
import { foundNamespaceFlag, hostFlag, logLevelFlag, probePortFlag, seconds } from './flags.ts';
import { addFlags, admissionFlags, givenValues, podFlags } from './installation-flags.ts';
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
  stagedoor operator --once --image registry.example.com/stagedoor:0.3.0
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
  const settings = resolveValues(given, DEFAULT_NAMESPACE);
  const findSettings = async (cluster: Cluster): Promise<InCluster> => ({
    ...settings,
    namespace: flags.namespace ?? (await findInstallation(cluster))?.namespace ?? DEFAULT_NAMESPACE,
  });
  if (!flags.once) {
    const { host, probePort, logLevel } = flags;
    const connect = connectTo.bind(null, flags);
    return runOperator({ connect, findSettings, host, probePort, log: createLog(logLevel) }, stopSignal());
  }
  const cluster = await connectTo(flags);
  const print = (line: string): void => void process.stdout.write(`${line}\n`);
  await installOnce(cluster, await findSettings(cluster), flags.timeout, print);
}
