// Objects to play on when the user gives none.
import { type ApiResource, apiVersionOf } from '../schema/resource.ts';
import type { Schema } from '../schema/schema.ts';
import { printable } from '../text/printable.ts';
import { type JsonObject, recordAt, textAt } from './json.ts';
import type { Stage } from './stage.ts';
import { fill } from './storage/defaults.ts';
import { isGoType } from './storage/decode.ts';

export interface Sample {
  readonly object: JsonObject;
  readonly description: string;
}

const container = (name: string): JsonObject => ({ name, image: `example.com/${name}:1.0` });

const BUILT_IN = new Map<string, Sample[]>([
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
          spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
        },
      },
    ],
  ],
]);

/** The kind's own samples, and a copy of them for each set of labels and annotations that a Stage asks for. */
export function samplesOf(resource: ApiResource, stages: readonly Stage[]): Sample[] {
  const type = { apiVersion: apiVersionOf(resource), kind: resource.kind };
  const own = (isGoType(resource.schema) && BUILT_IN.get(resource.kind)) || [minimalSample(resource)];
  const plain = own.map(({ object, description }) => ({ object: { ...type, ...object }, description }));
  const asked = new Map<string, { labels?: JsonObject | undefined; annotations?: JsonObject | undefined }>();
  for (const { spec } of stages) {
    const { matchLabels: labels, matchAnnotations: annotations } = spec.selector ?? {};
    const terms = [labels, annotations].flatMap((map) => Object.entries(map ?? {}).sort());
    if (terms.length > 0) asked.set(terms.map((term) => term.join('=')).join(', '), { labels, annotations });
  }
  const further = [...asked].flatMap(([terms, metadata], index) =>
    plain.map(({ object, description }) => {
      const name = `${textAt(object, 'metadata', 'name')}-${index + 2}`;
      return {
        object: fill({ metadata: { name, ...metadata } }, object),
        description: `${description} with ${printable(terms, 200)}`,
      };
    }),
  );
  return [...plain, ...further];
}

function minimalSample({ schema }: ApiResource): Sample {
  const spec = schema.type === 'object' && (schema.fields.get('spec') ?? (schema.open ? schema : undefined));
  const object = { ...recordAt(minimal(schema, 0)), ...(spec && { spec: minimal(spec, 0) }) };
  return {
    description: 'the least that its schema requires',
    object: { ...object, metadata: { name: 'sample' } },
  };
}

const EXAMPLES = new Map([
  ['date-time', '2026-01-01T00:00:00Z'],
  ['micro-time', '2026-01-01T00:00:00.000000Z'],
  ['quantity', '1'],
  ['byte', 'c2FtcGxl'],
]);

/** Deep enough for a CronJob's container. */
const MAX_DEPTH = 12;

function minimal(schema: Schema, depth: number): unknown {
  if (schema.type === 'string') return schema.enum?.[0] ?? EXAMPLES.get(schema.format ?? '') ?? 'sample';
  if (schema.type === 'list') return [minimal(schema.items, depth + 1)];
  if (schema.type === 'boolean') return false;
  if (schema.type === 'map' || schema.type === 'unknown') return {};
  if (schema.type !== 'object') return 1;
  // OpenAPI has the spec of a built-in template as optional, though none is valid without it.
  const names = depth > MAX_DEPTH ? [] : [...(schema.required ?? []), ...(isGoType(schema) ? ['spec'] : [])];
  const fields = [...schema.fields].filter(([name]) => names.includes(name));
  return Object.fromEntries(fields.map(([name, field]) => [name, minimal(field, depth + 1)]));
}
