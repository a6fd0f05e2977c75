// What is true of built-in kinds, but is not in their OpenAPI. Types go by their full Go names.

const CORE = 'io.k8s.api.core.v1.';
const META = 'io.k8s.apimachinery.pkg.apis.meta.v1.';
const APPS = 'io.k8s.api.apps.v1.';
const CONDITION_STATUSES = ['True', 'False', 'Unknown'];
const ADDRESS_TYPES = ['Hostname', 'InternalIP', 'ExternalIP', 'InternalDNS', 'ExternalDNS'];

/** Set by the API server on create, or a struct that Go writes out even when it is empty. */
export const ALWAYS_SET = new Map([
  [
    `${CORE}PodSpec`,
    ['containers', 'restartPolicy', 'dnsPolicy', 'schedulerName', 'terminationGracePeriodSeconds'],
  ],
  [`${CORE}PodStatus`, ['phase', 'qosClass']],
  [`${CORE}NodeStatus`, ['nodeInfo', 'daemonEndpoints']],
  [`${CORE}ServiceSpec`, ['type']],
  [`${CORE}ServiceStatus`, ['loadBalancer']],
  [`${CORE}NamespaceStatus`, ['phase']],
  [`${CORE}PersistentVolumeStatus`, ['phase']],
  [`${CORE}PersistentVolumeClaimStatus`, ['phase']],
  ['io.k8s.api.networking.v1.IngressStatus', ['loadBalancer']],
  [`${APPS}DeploymentSpec`, ['replicas']],
  [`${APPS}ReplicaSetSpec`, ['replicas']],
  [`${APPS}ReplicaSetStatus`, ['replicas']],
  [`${APPS}StatefulSetSpec`, ['replicas']],
  [`${APPS}StatefulSetStatus`, ['replicas']],
]);

/** The API server gives a Namespace its name as a label, and a Job the labels of its Pods. */
export function isAlwaysLabelled(type: string | undefined): boolean {
  return type === `${CORE}Namespace` || type === 'io.k8s.api.batch.v1.Job';
}

/** Whether a resource is counted in bytes, and so nearly always has a unit such as Gi. */
export function isSize(resource: string): boolean {
  return /^(?:memory|storage|ephemeral-storage|hugepages-.*)$/.test(resource);
}

export function enumOf(type: string, field: string): readonly string[] | undefined {
  if (field === 'status' && type.endsWith('Condition')) return CONDITION_STATUSES;
  return field === 'type' && type === `${CORE}NodeAddress` ? ADDRESS_TYPES : undefined;
}

/** By type and field: the values that Kubernetes itself uses, where it takes any. */
export const WELL_KNOWN = new Map([
  [
    `${CORE}PodCondition.type`,
    ['Ready', 'ContainersReady', 'Initialized', 'PodScheduled', 'DisruptionTarget'],
  ],
  [
    `${CORE}NodeCondition.type`,
    ['Ready', 'MemoryPressure', 'DiskPressure', 'PIDPressure', 'NetworkUnavailable'],
  ],
  [
    `${CORE}ContainerStateWaiting.reason`,
    ['ContainerCreating', 'PodInitializing', 'CrashLoopBackOff', 'ImagePullBackOff', 'ErrImagePull'],
  ],
  [`${CORE}ContainerStateTerminated.reason`, ['OOMKilled']],
  [`${APPS}DeploymentCondition.type`, ['Available', 'Progressing', 'ReplicaFailure']],
  ['io.k8s.api.batch.v1.JobCondition.type', ['Complete', 'Failed', 'Suspended', 'FailureTarget']],
  [`${META}OwnerReference.kind`, ['Job', 'ReplicaSet', 'StatefulSet', 'DaemonSet', 'Deployment', 'Node']],
]);

/** Most built-in types are stored with a zero value in place of a required field. These are refused. */
export function enforcesRequired(type: string): boolean {
  return type === `${CORE}Taint` || type === `${META}OwnerReference`;
}

/** The API server trusts controllers with the enums of a status. */
export function storesAnyValue(type: string): boolean {
  return /(Status|Condition|NodeAddress)$/.test(type);
}

/** The Go types that JSON holds as a string, each with its format. */
export const STRING_TYPES = new Map([
  ['io.k8s.apimachinery.pkg.api.resource.Quantity', 'quantity'],
  [`${META}MicroTime`, 'micro-time'],
]);
