// The operator's own objects. It shares a namespace with the webhook that it installs.
import { PROBE_NAME } from '../admission/probe.ts';
import { hookAction } from '../kinds/hook-action/index.ts';
import type { AccessRule } from '../webhook/tls/names.ts';
import { ourCrds } from './crds.ts';
import { withCommonMetadata } from './installation.ts';
import {
  AGGREGATED_ROLES,
  CONFIGURATIONS,
  type Entry,
  entryOf,
  namespaceEntry,
  OPERATOR,
  SECRETS,
  WEBHOOK,
} from './inventory.ts';
import { header, type Manifest, nonEmpty, type WithSpec } from './manifest.ts';
import { mergePatch } from './operator/difference.ts';
import { commonContainer, commonPod, containerPorts, nodeAffinityOf, selectorLabels } from './pod.ts';
import { accountWith, aggregatedRoles, type Permissions, webhookPermissions } from './rbac.ts';
import type { InCluster } from './settings.ts';
import { DEFAULT_VALUES } from './values.ts';

/** On the operator's pod: the image to install. Unlike a variable, kustomize can be pointed at this alone. */
export const IMAGE_ANNOTATION = 'stagedoor.internal/image';

/** With `resourceNames`, `create` allows a server-side apply of that name and no POST. */
const KEEP = ['get', 'list', 'watch', 'create', 'patch'];

/** A process with a longer argument cannot start on Linux. */
const MAX_ARGUMENT_KIB = 127;

/** The aggregated roles are printed too. To create them itself, the operator would need all that they grant. */
export function operatorInstallation(settings: InCluster): Manifest[] {
  const { namespace } = settings;
  const own = [
    ...accountWith(operatorPermissions(namespace), OPERATOR, namespace),
    ...(settings.aggregatedRoles ? aggregatedRoles() : []),
    operatorDeployment(settings),
  ];
  return [header(namespaceEntry(namespace)), ...withCommonMetadata(own, settings)];
}

/** The same for all values, since the operator prunes the objects that other values left. */
function operatorPermissions(namespace: string): Permissions {
  const { clusterRole, clusterBinding, account, service, deployment } = WEBHOOK;
  const always = [account, service, deployment];
  const optional = Object.values(WEBHOOK).filter((entry) => entry.namespaced && !always.includes(entry));
  // RBAC lets it grant only what it holds. The alternative, `escalate`, would let it grant anything.
  const granted = webhookPermissions('self-managed');
  return {
    cluster: [
      ...rulesByName([namespaceEntry(namespace)], ['get', 'list', 'watch', 'patch']),
      ...rulesByName([...ourCrds().map(entryOf), clusterRole, clusterBinding], KEEP),
      // On OpenShift, only someone who may delete an object may give it an owner.
      ...rulesByName(CONFIGURATIONS, [...KEEP, 'delete']),
      ...rulesByName([OPERATOR.clusterRole], ['get']),
      ...rulesByName(Object.values(AGGREGATED_ROLES), ['get', 'delete']),
      ...granted.cluster,
    ],
    namespace: [
      ...rulesByName(always, KEEP),
      ...rulesByName(optional, [...KEEP, 'delete']),
      ...rulesByName(Object.values(SECRETS), ['get', 'delete']),
      ...rulesByName([OPERATOR.lease], ['get', 'create', 'patch', 'delete']),
      { apiGroups: [''], resources: ['events'], verbs: ['create', 'patch'] },
      // For the dry run with which `--once` and `status` see that the webhook answers.
      {
        apiGroups: [hookAction.group],
        resources: [hookAction.resource],
        resourceNames: [PROBE_NAME],
        verbs: ['create', 'patch'],
      },
      ...granted.namespace,
    ],
  };
}

/** One rule for each resource. */
function rulesByName(entries: Entry[], verbs: string[]): AccessRule[] {
  const types = new Map(entries.map(({ resource, apiVersion }) => [resource, apiVersion]));
  return [...types].map(([resource, apiVersion]) => ({
    apiGroups: [apiVersion.replace(/\/?[^/]*$/, '')],
    resources: [resource],
    resourceNames: entries.filter((entry) => entry.resource === resource).map(({ name }) => name),
    verbs,
  }));
}

function operatorDeployment(settings: InCluster): WithSpec {
  const labels = selectorLabels('operator');
  const fieldPath = `metadata.annotations['${IMAGE_ANNOTATION}']`;
  const container = {
    name: 'operator',
    ...commonContainer(settings),
    args: operatorArguments(settings),
    env: [{ name: 'STAGEDOOR_IMAGE', valueFrom: { fieldRef: { fieldPath } } }],
    ports: containerPorts({ probes: DEFAULT_VALUES.probePort }),
    resources: { requests: { cpu: '10m', memory: '96Mi' }, limits: { memory: '256Mi' } },
  };
  return {
    ...header(OPERATOR.deployment, settings.namespace),
    spec: {
      // Two releases side by side would undo each other's work.
      replicas: 1,
      strategy: { type: 'Recreate' },
      selector: { matchLabels: labels },
      template: {
        metadata: { labels, annotations: { [IMAGE_ANNOTATION]: settings.image } },
        spec: {
          serviceAccountName: OPERATOR.account.name,
          containers: [container],
          affinity: nonEmpty({ nodeAffinity: nodeAffinityOf(settings) }),
          ...commonPod(settings),
        },
      },
    },
  };
}

/** The values travel in an argument, so that changing them restarts the operator. */
function operatorArguments({ namespace, ...values }: InCluster): string[] {
  // A patch, so that a default which was removed stays removed. The image travels in an annotation.
  const changed = mergePatch({ ...DEFAULT_VALUES, image: values.image }, values);
  // The kubelet would expand $(NAME), which is meant for the webhook's pod.
  const json = JSON.stringify(changed).replaceAll('$', '\\u0024');
  if (Buffer.byteLength(json) > MAX_ARGUMENT_KIB * 1024)
    throw new Error(`the operator can carry at most ${MAX_ARGUMENT_KIB} KiB of values`);
  return [
    'operator',
    '--host=::',
    `--namespace=${namespace}`,
    ...(json === '{}' ? [] : [`--values-json=${json}`]),
  ];
}
