import { quote } from '../core/wording.ts';
import { apiVersionOf, type KindName } from '../kubernetes/schema/resource.ts';
import { ClusterError } from './errors.ts';

/** Such as `{ apiVersion: 'apps/v1', resource: 'deployments', namespace: 'stagedoor' }`. */
export interface Collection {
  apiVersion: string;
  /** The plural, in lower case. */
  resource: string;
  /** Absent for a cluster-scoped kind, and to read across all namespaces. */
  namespace?: string;
}

export interface ObjectRef extends Collection {
  name: string;
}

/** Across all namespaces. */
export function collectionOf(kind: KindName): Collection {
  return { apiVersion: apiVersionOf(kind), resource: kind.resource };
}

/** Where one version of a group is served, such as /apis/apps/v1. */
export function apiPath(apiVersion: string): string {
  const slash = apiVersion.indexOf('/');
  if (slash === -1) return pathOf('api', apiVersion);
  return pathOf('apis', apiVersion.slice(0, slash), apiVersion.slice(slash + 1));
}

export function collectionPath({ apiVersion, resource, namespace }: Collection): string {
  return (
    apiPath(apiVersion) + pathOf(...(namespace === undefined ? [] : ['namespaces', namespace]), resource)
  );
}

export function objectPath(ref: ObjectRef): string {
  return collectionPath(ref) + pathOf(ref.name);
}

/** Joins segments that may come from users, so that each stays one segment. */
function pathOf(...segments: string[]): string {
  return segments.map((segment) => `/${escapeSegment(segment)}`).join('');
}

/** The API server unescapes a path before it splits it, so escaping cannot make these harmless. */
const NO_SEGMENT = /^\.{0,2}$|[/%\p{Cs}]/u;

function escapeSegment(segment: string): string {
  if (NO_SEGMENT.test(segment))
    throw new ClusterError(400, `${quote(segment)} cannot be a name in Kubernetes`);
  return encodeURIComponent(segment);
}

/** The field selector for one object. RBAC by resource name allows a list or a watch only with it. */
export function selectName(name: string): string {
  return `metadata.name=${name.replace(/[\\,=]/g, '\\$&')}`;
}
