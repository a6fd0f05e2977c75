// Reads a live Deployment.
import * as z from 'zod';
import { unlessForbidden } from '../../cluster/errors.ts';
import { OPERATOR } from '../inventory.ts';
import { type InstallContext, type LiveObject, read } from './objects.ts';

/** The API server leaves a zero out. */
const count = z.number().default(0);

const deployment = z.object({
  metadata: z.object({ generation: count }),
  spec: z.object({ replicas: count }),
  status: z
    .object({ observedGeneration: count, replicas: count, updatedReplicas: count, availableReplicas: count })
    .prefault({}),
});

export interface Rollout {
  /** Some pod can answer. */
  isAvailable: boolean;
  /** Some pod can answer, and none is from an earlier template. */
  isComplete: boolean;
  progress: string;
}

export function rolloutOf(live: LiveObject): Rollout {
  const { metadata, spec, status } = deployment.parse(live);
  const isAvailable = status.availableReplicas > 0;
  const isCurrent = status.observedGeneration >= metadata.generation;
  const outdated = status.replicas - (isCurrent ? status.updatedReplicas : 0);
  const ready = `${status.availableReplicas} of ${spec.replicas} pods ready`;
  return {
    isAvailable,
    isComplete: isAvailable && isCurrent && outdated <= 0,
    progress: outdated > 0 ? `${ready}, ${outdated} still to be replaced` : ready,
  };
}

/** False also for a caller who may not read the operator's Deployment. */
export async function isOperatorReady(context: InstallContext): Promise<boolean> {
  const live = await read(context, OPERATOR.deployment).catch(unlessForbidden);
  return live !== undefined && rolloutOf(live).isAvailable;
}

const container = z.looseObject({
  name: z.string(),
  image: z.string().default(''),
  args: z.array(z.string()).default([]),
  resources: z.looseObject({ limits: z.record(z.string(), z.coerce.string()).optional() }).default({}),
  env: z.array(z.looseObject({ name: z.string(), value: z.string().optional() })).optional(),
});
export const podSpec = z.looseObject({ containers: z.tuple([container], container) });
const template = z.object({ spec: z.object({ template: z.object({ spec: podSpec }) }) });

export type Container = z.infer<typeof container>;
type PodSpec = z.infer<typeof podSpec>;

/** The pods of the webhook's Deployment. */
export function podOf(object: object): { pod: PodSpec; container: Container } {
  const { spec } = template.parse(object).spec.template;
  return { pod: spec, container: webhookContainer(spec) };
}

/** Our own container, among whatever was added beside it. */
export function webhookContainer({ containers }: PodSpec): Container {
  return containers.find(({ name }) => name === 'webhook') ?? containers[0];
}
