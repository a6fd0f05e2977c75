// An upgrade remembers no flag or value, so this reads the earlier ones back from the installed objects.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { printable } from '../../core/wording.ts';
import { at } from '../../kubernetes/json.ts';
import { WEBHOOK } from '../inventory.ts';
import { podOf, rolloutOf } from '../live/deployment.ts';
import { type InstallContext, read } from '../live/objects.ts';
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

/** What the installation was given, and `settings` would return to its default. */
export async function droppedSettings(context: InstallContext, settings: InCluster): Promise<string[]> {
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
    ['replicas', at(object, 'spec', 'replicas')],
    ['resources', container.resources],
    ['podSecurityContext', pod.securityContext],
    ['securityContext', container.securityContext],
    ['topologySpreadConstraints', constraints.parse(pod.topologySpreadConstraints)],
    ['extraEnv', container.env],
  ]);
}
