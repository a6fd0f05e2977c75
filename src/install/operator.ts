// The operator's own objects. It shares a namespace with the webhook that it installs.
import { PROBE_NAME } from '../admission/probe.ts';
import { hookAction } from '../kinds/hook-action/index.ts';
import type { AccessRule } from '../tls/names.ts';
import { ourCrds } from './crds.ts';
import { crdEntry, type Entry, namespaceEntry, OPERATOR, SECRETS, WEBHOOK } from './inventory.ts';
import type { V1Container, V1Deployment } from './kubernetes.ts';
import { header, type Manifest } from './manifest.ts';
import { CONTAINER, POD, podLabels, PROBES, REAL_NODES } from './pod.ts';
import { accountWith, type Permissions, webhookPermissions } from './rbac.ts';

/** On the operator's pod: the image to install. Unlike a variable, kustomize can be pointed at this alone. */
export const IMAGE_ANNOTATION = 'stagedoor.internal/image';

/** With `resourceNames`, `create` allows a server-side apply of that name and no POST. */
const KEEP = ['get', 'list', 'watch', 'create', 'patch'];

export function operatorInstallation(image: string, namespace: string): Manifest[] {
  return [
    header(namespaceEntry(namespace)),
    ...accountWith(operatorPermissions(namespace), OPERATOR, namespace),
    operatorDeployment(image, namespace),
  ];
}

/** For every `--tls` mode, since it prunes what the others left. */
function operatorPermissions(namespace: string): Permissions {
  const { role, binding, policy, rootIssuer, caIssuer, caCertificate, certificate } = WEBHOOK;
  const optional = [role, binding, policy, rootIssuer, caIssuer, caCertificate, certificate];
  const crds = ourCrds().map(({ metadata }) => crdEntry(metadata.name));
  const always = [...crds, ...Object.values(WEBHOOK).filter((entry) => !optional.includes(entry))];
  const clusterWide = always.filter(({ namespaced }) => !namespaced);
  const local = always.filter(({ namespaced }) => namespaced);
  // RBAC lets it grant only what it holds. The alternative, `escalate`, would let it grant anything.
  const granted = webhookPermissions('self-managed');
  return {
    cluster: [
      ...rulesByName([namespaceEntry(namespace)], ['get', 'list', 'watch', 'patch']),
      ...rulesByName(clusterWide, KEEP),
      ...granted.cluster,
    ],
    namespace: [
      ...rulesByName(local, KEEP),
      ...rulesByName(optional, [...KEEP, 'delete']),
      ...rulesByName(Object.values(SECRETS), ['get', 'delete']),
      { apiGroups: [''], resources: ['events'], verbs: ['create', 'patch'] },
      // For the dry run with which `--once` and `status` prove that the webhook answers.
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

function operatorDeployment(image: string, namespace: string): Manifest & V1Deployment {
  const labels = podLabels('operator');
  const fieldPath = `metadata.annotations['${IMAGE_ANNOTATION}']`;
  const container: V1Container = {
    name: 'operator',
    image,
    args: ['operator', '--host=::', `--namespace=${namespace}`],
    env: [{ name: 'STAGEDOOR_IMAGE', valueFrom: { fieldRef: { fieldPath } } }],
    ports: [PROBES],
    resources: { requests: { cpu: '10m', memory: '96Mi' }, limits: { memory: '256Mi' } },
    ...CONTAINER,
  };
  return {
    ...header(OPERATOR.deployment, namespace),
    spec: {
      // Two releases side by side would undo each other's work.
      replicas: 1,
      strategy: { type: 'Recreate' },
      selector: { matchLabels: labels },
      template: {
        metadata: { labels, annotations: { [IMAGE_ANNOTATION]: image } },
        spec: {
          serviceAccountName: OPERATOR.account.name,
          containers: [container],
          affinity: { nodeAffinity: REAL_NODES },
          ...POD,
        },
      },
    },
  };
}
