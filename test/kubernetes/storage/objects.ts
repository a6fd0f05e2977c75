// A small valid object of each kind that the tests of storage write to.
import { resolveKind } from '../../../src/kubernetes/resolve.ts';
import { readCrd } from '../../../src/kubernetes/schema/from-crd.ts';
import { kindOfObject } from '../../../src/simulator/simulation.ts';
import type { ApiServer } from '../../support/api-server.ts';
import { eventually } from '../../support/wait.ts';

export function crd(
  kind: string,
  properties: object,
  { group = 'example.com', version = 'v1', scope = 'Namespaced', status = true } = {},
) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: 'object', properties } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}`, annotations: { 'api-approved.kubernetes.io': 'unapproved' } },
    spec: {
      group,
      scope,
      names: { kind, plural },
      versions: [
        { name: version, served: true, storage: true, schema, subresources: status ? { status: {} } : {} },
      ],
    },
  };
}

const text = { type: 'string' };
const object = (properties: object, more = {}) => ({ type: 'object', properties, ...more });

const FORMATS = ['uuid', 'duration', 'cidr', 'mac', 'uri', 'hostname', 'ipv4', 'date', 'email'];

const FIELDS = {
  spec: object({ size: { type: 'integer', minimum: 0, exclusiveMinimum: true } }, { required: ['size'] }),
  status: object({
    phase: { ...text, enum: ['Queued', 'Ready'] },
    tier: { ...text, default: 'basic' },
    code: { ...text, pattern: '^[a-z]+$', maxLength: 5 },
    note: { ...text, nullable: true },
    seenAt: { ...text, format: 'date-time' },
    share: { type: 'number', multipleOf: 0.1, minimum: 0, maximum: 1 },
    small: { type: 'integer', format: 'int32' },
    size: { 'x-kubernetes-int-or-string': true, anyOf: [{ type: 'integer' }, text], pattern: '^big$' },
    pair: { type: 'array', items: text, minItems: 1, maxItems: 2 },
    choice: object({ a: text, b: text }, { oneOf: [{ required: ['a'] }, { required: ['b'] }] }),
    ...Object.fromEntries(FORMATS.map((format) => [format, { ...text, format }])),
    ratio: { type: 'number' },
    port: { 'x-kubernetes-int-or-string': true },
    closed: { type: 'object' },
    extra: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
    counts: { type: 'object', additionalProperties: { type: 'integer' } },
    tags: { type: 'array', items: text, 'x-kubernetes-list-type': 'set' },
    conditions: {
      type: 'array',
      'x-kubernetes-list-type': 'map',
      'x-kubernetes-list-map-keys': ['type'],
      items: object({ type: text, status: text }, { required: ['type'] }),
    },
  }),
};

export const WIDGET_CRD = crd('Widget', FIELDS);
export const GADGET_CRD = crd('Gadget', FIELDS, { status: false });

const POD_SPEC = { containers: [{ name: 'app', image: 'example.com/app:1' }] };
const selector = { matchLabels: { app: 'web' } };
const template = { metadata: { labels: { app: 'web' } }, spec: POD_SPEC };
const storage = { storage: '1Gi' };
const of = (apiVersion: string, kind: string, fields = {}) => ({ apiVersion, kind, ...fields });
const core = (kind: string, fields = {}) => of('v1', kind, fields);

export const OBJECTS = {
  Pod: core('Pod', { metadata: { name: 'web' }, spec: { ...POD_SPEC, nodeName: 'node-0' } }),
  Node: core('Node'),
  Namespace: core('Namespace'),
  ConfigMap: core('ConfigMap', { data: { a: '1' } }),
  Service: core('Service', { spec: { type: 'LoadBalancer', ports: [{ port: 80 }] } }),
  Claim: core('PersistentVolumeClaim', {
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: storage } },
  }),
  Volume: core('PersistentVolume', {
    spec: {
      accessModes: ['ReadWriteOnce'],
      capacity: storage,
      nfs: { server: 'example.com', path: '/data' },
    },
  }),
  Deployment: {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    spec: { selector, template },
  },
  Job: {
    apiVersion: 'batch/v1',
    kind: 'Job',
    spec: { template: { spec: { ...POD_SPEC, restartPolicy: 'Never' } } },
  },
  Ingress: of('networking.k8s.io/v1', 'Ingress', {
    spec: { defaultBackend: { service: { name: 'a', port: { number: 80 } } } },
  }),
  Widget: { apiVersion: 'example.com/v1', kind: 'Widget', spec: { size: 1 } },
  Gadget: { apiVersion: 'example.com/v1', kind: 'Gadget', spec: { size: 1 } },
};

const rbac = (kind: string, fields = {}) => of('rbac.authorization.k8s.io/v1', kind, fields);
const networking = (kind: string, spec: object) => of('networking.k8s.io/v1', kind, { spec });
const storing = (kind: string, fields: object) => of('storage.k8s.io/v1', kind, fields);
const roleRef = { kind: 'ClusterRole', name: 'a' };

/** Every other kind of the groups in which a finalizer needs a domain, and two kinds from outside them. */
export const OTHER_OBJECTS = [
  ...['Endpoints', 'LimitRange', 'ResourceQuota', 'Secret', 'ServiceAccount'].map((kind) => core(kind)),
  core('Event', { involvedObject: { namespace: 'default' } }),
  core('PodTemplate', { template }),
  core('ReplicationController', { spec: { template } }),
  ...['DaemonSet', 'ReplicaSet', 'StatefulSet'].map((kind) =>
    of('apps/v1', kind, { spec: { selector, template } }),
  ),
  of('apps/v1', 'ControllerRevision', { data: {}, revision: 1 }),
  of('autoscaling/v2', 'HorizontalPodAutoscaler', {
    spec: { maxReplicas: 2, scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'a' } },
  }),
  of('batch/v1', 'CronJob', { spec: { schedule: '* * * * *', jobTemplate: { spec: OBJECTS.Job.spec } } }),
  networking('IngressClass', { controller: 'example.com/a' }),
  networking('IPAddress', { parentRef: { resource: 'pods', name: 'a' } }),
  networking('NetworkPolicy', {}),
  networking('ServiceCIDR', { cidrs: ['10.9.0.0/24'] }),
  ...['Role', 'ClusterRole'].flatMap((kind) => [rbac(kind), rbac(`${kind}Binding`, { roleRef })]),
  storing('CSIDriver', { spec: {} }),
  storing('CSINode', { spec: { drivers: [{ name: 'a.b', nodeID: 'a' }] } }),
  storing('CSIStorageCapacity', { storageClassName: 'a' }),
  storing('StorageClass', { provisioner: 'a.b/c' }),
  storing('VolumeAttachment', {
    spec: { attacher: 'a.b', nodeName: 'a', source: { persistentVolumeName: 'a' } },
  }),
  storing('VolumeAttributesClass', { driverName: 'a.b', parameters: { a: 'b' } }),
  of('coordination.k8s.io/v1', 'Lease'),
  of('policy/v1', 'PodDisruptionBudget', { spec: {} }),
];

export const CRDS = [WIDGET_CRD, GADGET_CRD].flatMap(readCrd);

export const resourceOf = (written) => resolveKind(kindOfObject(written), { crds: CRDS })!;

export function collectionOf(written): string {
  const { group, version, resource, namespaced } = resourceOf(written);
  return `${group ? `/apis/${group}` : '/api'}/${version}${namespaced ? '/namespaces/default' : ''}/${resource}`;
}

/** Installs these CRDs, and the account that a Pod needs. */
export async function prepare(server: ApiServer, crds: ReturnType<typeof crd>[]): Promise<void> {
  for (const one of crds) {
    await server.must('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', one);
    const { group, versions, names } = one.spec;
    await eventually(() => server.must('GET', `/apis/${group}/${versions[0].name}/${names.plural}`));
  }
  await server.request('POST', '/api/v1/namespaces/default/serviceaccounts', {
    metadata: { name: 'default' },
  });
}
