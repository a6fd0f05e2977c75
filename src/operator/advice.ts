import { hasStatus } from '../cluster/errors.ts';
import type { Entry } from '../install/inventory.ts';
import { messageOf } from '../text/phrases.ts';

/** The API server's ways of saying so, after the field and a value that can fill a screen. */
const IMMUTABLE = /field is immutable|cannot change roleRef|may not change once set/;
const FIELD = /is invalid: \[?([\w.[\]]+):/;

const COST_OF_DELETING: Record<string, string> = {
  Deployment: '; until its new pods are ready, the webhook is down',
  CustomResourceDefinition: '; that deletes every object of its kind, so save them first, or pass --no-crds',
};

/** Why a write failed, with what to do where trying again cannot help. */
export function explainFailure(error: unknown, entry: Entry, namespace: string): string {
  const message = messageOf(error);
  if (hasStatus(error, 422) && IMMUTABLE.test(message)) {
    const field = FIELD.exec(message)?.[1] ?? 'a field';
    return `${field} is immutable, and not what it should be; ${howToReplace(entry, namespace)}`;
  }
  if (hasStatus(error, 403) && message.includes('aggregationRule')) {
    return `it has an aggregationRule, which only a cluster admin may remove; ${howToReplace(entry, namespace)}`;
  }
  if (hasStatus(error, 404) && entry.apiVersion.startsWith('cert-manager.io/')) {
    return `the cluster has no ${entry.apiVersion}; install cert-manager, or choose another --tls`;
  }
  return message;
}

function howToReplace({ kind, name, namespaced }: Entry, namespace: string): string {
  const command = `kubectl ${namespaced ? `-n ${namespace} ` : ''}delete ${kind.toLowerCase()} ${name}`;
  return `run "${command}", and the operator creates it anew${COST_OF_DELETING[kind] ?? ''}`;
}
