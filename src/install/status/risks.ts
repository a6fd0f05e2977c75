// What could stop the webhook's pods from answering, even while they do.
import * as z from 'zod';
import { unlessForbidden } from '../../cluster/errors.ts';
import { WEBHOOK } from '../inventory.ts';
import { type Limits, lowLimits } from '../limits.ts';
import { webhookContainer } from '../live/deployment.ts';
import { type InstallContext, listAll, titleOf } from '../live/objects.ts';
import { listPods, type Pod } from './pods.ts';
import { sharedNode } from './shared-node.ts';

/** The API server fills in `default` from `max`, so this is every limit that a LimitRange gives. */
const limitRange = z.object({
  metadata: z.object({ name: z.string() }),
  spec: z.object({
    limits: z.array(z.object({ default: z.record(z.string(), z.string()).default({}) })).nullable(),
  }),
});

/** `limits` are the Deployment's. It passes over what the caller may not read. */
export async function podRisks(context: InstallContext, limits: Limits): Promise<string[]> {
  const all = (await listPods(context).catch(unlessForbidden)) ?? [];
  const pods = all.filter(({ metadata, status }) => !metadata.deletionTimestamp && status.phase !== 'Failed');
  return [
    ...(await limitWarnings(context, limits, pods)),
    ...((await sharedNode(context, pods).catch(unlessForbidden)) ?? []),
  ];
}

/** One warning for each resource, which names where its limit comes from. */
async function limitWarnings(context: InstallContext, own: Limits, pods: Pod[]): Promise<string[]> {
  const collection = { apiVersion: 'v1', resource: 'limitranges', namespace: context.namespace };
  const ranges = (await listAll(context, collection, limitRange).catch(unlessForbidden)) ?? [];
  const warnings = new Map<string, string>();
  function warnOf(source: string, limits: Limits | undefined): void {
    // The Deployment's own limit wins over any other.
    for (const { resource, limit, harm, least } of lowLimits({ ...limits, ...own })) {
      const advice = `set the value resources.limits.${resource} to ${least} or more`;
      if (!warnings.has(resource))
        warnings.set(resource, `${source} a ${resource} limit of ${limit}, at which ${harm}; ${advice}`);
    }
  }
  warnOf(`${titleOf(WEBHOOK.deployment)} has`, own);
  for (const { metadata, spec } of ranges)
    for (const one of spec.limits ?? []) warnOf(`LimitRange ${metadata.name} gives the pods`, one.default);
  for (const { metadata, spec } of pods)
    warnOf(`Pod ${metadata.name} was given`, webhookContainer(spec).resources.limits);
  return [...warnings.values()];
}
