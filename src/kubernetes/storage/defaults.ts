// The few things that the API server fills in for a built-in kind, and that Stages select on or print.
import { isDeepStrictEqual } from 'node:util';
import { isRecord, setField } from '../../core/record.ts';
import { at, type JsonObject, listAt, recordAt, textAt, timestamp, withFields } from '../json.ts';
import { valueAt } from '../schema/value.ts';
import { merge } from './patches.ts';

/** By kind: what a new object gets, where it does not have it. */
const ON_CREATE = new Map<string, (object: JsonObject) => JsonObject>([
  ['Pod', newPod],
  ['Service', newService],
  ['PersistentVolumeClaim', () => ({ spec: { volumeMode: 'Filesystem' }, status: { phase: 'Pending' } })],
  [
    'PersistentVolume',
    () => ({
      spec: { volumeMode: 'Filesystem', persistentVolumeReclaimPolicy: 'Retain' },
      status: { phase: 'Pending' },
    }),
  ],
  [
    'Namespace',
    (namespace) => ({
      metadata: { labels: { 'kubernetes.io/metadata.name': at(namespace, 'metadata', 'name') } },
      spec: { finalizers: ['kubernetes'] },
      status: { phase: 'Active' },
    }),
  ],
  ['Deployment', newDeployment],
  ['ReplicaSet', () => ({ spec: { replicas: 1 } })],
  [
    'StatefulSet',
    () => ({ spec: { replicas: 1, revisionHistoryLimit: 10, podManagementPolicy: 'OrderedReady' } }),
  ],
  [
    'Job',
    (job) => ({
      spec: {
        parallelism: 1,
        backoffLimit: 6,
        suspend: false,
        completionMode: 'NonIndexed',
        ...(at(job, 'spec', 'parallelism') === undefined && { completions: 1 }),
      },
    }),
  ],
]);

export function withCreateDefaults(kind: string, object: JsonObject): JsonObject {
  const filled = fill(object, ON_CREATE.get(kind)?.(object) ?? {});
  return kind === 'Service' ? withPorts(filled) : filled;
}

/** Adds what is missing, at any depth. */
export function fill(object: JsonObject, defaults: JsonObject): JsonObject {
  const filled = {};
  for (const name of Object.keys(defaults)) {
    const [value, fallback] = [valueAt(object, name), defaults[name]];
    setField(
      filled,
      name,
      isRecord(value) && isRecord(fallback) ? fill(value, fallback) : (value ?? fallback),
    );
  }
  return withFields(object, filled);
}

function newPod(pod: JsonObject): JsonObject {
  const tolerations = ['not-ready', 'unreachable'].map((taint) => ({
    key: `node.kubernetes.io/${taint}`,
    operator: 'Exists',
    effect: 'NoExecute',
    tolerationSeconds: 300,
  }));
  // A Pod that has been stored, and still has no account, comes from a cluster that gives none.
  const isStored = textAt(pod, 'metadata', 'creationTimestamp') !== '';
  return {
    spec: {
      // KWOK only plays on a Pod that is bound to one of its Nodes.
      nodeName: 'node-0',
      serviceAccountName: isStored ? undefined : 'default',
      priority: 0,
      preemptionPolicy: 'PreemptLowerPriority',
      tolerations,
    },
    status: { phase: 'Pending', qosClass: qosClassOf(pod) },
  };
}

function newDeployment(deployment: JsonObject): JsonObject {
  const rolls = at(deployment, 'spec', 'strategy', 'type') !== 'Recreate';
  const rollingUpdate = { maxSurge: '25%', maxUnavailable: '25%' };
  const strategy = rolls ? { type: 'RollingUpdate', rollingUpdate } : undefined;
  return { spec: { replicas: 1, strategy, revisionHistoryLimit: 10, progressDeadlineSeconds: 600 } };
}

const CLUSTER_IP = '10.96.0.2';
const FIRST_NODE_PORT = 30_000;

function newService(service: JsonObject): JsonObject {
  const { type = 'ClusterIP', clusterIP = CLUSTER_IP } = recordAt(service, 'spec');
  const addresses = {
    clusterIP,
    clusterIPs: [clusterIP],
    ipFamilies: ['IPv4'],
    internalTrafficPolicy: 'Cluster',
  };
  return {
    spec: {
      type,
      sessionAffinity: 'None',
      ...(type !== 'ExternalName' && addresses),
      ...(isOnNodes(service) && { externalTrafficPolicy: 'Cluster' }),
    },
  };
}

function withPorts(service: JsonObject): JsonObject {
  const spec = recordAt(service, 'spec');
  const allocates = isOnNodes(service) && spec.allocateLoadBalancerNodePorts !== false;
  const ports = listAt(spec, 'ports').map((port, index) =>
    fill(recordAt(port), {
      targetPort: at(port, 'port'),
      nodePort: allocates ? FIRST_NODE_PORT + index : undefined,
    }),
  );
  return ports.length > 0 ? { ...service, spec: { ...spec, ports } } : service;
}

function isOnNodes(service: JsonObject): boolean {
  return ['NodePort', 'LoadBalancer'].includes(textAt(service, 'spec', 'type'));
}

function qosClassOf(pod: JsonObject): string {
  const amounts = CONTAINER_LISTS.flatMap((list) => listAt(pod, 'spec', list)).flatMap((container) =>
    ['cpu', 'memory'].map((name) =>
      ['limits', 'requests'].map((bound) => at(container, 'resources', bound, name)),
    ),
  );
  if (amounts.flat().every((amount) => amount === undefined)) return 'BestEffort';
  const isGuaranteed = amounts.every(([limit, request = limit]) => limit !== undefined && limit === request);
  return isGuaranteed ? 'Guaranteed' : 'Burstable';
}

export const CONTAINER_LISTS = ['initContainers', 'containers'];

const POD_SPEC = {
  restartPolicy: 'Always',
  dnsPolicy: 'ClusterFirst',
  schedulerName: 'default-scheduler',
  terminationGracePeriodSeconds: 30,
  enableServiceLinks: true,
  securityContext: {},
};

/** What every write fills in, the first one too. */
export function withWriteDefaults(
  kind: string,
  object: JsonObject,
  old: JsonObject,
  now: number,
): JsonObject {
  const status = recordAt(object, 'status');
  if (kind === 'Pod') {
    const spec = object.spec === old.spec ? object.spec : podSpec(recordAt(object, 'spec'));
    return { ...object, spec, status: fill(withPodIPs(status), { qosClass: at(old, 'status', 'qosClass') }) };
  }
  if (kind === 'Service' && object.status !== old.status) return withIpModes(object);
  if (kind === 'Job' && Object.keys(recordAt(object, 'metadata', 'labels')).length === 0)
    return fill(object, { metadata: { labels: at(object, 'spec', 'template', 'metadata', 'labels') } });
  if (kind === 'Node' && !status.allocatable)
    return fill(object, { status: { allocatable: status.capacity } });
  if (kind === 'PersistentVolume' && old.status && status.phase !== at(old, 'status', 'phase'))
    return { ...object, status: { ...status, lastPhaseTransitionTime: timestamp(now) } };
  return object;
}

function withIpModes(service: JsonObject): JsonObject {
  const ingress = listAt(service, 'status', 'loadBalancer', 'ingress').map((one) =>
    at(one, 'ip') ? fill(recordAt(one), { ipMode: 'VIP' }) : one,
  );
  return ingress.length > 0 ? merge(service, { status: { loadBalancer: { ingress } } }) : service;
}

function podSpec(spec: JsonObject): JsonObject {
  const lists = [...CONTAINER_LISTS, 'ephemeralContainers']
    .filter((list) => list in spec)
    .map((list): [string, unknown] => [
      list,
      listAt(spec, list).map((container) =>
        fill(recordAt(container), {
          imagePullPolicy: /^[^:@]*$|:latest$/.test(textAt(container, 'image')) ? 'Always' : 'IfNotPresent',
          resources: withFields({}, { requests: at(container, 'resources', 'limits') }),
          terminationMessagePath: '/dev/termination-log',
          terminationMessagePolicy: 'File',
        }),
      ),
    ]);
  return fill({ ...spec, ...Object.fromEntries(lists) }, POD_SPEC);
}

/** `podIP` is the first of `podIPs`, and wins where they disagree. */
function withPodIPs(status: JsonObject): JsonObject {
  const first = at(status, 'podIPs', 0, 'ip');
  if (isDeepStrictEqual(status.podIP, first)) return status;
  return status.podIP ? { ...status, podIPs: [{ ip: status.podIP }] } : { ...status, podIP: first };
}
