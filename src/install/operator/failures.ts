import { hasStatus } from '../../cluster/errors.ts';
import { messageOf } from '../../core/wording.ts';
import { ADD_ONS, type Entry } from '../inventory.ts';

/** The API server's ways of saying that a field cannot change, after the field and a value that can fill a screen. */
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
  const advice = hasStatus(error, 404) && ADD_ONS.get(entry.apiVersion);
  return advice ? `the cluster has no ${entry.apiVersion}; ${advice}` : message;
}

function howToReplace({ kind, name, namespaced }: Entry, namespace: string): string {
  const command = `kubectl ${namespaced ? `-n ${namespace} ` : ''}delete ${kind.toLowerCase()} ${name}`;
  return `run "${command}", and the operator creates it anew${COST_OF_DELETING[kind] ?? ''}`;
}
