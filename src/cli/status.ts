import { Command } from 'commander';
import { DEFAULTS } from '../install/settings.ts';
import { findNamespace } from '../operator/locate.ts';
import { examine } from '../operator/status/examine.ts';
import { formatReport } from '../operator/status/report.ts';
import { type ClusterFlags, connectTo, contextFlag, kubeconfigFlag } from './cluster-flags.ts';
import { EXIT } from './exit.ts';
import { foundNamespaceFlag } from './installation-flags.ts';

export const command = new Command('status')
  .summary('say whether admission reaches the webhook')
  .description(
    'Proves with dry-run writes that admission reaches stagedoor. If it does not, it says why and exits with 1.',
  )
  .addOption(kubeconfigFlag())
  .addOption(contextFlag())
  .addOption(foundNamespaceFlag('where to look, if the cluster does not say'))
  .addHelpText('after', '\nExample:\n  stagedoor status --context staging')
  .action(status);

async function status(flags: ClusterFlags & { namespace?: string }): Promise<void> {
  const cluster = await connectTo(flags);
  // There is one installation in a cluster, and the probes would reach it whatever was asked for.
  const site = {
    cluster,
    namespace: (await findNamespace(cluster)) ?? flags.namespace ?? DEFAULTS.namespace,
  };
  const report = await examine(site);
  process.stdout.write(formatReport(report, site));
  if (report.faults.length > 0) process.exitCode = EXIT.refused;
}
