import type { Target } from '../../kwok/target.ts';
import { type Schema, UNKNOWN } from '../../schema/schema.ts';

// The fields are those of k8s.io/api v0.36, which KWOK 0.8 is built with. Times and quantities are strings in JSON.
const STRING: Schema = { type: 'string' };
const NUMBER: Schema = { type: 'number' };
const BOOLEAN: Schema = { type: 'boolean' };
const LIST: Schema = { type: 'list', items: UNKNOWN };
const STRINGS: Schema = { type: 'list', items: STRING };
const STRING_MAP: Schema = { type: 'map', items: STRING };

const METADATA = object({
  annotations: STRING_MAP,
  creationTimestamp: STRING,
  deletionGracePeriodSeconds: NUMBER,
  deletionTimestamp: STRING,
  finalizers: STRINGS,
  generateName: STRING,
  generation: NUMBER,
  labels: STRING_MAP,
  managedFields: LIST,
  name: STRING,
  namespace: STRING,
  ownerReferences: LIST,
  resourceVersion: STRING,
  selfLink: STRING,
  uid: STRING,
});

const POD_SPEC = object({
  activeDeadlineSeconds: NUMBER,
  affinity: UNKNOWN,
  automountServiceAccountToken: BOOLEAN,
  containers: LIST,
  dnsConfig: UNKNOWN,
  dnsPolicy: STRING,
  enableServiceLinks: BOOLEAN,
  ephemeralContainers: LIST,
  hostAliases: LIST,
  hostIPC: BOOLEAN,
  hostNetwork: BOOLEAN,
  hostPID: BOOLEAN,
  hostUsers: BOOLEAN,
  hostname: STRING,
  hostnameOverride: STRING,
  imagePullSecrets: LIST,
  initContainers: LIST,
  nodeName: STRING,
  nodeSelector: STRING_MAP,
  os: UNKNOWN,
  overhead: STRING_MAP,
  preemptionPolicy: STRING,
  priority: NUMBER,
  priorityClassName: STRING,
  readinessGates: LIST,
  resourceClaims: LIST,
  resources: UNKNOWN,
  restartPolicy: STRING,
  runtimeClassName: STRING,
  schedulerName: STRING,
  schedulingGates: LIST,
  schedulingGroup: UNKNOWN,
  securityContext: UNKNOWN,
  serviceAccount: STRING,
  serviceAccountName: STRING,
  setHostnameAsFQDN: BOOLEAN,
  shareProcessNamespace: BOOLEAN,
  subdomain: STRING,
  terminationGracePeriodSeconds: NUMBER,
  tolerations: LIST,
  topologySpreadConstraints: LIST,
  volumes: LIST,
});

const EXIT = object({ exitCode: NUMBER, signal: NUMBER }, { open: true });
const CONTAINER_STATE = object({ terminated: EXIT }, { open: true });

/** Only the numbers are listed, since selectors often compare them with `In`. */
const CONTAINER_STATUSES: Schema = {
  type: 'list',
  items: object({ restartCount: NUMBER, state: CONTAINER_STATE, lastState: CONTAINER_STATE }, { open: true }),
};

const POD_STATUS = object({
  allocatedResources: STRING_MAP,
  conditions: LIST,
  containerStatuses: CONTAINER_STATUSES,
  ephemeralContainerStatuses: CONTAINER_STATUSES,
  extendedResourceClaimStatus: UNKNOWN,
  hostIP: STRING,
  hostIPs: LIST,
  initContainerStatuses: CONTAINER_STATUSES,
  message: STRING,
  nodeAllocatableResourceClaimStatuses: LIST,
  nominatedNodeName: STRING,
  observedGeneration: NUMBER,
  phase: STRING,
  podIP: STRING,
  podIPs: LIST,
  qosClass: STRING,
  reason: STRING,
  resize: STRING,
  resourceClaimStatuses: LIST,
  resources: UNKNOWN,
  startTime: STRING,
});

const NODE_SPEC = object({
  configSource: UNKNOWN,
  externalID: STRING,
  podCIDR: STRING,
  podCIDRs: STRINGS,
  providerID: STRING,
  taints: LIST,
  unschedulable: BOOLEAN,
});

const NODE_STATUS = object({
  addresses: LIST,
  allocatable: STRING_MAP,
  capacity: STRING_MAP,
  conditions: LIST,
  config: UNKNOWN,
  daemonEndpoints: UNKNOWN,
  declaredFeatures: STRINGS,
  features: UNKNOWN,
  images: LIST,
  nodeInfo: UNKNOWN,
  phase: STRING,
  runtimeHandlers: LIST,
  volumesAttached: LIST,
  volumesInUse: STRINGS,
});

const EVERY_KIND = { apiVersion: STRING, kind: STRING, metadata: METADATA };

const TYPED = {
  Pod: object({ ...EVERY_KIND, spec: POD_SPEC, status: POD_STATUS }),
  Node: object({ ...EVERY_KIND, spec: NODE_SPEC, status: NODE_STATUS }),
};

const ANY_KIND = object(EVERY_KIND, { open: true });

/** What is known of a kind without asking a cluster: its metadata, and at least the first level of a typed spec and status. */
export function knownFields({ typed }: Target): Schema {
  return typed ? TYPED[typed] : ANY_KIND;
}

function object(fields: Record<string, Schema>, { open = false } = {}): Schema {
  return { type: 'object', fields: new Map(Object.entries(fields)), open };
}
