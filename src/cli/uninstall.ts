import { Command } from 'commander';
import { findInstallation } from '../install/live/locate.ts';
import { DEFAULT_NAMESPACE } from '../install/settings.ts';
import { uninstall } from '../install/uninstall.ts';
import { type ClusterFlags, connectTo, contextFlag, kubeconfigFlag } from './cluster-flags.ts';
import { foundNamespaceFlag } from './installation-flags.ts';

export const command = new Command('uninstall')
  .summary('remove an installation')
  .description(
    'Stops the operator, then removes the webhook configurations, then the rest. The CRDs, your objects and the namespace stay.',
  )
  .addOption(foundNamespaceFlag('the namespace to clear, if not that of the installation'))
  .addOption(kubeconfigFlag())
  .addOption(contextFlag())
  .addHelpText('after', '\nExample:\n  stagedoor uninstall --context staging')
  .action(remove);

async function remove(flags: ClusterFlags & { namespace?: string }): Promise<void> {
  const say = (line: string): void => void process.stdout.write(`${line}\n`);
  const cluster = await connectTo(flags);
  const found = (await findInstallation(cluster))?.namespace;
  const namespace = flags.namespace ?? found ?? DEFAULT_NAMESPACE;
  const isElsewhere = found !== undefined && found !== namespace;
  const { deleted, failures } = await uninstall({ cluster, namespace }, isElsewhere, say);
  if (failures.length > 0)
    throw new Error(['not everything was removed:', ...failures.map((line) => `  ${line}`)].join('\n'));
  if (isElsewhere) {
    const cleared =
      deleted > 0 ? `cleared namespace ${namespace}` : `found nothing in namespace ${namespace}`;
    say(`${cleared}; the installation in namespace ${found} stays`);
  } else if (deleted === 0) say('found no installation to remove');
  else say('stagedoor is uninstalled; the CRDs and your objects are kept');
}
