// The webhook's Deployment, and the objects around it.
import { createHash } from 'node:crypto';
import { SECRET_NAMES } from '../tls/names.ts';
import { WEBHOOK } from './inventory.ts';
import { servingAnnotations } from './issuers.ts';
import type {
  V1ConfigMap,
  V1Container,
  V1Deployment,
  V1PodDisruptionBudget,
  V1PodSpec,
  V1Service,
  V1Volume,
} from './kubernetes.ts';
import { header, type Manifest } from './manifest.ts';
import { CONTAINER, POD, podLabels, PROBES, REAL_NODES } from './pod.ts';
import { clusterHas, type InCluster } from './settings.ts';
import { SERVICE_PORT } from './webhooks.ts';

const HTTPS = { name: 'https', containerPort: 8443, protocol: 'TCP' };
const SELECTOR = { matchLabels: podLabels('webhook') };

/** Each volume is mounted here, under its own name. */
const MOUNTS = '/etc/stagedoor';
const POLICY_FILE = 'policy.yaml';
export const POLICY_ANNOTATION = 'stagedoor.internal/policy-sha256';

/** Time for a pod's removal from the Service to reach every API server. */
const SHUTDOWN_DELAY_SECONDS = 10;
/** The delay, then up to 10 s for the requests in flight, and as much again to spare. */
const GRACE_SECONDS = 30;

export function deployment(settings: InCluster): Manifest & V1Deployment {
  const { namespace, replicas, policy } = settings;
  // The file is read once, at start-up, so a change to it has to change the pods.
  const annotations = policy !== undefined && {
    annotations: { [POLICY_ANNOTATION]: createHash('sha256').update(policy).digest('hex') },
  };
  return {
    ...header(WEBHOOK.deployment, namespace),
    spec: {
      replicas,
      selector: SELECTOR,
      strategy: { type: 'RollingUpdate', rollingUpdate: { maxUnavailable: 0, maxSurge: 1 } },
      template: { metadata: { labels: SELECTOR.matchLabels, ...annotations }, spec: pod(settings) },
    },
  };
}

function pod(settings: InCluster): V1PodSpec {
  const { nodeSelector, pullSecrets } = settings;
  const volumes = volumesOf(settings);
  const apart = { labelSelector: SELECTOR, topologyKey: 'kubernetes.io/hostname' };
  return {
    serviceAccountName: WEBHOOK.account.name,
    containers: [container(settings, volumes)],
    ...(volumes.length > 0 && { volumes }),
    ...(pullSecrets.length > 0 && { imagePullSecrets: pullSecrets.map((name) => ({ name })) }),
    ...(Object.keys(nodeSelector).length > 0 && { nodeSelector }),
    affinity: {
      nodeAffinity: REAL_NODES,
      // Only preferred, so that a cluster with one real node can run both replicas.
      podAntiAffinity: {
        preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 100, podAffinityTerm: apart }],
      },
    },
    terminationGracePeriodSeconds: GRACE_SECONDS,
    ...POD,
  };
}

function container(settings: InCluster, volumes: V1Volume[]): V1Container {
  const volumeMounts = volumes.map(({ name }) => ({ name, mountPath: `${MOUNTS}/${name}`, readOnly: true }));
  return {
    name: 'webhook',
    image: settings.image,
    args: argumentsOf(settings),
    ports: [HTTPS, PROBES],
    // No CPU limit: throttling would show in every write's latency.
    resources: { requests: { cpu: '50m', memory: '128Mi' }, limits: { memory: '512Mi' } },
    ...(volumes.length > 0 && { volumeMounts }),
    ...CONTAINER,
  };
}

function argumentsOf({ tls, namespace, policy, warnOnly }: InCluster): string[] {
  return [
    'serve',
    '--host=::',
    `--tls=${tls}`,
    tls === 'self-managed' ? `--namespace=${namespace}` : `--cert-dir=${MOUNTS}/tls`,
    '--cluster',
    `--shutdown-delay=${SHUTDOWN_DELAY_SECONDS}`,
    ...(policy === undefined ? [] : [`--policy=${MOUNTS}/policy/${POLICY_FILE}`]),
    ...(warnOnly ? ['--warn-only'] : []),
  ];
}

function volumesOf({ tls, policy }: InCluster): V1Volume[] {
  return [
    ...(tls === 'self-managed' ? [] : [{ name: 'tls', secret: { secretName: SECRET_NAMES[tls] } }]),
    ...(policy === undefined ? [] : [{ name: 'policy', configMap: { name: WEBHOOK.policy.name } }]),
  ];
}

export function policyMap(policy: string, namespace: string): Manifest & V1ConfigMap {
  return { ...header(WEBHOOK.policy, namespace), data: { [POLICY_FILE]: policy } };
}

export function service(settings: InCluster): Manifest & V1Service {
  return {
    ...header(WEBHOOK.service, settings.namespace, servingAnnotations(settings)),
    spec: {
      selector: SELECTOR.matchLabels,
      ports: [{ name: HTTPS.name, port: SERVICE_PORT, targetPort: HTTPS.name, protocol: 'TCP' }],
    },
  };
}

/** Never the reason why a node cannot be drained: not with one replica, nor with pods that crash. */
export function disruptionBudget(settings: InCluster): Manifest & V1PodDisruptionBudget {
  return {
    ...header(WEBHOOK.budget, settings.namespace),
    spec: {
      selector: SELECTOR,
      maxUnavailable: 1,
      ...(clusterHas(settings, 'unhealthyPodEviction') && { unhealthyPodEvictionPolicy: 'AlwaysAllow' }),
    },
  };
}
