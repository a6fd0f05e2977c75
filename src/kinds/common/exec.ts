import type { Permission } from '../../kubernetes/permission.ts';

/** What `kubectl exec` needs, in one pod or in all of a namespace. */
export function execIn(namespace: string, pod?: string): Permission {
  return { verb: 'create', group: '', resource: 'pods', subresource: 'exec', namespace, name: pod };
}
