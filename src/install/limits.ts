// The lowest resource limits at which the webhook works.
import { inUnits, parseQuantity } from '../kubernetes/quantity.ts';

export const LEAST_LIMITS = [
  { resource: 'memory', least: '512Mi', harm: 'a large object can kill the pods' },
  { resource: 'cpu', least: '250m', harm: 'a valid Stage can time out' },
];

export type Limits = Record<string, string | number>;

type LowLimit = (typeof LEAST_LIMITS)[number] & { limit: string };

export function lowLimits(limits: Limits = {}): LowLimit[] {
  return LEAST_LIMITS.filter(({ resource }) => resource in limits)
    .map((one) => ({ ...one, limit: String(limits[one.resource]) }))
    .filter(({ limit, least }) => nanos(limit) < nanos(least));
}

function nanos(quantity: string): bigint {
  const amount = parseQuantity(quantity);
  return amount ? inUnits(amount, -9) : 0n;
}
