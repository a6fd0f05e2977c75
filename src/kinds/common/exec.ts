import type { Right } from '../right.ts';

/** What `kubectl exec` needs, in one pod or in all of a namespace. */
export function execIn(namespace: string, pod?: string): Right {
  return { verb: 'create', group: '', resource: 'pods', subresource: 'exec', namespace, name: pod };
}
