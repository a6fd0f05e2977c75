import { Command } from 'commander';
import { uninstall } from '../install/uninstall.ts';
import { type ClusterFlags, connectTo, contextFlag, kubeconfigFlag } from './cluster-flags.ts';
import { foundNamespaceFlag } from './flags.ts';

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
  await uninstall(await connectTo(flags), flags.namespace, (line) => process.stdout.write(`${line}\n`));
}
