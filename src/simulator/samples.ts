// Objects to play on when the user gives none.
import { printable } from '../core/wording.ts';
import { type JsonObject, recordAt, textAt, withFields } from '../kubernetes/json.ts';
import { openKind } from '../kubernetes/schema/built-in.ts';
import { type ApiResource, apiVersionOf } from '../kubernetes/schema/resource.ts';
import { isGoType, type Schema, schemaAt } from '../kubernetes/schema/schema.ts';
import { fill } from '../kubernetes/storage/defaults.ts';
import type { Stage } from './stage.ts';

export interface Sample {
  readonly object: JsonObject;
  readonly description: string;
  /** Nothing is known of its kind, so it may lack fields that every real object has. */
  readonly isEmpty?: boolean;
}

const container = (name: string): JsonObject => ({ name, image: `example.com/${name}:1.0` });

const storage = { storage: '1Gi' };
const VOLUME = { storageClassName: 'standard', accessModes: ['ReadWriteOnce'] };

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
          spec: { ...VOLUME, resources: { requests: storage } },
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
          spec: { ...VOLUME, capacity: storage, hostPath: { path: '/data' } },
        },
      },
    ],
  ],
]);

/** Every Stage is tried on every sample, so the time grows with the square of their number. */
const MAX_COPIES = 50;

/** The kind's own samples, and a copy of them for each set of labels and annotations that a Stage asks for. */
export function samplesOf(resource: ApiResource, stages: readonly Stage[]): Sample[] {
  const type = { apiVersion: apiVersionOf(resource), kind: resource.kind };
  const own = (isGoType(resource.schema) && BUILT_IN.get(resource.kind)) || [minimalSample(resource)];
  const plain = own.map((sample) => ({ ...sample, object: { ...type, ...sample.object } }));
  const asked = new Map<string, JsonObject>();
  for (const stage of stages) {
    const [labels, annotations] = [askedBy(stage, 'labels'), askedBy(stage, 'annotations')];
    const terms = [labels, annotations].flatMap((map) => Object.entries(map ?? {}).sort());
    if (terms.length > 0) asked.set(terms.map((term) => term.join('=')).join(', '), { labels, annotations });
  }
  const further = [...asked].slice(0, MAX_COPIES).flatMap(([terms, metadata], index) =>
    plain.map(({ object, description, ...rest }) => {
      const name = `${textAt(object, 'metadata', 'name')}-${index + 2}`;
      return {
        ...rest,
        object: fill({ metadata: withFields({ name }, metadata) }, object),
        description: `${description} with ${printable(terms, 200)}`,
      };
    }),
  );
  return [...plain, ...further];
}

/** jq that reads one label or annotation, as in `.metadata.labels.app` or `.metadata.labels["a.io/b"]`. */
const ONE_KEY = /^\.metadata\.(labels|annotations)(?:\.(\w+)|\."([^"\\]+)"|\.?\["([^"\\]+)"\])$/;

function askedBy({ spec: { selector } }: Stage, map: 'labels' | 'annotations'): JsonObject | undefined {
  const inJq = (selector?.matchExpressions ?? []).flatMap((term): [string, string][] => {
    const { key = '', operator, values: [value] = [] } = term.jq ?? term;
    const [, read, plain, quoted, indexed] = ONE_KEY.exec(key.trim()) ?? [];
    const name = plain ?? quoted ?? indexed;
    return read === map && name && operator === 'In' && value !== undefined ? [[name, value]] : [];
  });
  const fixed = map === 'labels' ? selector?.matchLabels : selector?.matchAnnotations;
  const entries = [...inJq, ...Object.entries(fixed ?? {})];
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function minimalSample({ schema }: ApiResource): Sample {
  const metadata = { name: 'sample' };
  if (schema === openKind())
    return { description: 'empty, for want of its CRD', object: { metadata, spec: {} }, isEmpty: true };
  const spec = schemaAt(schema, 'spec');
  const object = { ...recordAt(minimal(schema, 0)), ...(spec && { spec: minimal(spec, 0) }), metadata };
  return { description: 'the least that its schema requires', object };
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
