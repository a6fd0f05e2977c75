import * as z from 'zod';
import type { Cluster } from '../../cluster/cluster.ts';
import { unlessForbidden } from '../../cluster/errors.ts';
import { CONFIGURATIONS, OPERATOR, WEBHOOK } from '../inventory.ts';
import { DEFAULT_NAMESPACE } from '../settings.ts';
import { read } from './objects.ts';
import { namespaceCalledBy } from './webhooks.ts';

const binding = z.object({ subjects: z.tuple([z.object({ namespace: z.string() })], z.unknown()) });

interface Found {
  namespace: string;
  /** Whether a webhook configuration calls it. */
  isRegistered: boolean;
}

/** The cluster's installation, as its cluster-scoped objects tell it. */
export async function findInstallation(cluster: Cluster): Promise<Found | undefined> {
  const context = { cluster, namespace: DEFAULT_NAMESPACE };
  for (const entry of [...CONFIGURATIONS, WEBHOOK.clusterBinding, OPERATOR.clusterBinding]) {
    const live = await read(context, entry).catch(unlessForbidden);
    const namespace = namespaceCalledBy(live) ?? binding.safeParse(live).data?.subjects[0].namespace;
    if (namespace !== undefined) return { namespace, isRegistered: CONFIGURATIONS.includes(entry) };
  }
  return undefined;
}
