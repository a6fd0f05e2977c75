// The samples that each kind starts from.
import { type JsonObject, listAt, recordAt, textAt } from '../../kubernetes/json.ts';
import { openKind } from '../../kubernetes/schema/built-in.ts';
import { type ApiResource, apiVersionOf, builtInName } from '../../kubernetes/schema/resource.ts';
import { schemaAt } from '../../kubernetes/schema/schema.ts';
import type { Storage } from '../../kubernetes/storage/storage.ts';
import type { Sample } from './sample.ts';
import { ANY_TEXT, minimal } from './values.ts';

type Outline = Pick<Sample, 'object' | 'description' | 'isEmpty'>;

const container = (name: string): JsonObject => ({ name, image: `example.com/${name}:1.0` });

const CAPACITY = { cpu: '32', memory: '256Gi', pods: '110' };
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
            // With Never, the API server would refuse the restart in a crash loop.
            restartPolicy: 'OnFailure',
            initContainers: [container('setup')],
            containers: [container('main'), container('helper')],
          },
        },
      },
    ],
  ],
  [
    'Node',
    [{ description: 'a new Node', object: { metadata: { name: 'node-0' }, status: { capacity: CAPACITY } } }],
  ],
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

/** An object that the user gave, as a sample of which nothing is assumed. */
export function givenSample(object: JsonObject, storage: Storage): Sample {
  const description = textAt(object, 'metadata', 'name');
  return { object, description, origin: description, assumed: [], stages: [], storage };
}

/** What a Pod has once it has left Pending, and the Stages that follow take for granted. */
export function startedStatus(pod: JsonObject): JsonObject {
  const startedAt = '2026-01-01T00:00:00Z';
  const containerStatuses = listAt(pod, 'spec', 'containers').map((one) => ({
    name: textAt(one, 'name'),
    image: textAt(one, 'image'),
    ready: true,
    restartCount: 0,
    state: { running: { startedAt } },
  }));
  return { hostIP: '10.0.0.1', podIP: '10.0.0.2', startTime: startedAt, containerStatuses };
}

function minimalSample({ schema }: ApiResource): Outline {
  const metadata = { name: ANY_TEXT };
  if (schema === openKind())
    return { description: 'an empty object', object: { metadata, spec: {} }, isEmpty: true };
  const spec = schemaAt(schema, 'spec');
  const object = { ...recordAt(minimal(schema)), ...(spec && { spec: minimal(spec) }), metadata };
  return { description: 'the least that its schema requires', object };
}
