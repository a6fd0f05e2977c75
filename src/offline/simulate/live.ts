// The objects and schemas that `simulate` reads from a cluster. It never writes there.
import fs from 'node:fs';
import type { Cluster } from '../../cluster/cluster.ts';
import { quote } from '../../core/wording.ts';
import type { ClusterFacts } from '../../kubernetes/facts.ts';
import type { JsonObject } from '../../kubernetes/json.ts';
import { apiVersionOf, isCalled } from '../../kubernetes/schema/resource.ts';
import { isRecord } from '../../kubernetes/schema/value.ts';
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
  const { facts, learnMore } = (await factsOf(cluster, errors)).lookUp();
  do ask(facts);
  while (await learnMore());
  if (errors.length > 0) throw errors[0];
  return facts;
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
  const object = await cluster.get({
    apiVersion: apiVersionOf(kind),
    resource: kind.resource,
    namespace,
    name,
  });
  if (isRecord(object)) return object;
  const where = namespace ? ` in the namespace ${quote(namespace)}` : '';
  throw new Error(`the cluster has no ${kind.kind} ${quote(name)}${where}`);
}
