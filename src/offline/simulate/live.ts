// The objects and schemas that `simulate` reads from a cluster. It never writes there.
import fs from 'node:fs';
import { untilSettled } from '../../admission/judge.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import { hasStatus } from '../../cluster/errors.ts';
import { collectionOf } from '../../cluster/paths.ts';
import { isRecord } from '../../core/record.ts';
import { quote } from '../../core/wording.ts';
import type { ClusterFacts } from '../../kubernetes/facts.ts';
import { at, type JsonObject, listAt, textAt } from '../../kubernetes/json.ts';
import { isCalled } from '../../kubernetes/schema/resource.ts';
import { factsOf } from '../judging.ts';

/** Whether `name` is a `KIND/NAME`, and not a file. */
export function isLive(name: string): boolean {
  return /^\w[\w.-]*\/[^/]+$/.test(name) && !/\.(ya?ml|json)$/.test(name) && !fs.existsSync(name);
}

/** The cluster's facts, once all that `ask` asks of them has loaded. */
export async function loadFacts(
  cluster: Cluster,
  ask: (facts: ClusterFacts) => unknown,
): Promise<ClusterFacts> {
  const errors: unknown[] = [];
  const lookup = (await factsOf(cluster, errors)).lookUp();
  await untilSettled(lookup, () => ask(lookup.facts));
  if (errors.length > 0) throw errors[0];
  return lookup.facts;
}

/** `reference` is as kubectl takes it: `pod/web-0`, `po/web-0` or `widgets.example.com/blue`. */
export async function readLive(
  cluster: Cluster,
  reference: string,
  inNamespace = cluster.namespace,
): Promise<JsonObject> {
  const [type = '', name = ''] = reference.split('/');
  const [word = '', ...domain] = type.toLowerCase().split('.');
  const discovery = (await loadFacts(cluster, (facts) => facts.discovery())).discovery();
  const kind = [...(discovery?.groups.values() ?? [])]
    .flat()
    .filter(({ group }) => domain.length === 0 || group === domain.join('.'))
    .find((one) => isCalled(one, word) || one.shortNames.includes(word));
  if (!kind) throw new Error(`${quote(reference)} is no file, and the cluster has no kind ${quote(type)}`);
  const namespace = kind.namespaced ? inNamespace : undefined;
  const object = await cluster.get({ ...collectionOf(kind), namespace, name });
  if (isRecord(object)) return object;
  const where = namespace ? ` in the namespace ${quote(namespace)}` : '';
  throw new Error(`the cluster has no ${kind.kind} ${quote(name)}${where}`);
}

const NO_SIGN = 'shows no sign that KWOK manages it, such as the annotation kwok.x-k8s.io/node=fake';

/** KWOK plays only on its own Nodes and their Pods. This says, after the object's name, why it seems to be neither. */
export async function whyUnmanaged(cluster: Cluster, object: JsonObject): Promise<string | undefined> {
  if (object.apiVersion !== 'v1') return undefined;
  if (object.kind === 'Node') return showsKwok(object) ? undefined : NO_SIGN;
  if (object.kind !== 'Pod') return undefined;
  const name = textAt(object, 'spec', 'nodeName');
  if (!name) return 'has no Node yet, and KWOK plays nothing on it until it has one';
  const onNode = `is on the Node ${quote(name)}, which`;
  try {
    const node = await cluster.get({ apiVersion: 'v1', resource: 'nodes', name });
    if (!node) return `${onNode} does not exist`;
    return showsKwok(node) ? undefined : `${onNode} ${NO_SIGN}`;
  } catch (error) {
    if (!hasStatus(error, 403)) throw error;
    return `${onNode} you may not read, so KWOK may or may not manage it`;
  }
}

/** Which Nodes KWOK manages is in its own configuration, so only its traces on a Node can tell. */
function showsKwok(node: unknown): boolean {
  const writers = listAt(node, 'metadata', 'managedFields').map((entry) => textAt(entry, 'manager'));
  return (
    at(node, 'metadata', 'annotations', 'kwok.x-k8s.io/node') === 'fake' ||
    [...writers, textAt(node, 'status', 'nodeInfo', 'kubeletVersion')].some((text) => /^kwok\b/.test(text))
  );
}
