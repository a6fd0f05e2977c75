// The samples that each kind starts from.
import { type JsonObject, recordAt } from '../../kubernetes/json.ts';
import { openKind } from '../../kubernetes/schema/built-in.ts';
import { type ApiResource, apiVersionOf, builtInName } from '../../kubernetes/schema/resource.ts';
import { schemaAt } from '../../kubernetes/schema/schema.ts';
import type { Storage } from '../../kubernetes/storage/storage.ts';
import type { Sample } from './sample.ts';
import { ANY_TEXT, minimal } from './values.ts';

type Outline = Pick<Sample, 'object' | 'description' | 'isEmpty'>;

const container = (name: string): JsonObject => ({ name, image: `example.com/${name}:1.0` });

const size = { storage: '1Gi' };
const VOLUME = { storageClassName: 'standard', accessModes: ['ReadWriteOnce'] };

const BUILT_IN = new Map<string, Outline[]>([
  [
    'Pod',
    [
      {
        description: 'a plain Pod',
        object: { metadata: { name: 'web' }, spec: { containers: [container('app')] } },
      },
      {
        description: "a Job's Pod",
        object: {
          metadata: {
            name: 'job',
            labels: { 'batch.kubernetes.io/job-name': 'job', 'job-name': 'job' },
            ownerReferences: [
              {
                apiVersion: 'batch/v1',
                kind: 'Job',
                name: 'job',
                uid: '00000000-0000-4000-8000-000000000000',
                controller: true,
              },
            ],
          },
          spec: {
            restartPolicy: 'Never',
            initContainers: [container('setup')],
            containers: [container('main'), container('helper')],
          },
        },
      },
    ],
  ],
  ['Node', [{ description: 'a new Node', object: { metadata: { name: 'node-0' } } }]],
  [
    'PersistentVolumeClaim',
    [
      {
        description: 'a claim of 1Gi',
        object: {
          metadata: { name: 'data' },
          spec: { ...VOLUME, resources: { requests: size } },
        },
      },
    ],
  ],
  [
    'PersistentVolume',
    [
      {
        description: 'a volume of 1Gi',
        object: {
          metadata: { name: 'disk' },
          spec: { ...VOLUME, capacity: size, hostPath: { path: '/data' } },
        },
      },
    ],
  ],
]);

export function builtInSamples(storage: Storage): Sample[] {
  const { resource } = storage;
  const type = { apiVersion: apiVersionOf(resource), kind: resource.kind };
  return (BUILT_IN.get(builtInName(resource)) ?? [minimalSample(resource)]).map((outline) => ({
    ...outline,
    object: { ...type, ...outline.object },
    origin: outline.description,
    assumed: [],
    stages: [],
    storage,
  }));
}

function minimalSample({ schema }: ApiResource): Outline {
  const metadata = { name: ANY_TEXT };
  if (schema === openKind())
    return { description: 'empty, for want of its CRD', object: { metadata, spec: {} }, isEmpty: true };
  const spec = schemaAt(schema, 'spec');
  const object = { ...recordAt(minimal(schema)), ...(spec && { spec: minimal(spec) }), metadata };
  return { description: 'the least that its schema requires', object };
}
