// What the operator looks at before its first write, so that a mistake in its flags harms no working installation.
import { hasStatus, unlessForbidden } from '../../cluster/errors.ts';
import { apiPath } from '../../cluster/paths.ts';
import { series } from '../../core/wording.ts';
import { inCluster } from '../installation.ts';
import { ADD_ONS, OPERATOR, WEBHOOK } from '../inventory.ts';
import { findInstallation } from '../live/locate.ts';
import { type InstallContext, readMetadata } from '../live/objects.ts';
import type { InCluster } from '../settings.ts';
import { droppedSettings } from './dropped-settings.ts';

/** Throws if it would do harm to go on, and otherwise gives warnings. */
export async function preflight(context: InstallContext, settings: InCluster): Promise<string[]> {
  await refuseSecondInstallation(context);
  await requireAddOns(context, settings);
  const dropped = await droppedSettings(context, settings);
  const advice = 'an upgrade keeps only the flags and values that it is given';
  return dropped.length > 0 ? [`this drops the installation's ${series(dropped, 'and')}; ${advice}`] : [];
}

/** It would take the ClusterRoleBinding from pods that are serving, and leave them and their CA key behind. */
async function refuseSecondInstallation(context: InstallContext): Promise<void> {
  const found = await findInstallation(context.cluster);
  if (!found || found.namespace === context.namespace) return;
  const there = { ...context, namespace: found.namespace };
  const reads = [WEBHOOK, OPERATOR].map(({ deployment }) => readMetadata(there, deployment));
  const deployments = await Promise.all(reads).catch(unlessForbidden);
  const isAlive = deployments?.some(Boolean) ?? found.isRegistered;
  if (!isAlive) return;
  throw new Error(
    `stagedoor is installed in namespace ${found.namespace}, and a cluster has room for one installation; ` +
      `pass --namespace ${found.namespace}, or run "stagedoor uninstall" first`,
  );
}

async function requireAddOns({ cluster, signal }: InstallContext, settings: InCluster): Promise<void> {
  const used = inCluster(settings).map(({ apiVersion }) => apiVersion);
  for (const [apiVersion, advice] of ADD_ONS) {
    if (!used.includes(apiVersion)) continue;
    await cluster.request({ method: 'GET', path: apiPath(apiVersion), signal }).catch((error: unknown) => {
      if (!hasStatus(error, 404)) throw error;
      throw new Error(`the cluster has no ${apiVersion}, so nothing was changed; ${advice}`);
    });
  }
}
