// Makes the snapshot of the built-in kinds, for `npm run snapshot` and for the test that it is not stale.
import type { ApiServer } from './api-server.ts';

export const SNAPSHOT_FILE = new URL('../../src/kubernetes/schema/snapshot.json', import.meta.url);

const CORE = 'io.k8s.api.core.v1.';
const string = { type: 'string' };
const listOf = (items: object) => ({ type: 'array', items });
const core = (name: string) => ({ $ref: CORE + name });
const resourceList = {
  type: 'object',
  additionalProperties: { $ref: 'io.k8s.apimachinery.pkg.api.resource.Quantity' },
};

/** What Pods and Nodes gained up to k8s.io/api 0.36, which KWOK 0.8 is built with. The test server is older. */
const NEWER_FIELDS = {
  PodSpec: { schedulingGroup: core('PodSchedulingGroup') },
  PodSchedulingGroup: { podGroupName: string },
  PodCertificateProjection: { userAnnotations: { type: 'object', additionalProperties: string } },
  Toleration: { operator: { ...string, enum: ['Equal', 'Exists', 'Gt', 'Lt'] } },
  PodStatus: {
    allocatedResources: resourceList,
    resources: core('ResourceRequirements'),
    nodeAllocatableResourceClaimStatuses: listOf(core('NodeAllocatableResourceClaimStatus')),
  },
  NodeAllocatableResourceClaimStatus: {
    resourceClaimName: string,
    containers: listOf(string),
    resources: resourceList,
  },
  ResourceHealth: { message: string },
  VolumeMountStatus: { volumeStatus: core('VolumeStatus') },
  VolumeStatus: { image: core('ImageVolumeStatus') },
  ImageVolumeStatus: { imageRef: string },
  NodeStatus: { declaredFeatures: listOf(string) },
};

const KEPT = /^(type|format|enum|required|default|x-kubernetes-(list-|patch-|preserve-|embedded-).*)$/;

export async function snapshotOf(server: ApiServer): Promise<string> {
  const get = async (path: string) => {
    const body = await server.must('GET', path);
    return typeof body === 'string' ? JSON.parse(body) : body;
  };
  const { groups } = await get('/apis');
  const paths = [
    '/api/v1',
    ...groups.flatMap(({ versions }) => versions.map((one) => `/apis/${one.groupVersion}`)),
  ];
  const [kinds, all] = [[], {}];
  for (const path of paths) {
    const { schemas } = (await get(`/openapi/v3${path}`)).components;
    Object.assign(all, schemas);
    kinds.push(...kindsIn(await get(path), schemas));
  }
  for (const [name, fields] of Object.entries(NEWER_FIELDS)) {
    Object.assign((all[CORE + name] ??= { type: 'object', properties: {} }).properties, fields);
  }
  const definitions = reachedFrom(
    kinds.map(({ goType }) => goType),
    all,
  );
  // A kind or a type to a line, so that a new release makes a diff that can be read.
  const types = [...definitions.keys()]
    .sort()
    .map((name) => `"${name}":${JSON.stringify(definitions.get(name))}`);
  return `{"kinds":[\n${kinds.map((kind) => JSON.stringify(kind)).join(',\n')}\n],"definitions":{\n${types.join(',\n')}\n}}\n`;
}

function kindsIn({ groupVersion, resources }, schemas: object) {
  const [version, group = ''] = groupVersion.split('/').reverse();
  const names = resources.map(({ name }) => name);
  return resources
    .filter(({ name }) => !name.includes('/'))
    .map(({ name, kind, singularName, shortNames = [], namespaced }) => ({
      ...{ group, version, kind, resource: name, singular: singularName, shortNames, namespaced },
      subresources: names
        .filter((one) => one.startsWith(`${name}/`))
        .map((one) => one.slice(name.length + 1)),
      goType: Object.keys(schemas).find((type) =>
        schemas[type]['x-kubernetes-group-version-kind']?.some(
          (one) => one.group === group && one.kind === kind,
        ),
      ),
    }));
}

/** The named types and all that they refer to, without descriptions. */
function reachedFrom(roots: string[], all: object): Map<string, object> {
  const wanted = new Set(roots);
  const trimmed = (definition): object => {
    const reference = (definition.allOf?.[0] ?? definition).$ref?.split('/').at(-1);
    if (reference) {
      wanted.add(reference);
      return { $ref: reference, default: definition.default };
    }
    const { items, additionalProperties, properties } = definition;
    return {
      ...Object.fromEntries(Object.entries(definition).filter(([key]) => KEPT.test(key))),
      items: items && trimmed(items),
      additionalProperties: additionalProperties && trimmed(additionalProperties),
      properties:
        properties &&
        Object.fromEntries(Object.entries(properties).map(([name, one]) => [name, trimmed(one)])),
    };
  };
  const definitions = new Map();
  for (const name of wanted) definitions.set(name, trimmed(all[name]));
  return definitions;
}
