// The objects of an installation, as the API server holds them.
import * as z from 'zod';
import type { Cluster } from '../../cluster/cluster.ts';
import { acceptMetadata, type Selection } from '../../cluster/list.ts';
import type { Collection, ObjectRef } from '../../cluster/paths.ts';
import { CONFIGURATIONS, type Entry } from '../inventory.ts';
import { LABELS, NAME_LABEL } from '../manifest.ts';

export const FIELD_MANAGER = 'stagedoor-operator';

const strings = z.record(z.string(), z.string()).default({});

const fieldOwner = z.object({
  manager: z.string().default(''),
  subresource: z.string().optional(),
  fieldsV1: z.unknown().optional(),
});

/** Loose, so that nothing is lost of what the operator compares. */
export const liveObject = z.looseObject({
  metadata: z.looseObject({
    uid: z.string(),
    resourceVersion: z.string(),
    deletionTimestamp: z.string().optional(),
    labels: strings,
    annotations: strings,
    managedFields: z.array(fieldOwner).default([]),
  }),
});
export type LiveObject = z.infer<typeof liveObject>;

/** Where an installation is. */
export interface InstallContext {
  cluster: Cluster;
  namespace: string;
  /** Cancels the calls in flight. */
  signal?: AbortSignal;
}

export function refOf(
  { namespace }: InstallContext,
  { apiVersion, resource, name, namespaced }: Entry,
): ObjectRef {
  return { apiVersion, resource, name, ...(namespaced && { namespace }) };
}

export function titleOf({ kind, name }: Entry): string {
  return `${kind} ${name}`;
}

export async function read(
  context: InstallContext,
  entry: Entry,
  accept?: string,
): Promise<LiveObject | undefined> {
  const found = await context.cluster.get(refOf(context, entry), { signal: context.signal, accept });
  return liveObject.optional().parse(found);
}

/** Enough to remove an object, and it keeps a Secret's keys out of this process. */
export function readMetadata(context: InstallContext, entry: Entry): Promise<LiveObject | undefined> {
  return read(context, entry, acceptMetadata('PartialObjectMetadata'));
}

export async function listAll<Item>(
  { cluster, signal }: InstallContext,
  collection: Collection,
  item: z.ZodType<Item>,
  selection: Selection = {},
): Promise<Item[]> {
  const all: Item[] = [];
  for await (const { items } of cluster.list(collection, { ...selection, signal }))
    all.push(...z.array(item).parse(items));
  return all;
}

export async function apply(context: InstallContext, entry: Entry, object: unknown): Promise<LiveObject> {
  const options = { fieldManager: FIELD_MANAGER, signal: context.signal };
  return liveObject.parse(await context.cluster.apply(refOf(context, entry), object, options));
}

/**
 * Without our label it may be a user's own object of the same name. An issuer's Secret never has the
 * label, and a webhook configuration must not outlive our pods for want of it.
 */
export function isOursToRemove(entry: Entry, live: LiveObject): boolean {
  return entry.kind === 'Secret' || CONFIGURATIONS.includes(entry) || hasOurLabel(live);
}

export function hasOurLabel({ metadata }: LiveObject): boolean {
  return metadata.labels[NAME_LABEL] === LABELS[NAME_LABEL];
}
