import { describe, expect, it } from 'vitest';
import { findBuiltIn } from '../../../src/kubernetes/schema/built-in.ts';
import { readCrd } from '../../../src/kubernetes/schema/from-crd.ts';
import { schemaAt } from '../../../src/kubernetes/schema/schema.ts';
import { structFields } from '../../../src/kwok/cel-structs.ts';
import { typeName } from '../../../src/languages/cel/types.ts';

const at = (schema, path: string) => path.split('.').reduce(schemaAt, schema);
const core = (kind: string) => findBuiltIn({ group: '', version: 'v1', kind })!.schema;

it.each([
  ['Pod', 'status.phase', { enum: expect.arrayContaining(['Running']), enforcesEnum: false }],
  ['Pod', 'status.conditions', { merges: true, mergeKey: 'type' }],
  ['Pod', 'status.conditions.0.status', { enum: ['True', 'False', 'Unknown'] }],
  ['Pod', 'status.containerStatuses', { merges: false }],
  ['Pod', 'status.containerStatuses.0.restartCount', { type: 'integer', format: 'int32' }],
  ['Pod', 'status.startTime', { type: 'string', format: 'date-time' }],
  ['Pod', 'spec.containers.0.readinessProbe.httpGet.port', { type: 'int-or-string' }],
  ['Pod', 'metadata.managedFields.0.fieldsV1', { type: 'unknown' }],
  ['Node', 'spec.taints.0.effect', { enforcesEnum: true }],
  ['Node', 'status.capacity.cpu', { format: 'quantity' }],
  ['Node', 'status.declaredFeatures', { type: 'list' }],
])('knows of a %s that %s is %j', (kind, path, expected) => {
  expect(at(core(kind), path)).toMatchObject(expected);
});

it.each([
  ['Pod', 'TypeMeta', 'v1.TypeMeta', true],
  ['PodSpec', 'priority', 'int', true],
  ['PodSpec', 'hostNetwork', 'bool', false],
  ['PodStatus', 'conditions', 'list(v1.PodCondition)', false],
  ['NodeStatus', 'capacity', 'cel.ResourceList', true],
  ['ObjectMeta', 'deletionTimestamp', 'timestamp', true],
])('gives CEL %s.%s as %s', (struct, field, name, nullable) => {
  const type = structFields()[struct][field];
  expect([typeName(type), type.nullable]).toEqual([name, nullable]);
});

describe('a CRD', () => {
  const crd = (versions: object[], more = {}) => ({
    spec: {
      group: 'example.com',
      scope: 'Cluster',
      names: { kind: 'Widget', plural: 'widgets' },
      versions,
      ...more,
    },
  });
  const properties = {
    metadata: { type: 'object' },
    closed: { type: 'object' },
    open: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
    embedded: { type: 'object', 'x-kubernetes-embedded-resource': true, properties: {} },
    sizes: { type: 'object', additionalProperties: { type: 'number' } },
  };
  const v1 = {
    name: 'v1',
    subresources: { status: {} },
    schema: { openAPIV3Schema: { type: 'object', properties } },
  };

  it('gives its served versions, the preferred one first', () => {
    const versions = [{ name: 'v2alpha1' }, { name: 'v1beta2' }, v1, { name: 'v3', served: false }];
    expect(readCrd(crd(versions))).toMatchObject([
      { version: 'v1', singular: 'widget', namespaced: false, subresources: ['status'] },
      { version: 'v1beta2', subresources: [], schema: { open: true } },
      { version: 'v2alpha1' },
    ]);
  });

  it.each([
    ['metadata.labels', { type: 'map' }],
    ['closed', { type: 'object', open: false }],
    ['open', { type: 'object', open: true }],
    ['embedded.kind', { type: 'string' }],
    ['sizes.any', { type: 'number' }],
  ])('has %s as %j', (path, expected) =>
    expect(at(readCrd(crd([v1]))[0].schema, path)).toMatchObject(expected),
  );

  it('is open if it keeps unknown fields, and nothing if it is malformed', () => {
    expect(readCrd(crd([v1], { preserveUnknownFields: true }))[0].schema).toMatchObject({ open: true });
    expect(readCrd({ spec: { versions: 'v1' } })).toEqual([]);
  });
});
