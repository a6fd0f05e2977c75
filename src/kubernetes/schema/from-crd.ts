import * as z from 'zod';
import { isRecord } from '../../core/record.ts';
import { objectMeta, openKind } from './built-in.ts';
import { OpenApiReader, wholeObject } from './from-openapi.ts';
import type { ApiResource } from './resource.ts';

const anObject = z.custom<Record<string, unknown>>(isRecord);

const definition = z.object({
  spec: z.object({
    group: z.string(),
    scope: z.string().nullish(),
    preserveUnknownFields: z.boolean().nullish(),
    names: z.object({
      kind: z.string(),
      plural: z.string(),
      singular: z.string().nullish(),
      shortNames: z.array(z.string()).nullish(),
    }),
    versions: z.array(
      z.object({
        name: z.string(),
        served: z.boolean().nullish(),
        subresources: anObject.nullish(),
        schema: z.object({ openAPIV3Schema: anObject.nullish() }).nullish(),
      }),
    ),
  }),
});

/** Each version that a CustomResourceDefinition serves, the preferred one first. Nothing for a malformed one. */
export function readCrd(crd: unknown): ApiResource[] {
  const spec = definition.safeParse(crd).data?.spec;
  if (!spec) return [];
  const { kind, plural, singular, shortNames } = spec.names;
  const served = spec.versions.filter((version) => version.served !== false);
  return served
    .sort((a, b) => priorityOf(b.name) - priorityOf(a.name))
    .map(({ name, subresources, schema }) => {
      const openApi = schema?.openAPIV3Schema ?? {};
      const declared = new OpenApiReader().read(openApi);
      // A CRD from before v1 may have its objects keep every field.
      const isKnown = declared.type === 'object' && !spec.preserveUnknownFields;
      return {
        group: spec.group,
        version: name,
        kind,
        resource: plural,
        singular: singular || kind.toLowerCase(),
        shortNames: shortNames ?? [],
        subresources: ['scale', 'status'].filter((one) => subresources?.[one]),
        namespaced: spec.scope !== 'Cluster',
        schema: isKnown ? wholeObject(declared, objectMeta()) : openKind(),
        openApi,
      };
    });
}

/** Discovery prefers stable to beta to alpha, and then the higher number. */
function priorityOf(version: string): number {
  const [, major, stage = 'stable', minor = 0] = /^v(\d{1,3})(?:(alpha|beta)(\d{1,3}))?$/.exec(version) ?? [];
  if (major === undefined) return -1;
  return ['alpha', 'beta', 'stable'].indexOf(stage) * 1e6 + Number(major) * 1e3 + Number(minor);
}
