// What the operator looks at before its first write, so that a slip in its flags harms no working installation.
import { isDeepStrictEqual } from 'node:util';
import { hasStatus } from '../cluster/errors.ts';
import { inCluster } from '../install/installation.ts';
import { ADD_ONS, OPERATOR, WEBHOOK } from '../install/inventory.ts';
import { podOf } from '../install/live/deployment.ts';
import { findInstallation } from '../install/live/locate.ts';
import { type InstallContext, read, readMetadata } from '../install/live/objects.ts';
import type { InCluster } from '../install/settings.ts';
import { DEFAULT_SETTINGS } from '../install/values.ts';
import { deployment } from '../install/workload.ts';
import { valueAt } from '../schema/value.ts';
import { series } from '../text/phrases.ts';
import { printable } from '../text/printable.ts';
import { isAutoscaled } from './ownership.ts';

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
  const isAlive = await Promise.all(
    [WEBHOOK, OPERATOR].map((one) => readMetadata(there, one.deployment)),
  ).then(
    (deployments) => deployments.some(Boolean),
    (error: unknown) => {
      if (!hasStatus(error, 403)) throw error;
      return found.isRegistered;
    },
  );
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
    await cluster.request({ method: 'GET', path: `/apis/${apiVersion}`, signal }).catch((error: unknown) => {
      if (!hasStatus(error, 404)) throw error;
      throw new Error(`the cluster has no ${apiVersion}, so nothing was changed; ${advice}`);
    });
  }
}

/** What the live Deployment was given, and `settings` would return to its default. */
async function droppedSettings(context: InstallContext, settings: InCluster): Promise<string[]> {
  const live = await read(context, WEBHOOK.deployment);
  if (!live) return [];
  const next = settingsIn(deployment(settings));
  const standard = settingsIn(deployment({ ...DEFAULT_SETTINGS, namespace: settings.namespace }));
  const isStandard = (name: string, value: unknown): boolean => isDeepStrictEqual(value, standard.get(name));
  return [...settingsIn(live)]
    .filter(([name, value]) => !isStandard(name, value) && isStandard(name, next.get(name)))
    .filter(([name]) => name !== '--cert-dir' && !(name === 'replicas' && isAutoscaled(live)))
    .map(([name, value]) =>
      printable(name === '--policy' ? 'policy' : name.startsWith('--') ? String(value) : name),
    );
}

/** By the name of the flag or the value. */
function settingsIn(object: object): Map<string, unknown> {
  const { pod, container } = podOf(object);
  const podFields = [
    'affinity',
    'hostNetwork',
    'imagePullSecrets',
    'nodeSelector',
    'priorityClassName',
    'tolerations',
  ];
  return new Map([
    ...container.args.map((arg): [string, unknown] => [arg.replace(/=.*/s, ''), arg]),
    ...podFields.map((field): [string, unknown] => [field, pod[field]]),
    ['replicas', ['spec', 'replicas'].reduce(valueAt, object)],
    ['resources', container.resources],
    ['extraEnv', container.env],
  ]);
}
