// Reads a live Deployment's status.
import * as z from 'zod';
import type { LiveObject } from './objects.ts';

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
