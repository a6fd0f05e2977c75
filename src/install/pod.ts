// What the webhook's pods and the operator's have in common.
import type { V1Container, V1NodeAffinity, V1PodSpec, V1Probe } from './kubernetes.ts';
import { LABELS } from './manifest.ts';

const PROBE_PORT = 8080;

/** These are each Deployment's selector, which is immutable: they must stay the same in every release. */
export function podLabels(component: 'webhook' | 'operator'): Record<string, string> {
  return { ...LABELS, 'app.kubernetes.io/component': component };
}

/** On one of KWOK's fake nodes a pod turns ready with nothing running. */
export const REAL_NODES: V1NodeAffinity = {
  requiredDuringSchedulingIgnoredDuringExecution: {
    nodeSelectorTerms: [{ matchExpressions: [{ key: 'type', operator: 'NotIn', values: ['kwok'] }] }],
  },
};

export const POD: Partial<V1PodSpec> = {
  // The kubelet would otherwise set STAGEDOOR_PORT, after our Service.
  enableServiceLinks: false,
  // No user id: OpenShift assigns one, and elsewhere the image's own is used.
  securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
  // In a cluster of fake nodes, the control plane may have the only real ones.
  tolerations: ['control-plane', 'master'].map((role) => ({
    key: `node-role.kubernetes.io/${role}`,
    operator: 'Exists',
    effect: 'NoSchedule',
  })),
};

export const PROBES = { name: 'probes', containerPort: PROBE_PORT, protocol: 'TCP' };

export const CONTAINER: Partial<V1Container> = {
  // Also for `latest`, so that an image which was loaded into the nodes is found.
  imagePullPolicy: 'IfNotPresent',
  readinessProbe: probe('/readyz', { periodSeconds: 2 }),
  // Slow to give up: a restart cures a hang, but only makes overload worse.
  livenessProbe: probe('/healthz', { periodSeconds: 10, failureThreshold: 6 }),
  terminationMessagePolicy: 'FallbackToLogsOnError',
  securityContext: {
    allowPrivilegeEscalation: false,
    readOnlyRootFilesystem: true,
    capabilities: { drop: ['ALL'] },
  },
};

function probe(path: string, pace: V1Probe): V1Probe {
  return { httpGet: { path, port: PROBES.name }, timeoutSeconds: 5, ...pace };
}
