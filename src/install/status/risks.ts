// What could stop the webhook's pods from answering, even while they do.
import * as z from 'zod';
import { unlessForbidden } from '../../cluster/errors.ts';
import { WEBHOOK } from '../inventory.ts';
import { type Limits, type LowLimit, lowLimits } from '../limits.ts';
import { podOf, webhookContainer } from '../live/deployment.ts';
import { type InstallContext, listAll, read, titleOf } from '../live/objects.ts';
import { listPods, type Pod } from './pods.ts';
import { sharedNode } from './shared-node.ts';

/** The API server fills in `default` from `max`, so this is every limit that a LimitRange gives. */
const limitRange = z.object({
  metadata: z.object({ name: z.string() }),
  spec: z.object({
    limits: z.array(z.object({ default: z.record(z.string(), z.string()).default({}) })).nullable(),
  }),
});

/** It passes over what the caller may not read. */
export async function podRisks(context: InstallContext): Promise<string[]> {
  const live = await read(context, WEBHOOK.deployment).catch(unlessForbidden);
  if (!live) return [];
  const all = (await listPods(context).catch(unlessForbidden)) ?? [];
  const pods = all.filter(({ metadata, status }) => !metadata.deletionTimestamp && status.phase !== 'Failed');
  return [
    ...(await limitWarnings(context, podOf(live).container.resources.limits, pods)),
    ...((await sharedNode(context, pods).catch(unlessForbidden)) ?? []),
  ];
}

/** One warning for each resource, which names where its limit comes from. */
async function limitWarnings(context: InstallContext, own: Limits = {}, pods: Pod[]): Promise<string[]> {
  const collection = { apiVersion: 'v1', resource: 'limitranges', namespace: context.namespace };
  const ranges = (await listAll(context, collection, limitRange).catch(unlessForbidden)) ?? [];
  const isUnset = ({ resource }: LowLimit): boolean => !(resource in own);
  const from = (source: string, limits: LowLimit[]): (LowLimit & { source: string })[] =>
    limits.map((limit) => ({ ...limit, source }));
  const found = [
    ...from(`${titleOf(WEBHOOK.deployment)} has`, lowLimits(own)),
    ...ranges.flatMap(({ metadata, spec }) =>
      from(
        `LimitRange ${metadata.name} gives the pods`,
        (spec.limits ?? []).flatMap((one) => lowLimits(one.default)).filter(isUnset),
      ),
    ),
    ...pods.flatMap(({ metadata, spec }) =>
      from(
        `Pod ${metadata.name} was given`,
        lowLimits(webhookContainer(spec).resources.limits).filter(isUnset),
      ),
    ),
  ];
  return found
    .filter((one) => one === found.find(({ resource }) => resource === one.resource))
    .map(
      ({ source, resource, limit, harm, least }) =>
        `${source} a ${resource} limit of ${limit}, at which ${harm}; set the value resources.limits.${resource} to ${least} or more`,
    );
}
