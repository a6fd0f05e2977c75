// What the webhook's pods and the operator's have in common.
import { LABELS, nonEmpty, type V1Container, type V1Probe } from './manifest.ts';
import type { Values } from './values.ts';

export const HTTPS_PORT_NAME = 'https';
export const PROBE_PORT_NAME = 'probes';

/** On one of KWOK's fake nodes a pod turns ready with nothing running. */
const REAL_NODE = { key: 'type', operator: 'NotIn', values: ['kwok'] };

/** In a cluster of fake nodes, the control plane may have the only real ones. */
export const CONTROL_PLANE = ['control-plane', 'master'].map((role) => ({
  key: `node-role.kubernetes.io/${role}`,
  operator: 'Exists',
  effect: 'NoSchedule',
}));

/** Kubernetes would leave a pod on a lost node for 300 s. The first toleration that matches counts, so these go last. */
const LOST_NODE = ['unreachable', 'not-ready'].map((state) => ({
  key: `node.kubernetes.io/${state}`,
  operator: 'Exists',
  effect: 'NoExecute',
  tolerationSeconds: 20,
}));

/** These are each Deployment's selector, which is immutable: they must stay the same in every release. */
export function selectorLabels(component: 'webhook' | 'operator'): Record<string, string> {
  return { ...LABELS, 'app.kubernetes.io/component': component };
}

export const SELECTOR = { matchLabels: selectorLabels('webhook') };

export function commonPod(values: Values): object {
  const { nodeSelector, priorityClassName, podSecurityContext, tolerateControlPlane, tolerations } = values;
  const imagePullSecrets = values.imagePullSecrets.map((one) =>
    typeof one === 'string' ? { name: one } : one,
  );
  return {
    ...nonEmpty({ imagePullSecrets, nodeSelector, priorityClassName }),
    // The kubelet would otherwise set STAGEDOOR_PORT, after our Service.
    enableServiceLinks: false,
    securityContext: podSecurityContext,
    tolerations: [...(tolerateControlPlane ? CONTROL_PLANE : []), ...tolerations, ...LOST_NODE],
  };
}

/** The user's node affinity, kept to real nodes. A node need match only one term, so each term says so. */
export function nodeAffinityOf({ affinity: { nodeAffinity }, avoidFakeNodes }: Values): object {
  if (!avoidFakeNodes) return nodeAffinity ?? {};
  const terms = nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [{}];
  const nodeSelectorTerms = terms.map((term) => ({
    ...term,
    matchExpressions: [...(term.matchExpressions ?? []), REAL_NODE],
  }));
  return { ...nodeAffinity, requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } };
}

export function commonContainer({ image, imagePullPolicy, securityContext }: Values): Partial<V1Container> {
  return {
    image,
    imagePullPolicy,
    readinessProbe: probe('/readyz', { periodSeconds: 2 }),
    // Slow to give up: a restart cures a hang, but only makes overload worse.
    livenessProbe: probe('/healthz', { periodSeconds: 10, failureThreshold: 6 }),
    terminationMessagePolicy: 'FallbackToLogsOnError',
    securityContext,
  };
}

export function containerPorts(ports: { [HTTPS_PORT_NAME]?: number; [PROBE_PORT_NAME]: number }): object[] {
  return Object.entries(ports).map(([name, containerPort]) => ({ name, containerPort, protocol: 'TCP' }));
}

function probe(path: string, pace: V1Probe): V1Probe {
  return { httpGet: { path, port: PROBE_PORT_NAME }, timeoutSeconds: 5, ...pace };
}
