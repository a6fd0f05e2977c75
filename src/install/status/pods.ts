import * as z from 'zod';
import { printable } from '../../core/wording.ts';
import { WEBHOOK } from '../inventory.ts';
import { podSpec } from '../live/deployment.ts';
import { type InstallContext, listAll, read, titleOf } from '../live/objects.ts';
import { SELECTOR } from '../pod.ts';

const conditions = z
  .array(z.object({ type: z.string(), status: z.string(), message: z.string().default('') }))
  .default([]);

const deployment = z.object({ status: z.object({ conditions }) });

const waiting = z.object({ reason: z.string().default(''), message: z.string().default('') });

const pod = z.object({
  metadata: z.object({ name: z.string(), deletionTimestamp: z.string().optional() }),
  spec: podSpec.extend({ nodeName: z.string().optional() }),
  status: z.object({
    phase: z.string().optional(),
    conditions,
    containerStatuses: z.array(z.object({ state: z.object({ waiting: waiting.optional() }) })).default([]),
  }),
});

export type Pod = z.infer<typeof pod>;

export function listPods(context: InstallContext): Promise<Pod[]> {
  const labelSelector = Object.entries(SELECTOR.matchLabels)
    .map((label) => label.join('='))
    .join();
  return listAll(context, { apiVersion: 'v1', resource: 'pods', namespace: context.namespace }, pod, {
    labelSelector,
  });
}

/** Replicas mostly fail alike. */
const MOST_PODS = 3;

/** What Kubernetes says is keeping the webhook's pods back, as far as we can read it. */
export async function podTroubles(context: InstallContext): Promise<string[]> {
  const found = await Promise.all(
    [uncreated(context), unready(context)].map((lines) => lines.catch(() => [])),
  );
  return found.flat().map((line) => printable(line, 500));
}

async function uncreated(context: InstallContext): Promise<string[]> {
  const all = deployment.safeParse(await read(context, WEBHOOK.deployment)).data?.status.conditions ?? [];
  const failures = all.filter(({ type, status }) => type === 'ReplicaFailure' && status === 'True');
  return failures.map(({ message }) => `${titleOf(WEBHOOK.deployment)}: ${message}`);
}

async function unready(context: InstallContext): Promise<string[]> {
  const lines = (await listPods(context)).flatMap(({ metadata, status }) => {
    const stuck = status.containerStatuses.find(({ state }) => state.waiting)?.state.waiting;
    const unmet = status.conditions.find((one) => one.status === 'False' && one.message !== '');
    const why = stuck ? [stuck.reason, stuck.message].filter(Boolean).join(': ') : unmet?.message;
    return why ? [`Pod ${metadata.name}: ${why}`] : [];
  });
  return lines.slice(0, MOST_PODS);
}
