// What the operator looks at before its first write, so that a mistake in its flags harms no working installation.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { hasStatus, unlessForbidden } from '../../cluster/errors.ts';
import { printable, series } from '../../core/wording.ts';
import { valueAt } from '../../kubernetes/schema/value.ts';
import { inCluster } from '../installation.ts';
import { ADD_ONS, OPERATOR, WEBHOOK } from '../inventory.ts';
import { podOf, rolloutOf } from '../live/deployment.ts';
import { findInstallation } from '../live/locate.ts';
import { type InstallContext, read, readMetadata } from '../live/objects.ts';
import { webhooksOf } from '../live/webhooks.ts';
import { CONTROL_PLANE, nodeAffinityOf } from '../pod.ts';
import type { InCluster } from '../settings.ts';
import { RELEASED_ANTI_AFFINITY } from '../spread.ts';
import { DEFAULT_SETTINGS } from '../values.ts';
import { deployment } from '../workload.ts';
import { isAutoscaled } from './ownership.ts';

/** The values that are fields of the pod under the same name. */
const POD_VALUES = [
  'affinity',
  'hostNetwork',
  'imagePullSecrets',
  'nodeSelector',
  'priorityClassName',
  'tolerations',
];

/** Where the defaults of release 0.2.0 differ from today's. Nobody gave these, so nothing is lost with them. */
const RELEASED_DEFAULTS = new Map<string, unknown>([
  ['affinity', { nodeAffinity: nodeAffinityOf(DEFAULT_SETTINGS), podAntiAffinity: RELEASED_ANTI_AFFINITY }],
  ['tolerations', CONTROL_PLANE],
  [
    'securityContext',
    { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
  ],
]);

/** Without the selectors, which depend on the cluster's version. */
const constraints = z
  .array(z.object({ maxSkew: z.number(), topologyKey: z.string(), whenUnsatisfiable: z.string() }))
  .optional();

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
    await cluster.request({ method: 'GET', path: `/apis/${apiVersion}`, signal }).catch((error: unknown) => {
      if (!hasStatus(error, 404)) throw error;
      throw new Error(`the cluster has no ${apiVersion}, so nothing was changed; ${advice}`);
    });
  }
}

/** What the installation was given, and `settings` would return to its default. */
async function droppedSettings(context: InstallContext, settings: InCluster): Promise<string[]> {
  const live = await read(context, WEBHOOK.deployment);
  if (!live) return [];
  const now = settingsIn(live);
  const next = settingsIn(deployment(settings));
  const standard = settingsIn(deployment({ ...DEFAULT_SETTINGS, namespace: settings.namespace }));
  now.delete('--cert-dir'); // It follows from --tls.
  if (isAutoscaled(live)) now.delete('replicas');
  const isStandard = (name: string, value: unknown): boolean => isDeepStrictEqual(value, standard.get(name));
  const dropped = [...now]
    .filter(([name, value]) => !isDeepStrictEqual(value, RELEASED_DEFAULTS.get(name)))
    .filter(([name, value]) => !isStandard(name, value) && isStandard(name, next.get(name)))
    .map(([name, value]) => (name === '--policy' ? 'policy' : name.startsWith('--') ? String(value) : name));
  // With --warn-only, or before its pods are ready, an installation fails open whatever its failure policy.
  const mayClose = settings.failurePolicy === 'fail' && !now.has('--warn-only') && rolloutOf(live).isComplete;
  if (mayClose && (await failsOpen(context))) dropped.push('--failure-policy=ignore');
  return dropped.map((setting) => printable(setting));
}

async function failsOpen(context: InstallContext): Promise<boolean> {
  const webhooks = webhooksOf(await read(context, WEBHOOK.validating));
  return (
    webhooks.length > 0 &&
    webhooks.every((one) => one.failurePolicy === 'Ignore' && one.clientConfig.caBundle)
  );
}

/** By the name of the flag or the value. */
function settingsIn(object: object): Map<string, unknown> {
  const { pod, container } = podOf(object);
  return new Map([
    ...container.args.map((arg): [string, unknown] => [arg.replace(/=.*/s, ''), arg]),
    ...POD_VALUES.map((field): [string, unknown] => [field, pod[field]]),
    ['replicas', ['spec', 'replicas'].reduce(valueAt, object)],
    ['resources', container.resources],
    ['podSecurityContext', pod.securityContext],
    ['securityContext', container.securityContext],
    ['topologySpreadConstraints', constraints.parse(pod.topologySpreadConstraints)],
    ['extraEnv', container.env],
  ]);
}
