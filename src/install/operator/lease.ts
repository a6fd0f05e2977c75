// A running operator holds a Lease, from which `--once` learns that it is there and what it wants.
import { createHash } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { unlessForbidden } from '../../cluster/errors.ts';
import { inCluster } from '../installation.ts';
import { OPERATOR } from '../inventory.ts';
import { isOperatorReady } from '../live/deployment.ts';
import { apply, type InstallContext, read, refOf } from '../live/objects.ts';
import { header } from '../manifest.ts';
import type { InCluster } from '../settings.ts';

export const RENEW_MS = 5000;
const DURATION_SECONDS = 15;
const POLL_MS = 250;

/** Two operators have the same checksum exactly if they want the same objects. */
const CHECKSUM_ANNOTATION = 'stagedoor.internal/checksum';

const heldSpec = z.object({ renewTime: z.string(), leaseDurationSeconds: z.number() });

export async function renewLease(context: InstallContext, settings: InCluster): Promise<void> {
  const { cluster, namespace } = context;
  const lease = {
    ...header(OPERATOR.lease, namespace, { [CHECKSUM_ANNOTATION]: checksumOf(settings) }),
    spec: {
      holderIdentity: hostname(),
      leaseDurationSeconds: DURATION_SECONDS,
      // The API server insists on microseconds.
      renewTime: new Date(cluster.now()).toISOString().replace('Z', '000Z'),
    },
  };
  await apply(context, OPERATOR.lease, lease);
}

export async function releaseLease(context: InstallContext): Promise<void> {
  await context.cluster.delete(refOf(context, OPERATOR.lease), { timeoutMs: 1000 });
}

/** Whether an operator is running, and if so, whether it wants what `settings` ask for. */
export async function runningOperator(
  context: InstallContext,
  settings: InCluster,
): Promise<'none' | 'agrees' | 'differs'> {
  const first = await currentLease(context);
  if (first?.checksum === checksumOf(settings)) return 'agrees';
  if (await isOperatorReady(context)) return 'differs';
  // The holder may have been killed, so the answer is whether the Lease is renewed before it expires.
  for (let lease = first; lease; lease = await currentLease(context)) {
    if (lease.renewTime !== first?.renewTime) return 'differs';
    await sleep(POLL_MS);
  }
  return 'none';
}

async function currentLease(
  context: InstallContext,
): Promise<{ checksum: string | undefined; renewTime: string } | undefined> {
  const live = await read(context, OPERATOR.lease).catch(unlessForbidden);
  const spec = heldSpec.safeParse(live?.spec).data;
  if (!spec || Date.parse(spec.renewTime) + spec.leaseDurationSeconds * 1000 < context.cluster.now())
    return undefined;
  return { checksum: live?.metadata.annotations[CHECKSUM_ANNOTATION], renewTime: spec.renewTime };
}

function checksumOf(settings: InCluster): string {
  return createHash('sha256')
    .update(JSON.stringify(inCluster(settings)))
    .digest('hex')
    .slice(0, 16);
}
