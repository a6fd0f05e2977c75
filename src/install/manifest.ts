import type * as k8s from '@kubernetes/client-node';
import { writeYaml } from '../languages/yaml/write.ts';
import type { Entry } from './inventory.ts';

/** The client library's types, as plain data. Its classes are never constructed, since their serializer drops fields. */
type Plain<T> = T extends Date ? T : T extends object ? { [Key in keyof T]: Plain<T[Key]> } : T;

export type ClientConfig = Plain<k8s.AdmissionregistrationV1WebhookClientConfig>;
export type V1Container = Plain<k8s.V1Container>;
export type V1CustomResourceDefinition = Plain<k8s.V1CustomResourceDefinition>;
export type V1MatchCondition = Plain<k8s.V1MatchCondition>;
export type V1MutatingWebhook = Plain<k8s.V1MutatingWebhook>;
export type V1Probe = Plain<k8s.V1Probe>;
export type V1RoleBinding = Plain<k8s.V1RoleBinding>;
export type V1ValidatingWebhook = Plain<k8s.V1ValidatingWebhook>;

type Strings = Record<string, string>;

/** An object as it is sent to the API server. */
export interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: {
    name: string;
    namespace?: string;
    labels: Strings;
    annotations?: Strings;
  };
}

export type WithSpec = Manifest & { spec: object };

export const NAME_LABEL = 'app.kubernetes.io/name';
export const LABELS = { [NAME_LABEL]: 'stagedoor' };

/** What every object starts with. `namespace` is left out where the kind has none. */
export function header(entry: Entry, namespace?: string, annotations: Strings = {}): Manifest {
  const { apiVersion, kind, name, namespaced } = entry;
  const metadata = {
    name,
    ...(namespaced && { namespace }),
    labels: LABELS,
    ...nonEmpty({ annotations }),
  };
  return { apiVersion, kind, metadata };
}

/** Adds labels and annotations. Those that the object has already win. */
export function withMetadata(object: Manifest, labels: Strings, more: Strings = {}): Manifest {
  const { metadata } = object;
  const annotations = { ...more, ...metadata.annotations };
  return {
    ...object,
    metadata: { ...metadata, labels: { ...labels, ...metadata.labels }, ...nonEmpty({ annotations }) },
  };
}

/** The fields that are not empty. The API server drops the others, which would then look like an edit. */
export function nonEmpty(fields: Record<string, string | object | undefined>): object {
  return Object.fromEntries(Object.entries(fields).filter(([, value = {}]) => Object.keys(value).length > 0));
}

export function toYaml(objects: object[]): string {
  return objects.map(writeYaml).join('---\n');
}
