import { kinds } from '../kinds/index.ts';
import type { Kind } from '../kinds/kind.ts';
import type { Schema } from '../kubernetes/schema/schema.ts';
import { crdEntry } from './inventory.ts';
import { header, type Manifest, type V1CustomResourceDefinition } from './manifest.ts';

/** The API server takes a CRD in one of Kubernetes' own groups only with this annotation. */
const PROTECTED_GROUP = /(^|\.)(k8s|kubernetes)\.io$/;
const UNAPPROVED = { 'api-approved.kubernetes.io': 'unapproved, an alpha API that Kubernetes does not ship' };

/** Deleting a CRD deletes its objects, so Helm, Argo CD and Flux are told to leave it. */
const KEEP = {
  'helm.sh/resource-policy': 'keep',
  'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
  'kustomize.toolkit.fluxcd.io/prune': 'disabled',
};

/** Columns of our own would otherwise replace this one. */
const AGE = { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' };

/** The API server describes these itself, and lets a CRD say no more of them. */
const STANDARD_FIELDS = {
  apiVersion: { type: 'string' },
  kind: { type: 'string' },
  metadata: { type: 'object' },
};

/** The CRDs that are ours to install. */
export function ourCrds(): Manifest[] {
  return kinds.filter(({ crd }) => crd).map(crdOf);
}

/** Types and descriptions only. A CRD's own errors come before ours, and would explain less. */
export function crdOf(of: Kind): Manifest & V1CustomResourceDefinition {
  const { group, version, kind, resource, fields: schema, crd } = of;
  const properties = { ...propertiesOf(schema), ...STANDARD_FIELDS };
  return {
    ...header(crdEntry(`${resource}.${group}`), undefined, {
      ...(PROTECTED_GROUP.test(group) && UNAPPROVED),
      ...KEEP,
    }),
    spec: {
      group,
      names: {
        kind,
        listKind: `${kind}List`,
        plural: resource,
        singular: kind.toLowerCase(),
        // As upstream. kubectl tries a category first: with both kinds in `executionhook`, a delete would take both.
        ...(crd && { shortNames: [...crd.shortNames], categories: [resource] }),
      },
      scope: of.namespaced ? 'Namespaced' : 'Cluster',
      versions: [
        {
          name: version,
          served: true,
          storage: true,
          ...('status' in properties && { subresources: { status: {} } }),
          additionalPrinterColumns: [...(crd?.columns ?? []), AGE],
          schema: { openAPIV3Schema: { ...openApiOf(schema), properties } },
        },
      ],
    },
  };
}

function openApiOf(schema: Schema): object {
  return { ...(schema.description !== undefined && { description: schema.description }), ...typeOf(schema) };
}

function typeOf(schema: Schema): object {
  switch (schema.type) {
    case 'object':
      return {
        type: 'object',
        ...(schema.fields.size > 0 && { properties: propertiesOf(schema) }),
        ...(schema.open && { 'x-kubernetes-preserve-unknown-fields': true }),
      };
    case 'map':
      return { type: 'object', additionalProperties: openApiOf(schema.items) };
    case 'list':
      return { type: 'array', items: openApiOf(schema.items) };
    case 'unknown':
      return { 'x-kubernetes-preserve-unknown-fields': true };
    default:
      return { type: schema.type, ...(schema.format !== undefined && { format: schema.format }) };
  }
}

function propertiesOf(schema: Schema): Record<string, object> {
  const fields = schema.type === 'object' ? [...schema.fields] : [];
  return Object.fromEntries(fields.map(([name, field]) => [name, openApiOf(field)]));
}
