import * as z from 'zod';
import type { Cluster } from '../../cluster/cluster.ts';
import { hasStatus } from '../../cluster/errors.ts';
import { CONFIGURATIONS, OPERATOR, WEBHOOK } from '../inventory.ts';
import { DEFAULTS } from '../settings.ts';
import { read } from './objects.ts';
import { namespaceCalledBy } from './webhooks.ts';

const binding = z.object({ subjects: z.tuple([z.object({ namespace: z.string() })], z.unknown()) });

/** The namespace of the cluster's installation, as its cluster-scoped objects tell it. */
export async function findNamespace(cluster: Cluster): Promise<string | undefined> {
  const context = { cluster, namespace: DEFAULTS.namespace };
  for (const entry of [...CONFIGURATIONS, WEBHOOK.clusterBinding, OPERATOR.clusterBinding]) {
    const live = await read(context, entry).catch(unlessForbidden);
    const namespace = namespaceCalledBy(live) ?? binding.safeParse(live).data?.subjects[0].namespace;
    if (namespace !== undefined) return namespace;
  }
  return undefined;
}

/** For what is good to know, and not every caller may read. */
export function unlessForbidden(error: unknown): undefined {
  if (!hasStatus(error, 403)) throw error;
  return undefined;
}
