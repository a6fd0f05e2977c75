import { Command } from 'commander';
import { findInstallation } from '../install/live/locate.ts';
import { DEFAULT_NAMESPACE } from '../install/settings.ts';
import { examine } from '../install/status/examine.ts';
import { formatReport } from '../install/status/report.ts';
import { podRisks } from '../install/status/risks.ts';
import { type ClusterFlags, connectTo, contextFlag, kubeconfigFlag } from './cluster-flags.ts';
import { EXIT } from './exit.ts';
import { foundNamespaceFlag } from './flags.ts';

export const command = new Command('status')
  .summary('say whether admission reaches the webhook')
  .description(
    'Shows what is installed, and tries a dry-run write of each kind. If admission does not work, it says why and exits with 1.',
  )
  .addOption(kubeconfigFlag())
  .addOption(contextFlag())
  .addOption(foundNamespaceFlag('where to look, if the cluster does not say'))
  .addHelpText('after', '\nExample:\n  stagedoor status --context staging')
  .action(status);

async function status(flags: ClusterFlags & { namespace?: string }): Promise<void> {
  const cluster = await connectTo(flags);
  // There is one installation in a cluster, and the probes would reach it whatever was asked for.
  const context = {
    cluster,
    namespace: (await findInstallation(cluster))?.namespace ?? flags.namespace ?? DEFAULT_NAMESPACE,
  };
  const report = await examine(context);
  const { pods } = report.backend;
  if (pods) report.warnings.push(...(await podRisks(context, pods.limits)));
  process.stdout.write(formatReport(report, context));
  if (report.causes.length > 0) process.exitCode = EXIT.refused;
}
