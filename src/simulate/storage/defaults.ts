// The few things that the API server fills in for a built-in kind, and that Stages select on or print.
import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../../schema/value.ts';
import { at, type JsonObject, listAt, recordAt, textAt, timestamp, withFields } from '../json.ts';

const REPLICATED = (): JsonObject => ({ spec: { replicas: 1 } });

/** By kind: what a new object gets, where it does not have it. */
const ON_CREATE = new Map<string, (object: JsonObject) => JsonObject>([
  ['Pod', newPod],
  ['Service', () => ({ spec: { type: 'ClusterIP', sessionAffinity: 'None' } })],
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
  ['Deployment', REPLICATED],
  ['ReplicaSet', REPLICATED],
  ['StatefulSet', REPLICATED],
  [
    'Job',
    (job) => ({
      spec: {
        parallelism: 1,
        backoffLimit: 6,
        suspend: false,
        ...(at(job, 'spec', 'parallelism') === undefined && { completions: 1 }),
      },
    }),
  ],
]);

export function withCreateDefaults(kind: string, object: JsonObject): JsonObject {
  return fill(object, ON_CREATE.get(kind)?.(object) ?? {});
}

/** Adds what is missing, at any depth. */
export function fill(object: JsonObject, defaults: JsonObject): JsonObject {
  const filled = Object.entries(defaults).map(([name, fallback]): [string, unknown] => {
    const value = at(object, name);
    return [name, isRecord(value) && isRecord(fallback) ? fill(value, fallback) : (value ?? fallback)];
  });
  return withFields(object, Object.fromEntries(filled));
}

function newPod(pod: JsonObject): JsonObject {
  const tolerations = ['not-ready', 'unreachable'].map((taint) => ({
    key: `node.kubernetes.io/${taint}`,
    operator: 'Exists',
    effect: 'NoExecute',
    tolerationSeconds: 300,
  }));
  // KWOK only plays on a Pod that is bound to one of its Nodes.
  return {
    spec: { nodeName: 'node-0', tolerations },
    status: { phase: 'Pending', qosClass: qosClassOf(pod) },
  };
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
  if (kind === 'Node' && !status.allocatable)
    return fill(object, { status: { allocatable: status.capacity } });
  if (kind === 'PersistentVolume' && old.status && status.phase !== at(old, 'status', 'phase'))
    return { ...object, status: { ...status, lastPhaseTransitionTime: timestamp(now) } };
  return object;
}

function podSpec(spec: JsonObject): JsonObject {
  const lists = CONTAINER_LISTS.filter((list) => list in spec).map((list): [string, unknown] => [
    list,
    listAt(spec, list).map((container) =>
      fill(recordAt(container), {
        imagePullPolicy: /^[^:@]*$|:latest$/.test(textAt(container, 'image')) ? 'Always' : 'IfNotPresent',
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
