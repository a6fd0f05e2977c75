// The objects of an installation, as the API server holds them.
import * as z from 'zod';
import type { Cluster } from '../cluster/cluster.ts';
import { acceptMetadata } from '../cluster/list.ts';
import type { ObjectRef } from '../cluster/paths.ts';
import { CONFIGURATIONS, type Entry } from '../install/inventory.ts';
import { LABELS, NAME_LABEL } from '../install/manifest.ts';

const strings = z.record(z.string(), z.string()).default({});

const fieldOwner = z.object({
  manager: z.string().default(''),
  subresource: z.string().optional(),
  fieldsV1: z.unknown().optional(),
});

/** Loose, so that nothing is lost of what the operator compares. */
export const stored = z.looseObject({
  metadata: z.looseObject({
    uid: z.string(),
    resourceVersion: z.string(),
    deletionTimestamp: z.string().optional(),
    labels: strings,
    annotations: strings,
    managedFields: z.array(fieldOwner).default([]),
  }),
});
export type Stored = z.infer<typeof stored>;

/** Where an installation is. */
export interface Site {
  cluster: Cluster;
  namespace: string;
  /** Cancels the calls in flight. */
  signal?: AbortSignal;
}

export function refOf({ namespace }: Site, { apiVersion, resource, name, namespaced }: Entry): ObjectRef {
  return { apiVersion, resource, name, ...(namespaced && { namespace }) };
}

export function titleOf({ kind, name }: Entry): string {
  return `${kind} ${name}`;
}

export async function read(site: Site, entry: Entry): Promise<Stored | undefined> {
  return stored.optional().parse(await site.cluster.get(refOf(site, entry), { signal: site.signal }));
}

/** Enough to remove an object, and it keeps a Secret's keys out of this process. */
export async function readMetadata(site: Site, entry: Entry): Promise<Stored | undefined> {
  const options = { signal: site.signal, accept: acceptMetadata('PartialObjectMetadata') };
  return stored.optional().parse(await site.cluster.get(refOf(site, entry), options));
}

/**
 * Without our label it may be a user's own object of the same name. An issuer's Secret never has the
 * label, and a webhook configuration must not outlive our pods for want of it.
 */
export function isOursToRemove(entry: Entry, live: Stored): boolean {
  return entry.kind === 'Secret' || CONFIGURATIONS.includes(entry) || hasOurLabel(live);
}

export function hasOurLabel({ metadata }: Stored): boolean {
  return metadata.labels[NAME_LABEL] === LABELS[NAME_LABEL];
}
