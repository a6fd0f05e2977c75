import * as z from 'zod';
import { ClusterError } from './errors.ts';
import { type Collection, collectionPath } from './paths.ts';
import { type CallOptions, readBody, type Transport } from './transport.ts';

export interface Selection {
  labelSelector?: string;
  fieldSelector?: string;
  /** Gives each object's metadata and nothing else, which is far less to send and to parse. */
  metadataOnly?: boolean;
}

export interface ListOptions extends Selection, Omit<CallOptions, 'accept'> {
  pageSize?: number;
}

export interface Page {
  /** Those of a built-in kind come without `apiVersion` and `kind`. */
  items: unknown[];
  resourceVersion: string;
  /** How many objects are still to come, if the server says. */
  remaining: number | undefined;
}

const list = z.object({
  metadata: z.object({
    resourceVersion: z.string().default(''),
    continue: z.string().optional(),
    remainingItemCount: z.number().optional(),
  }),
  items: z.array(z.unknown()).nullable(),
});

export function acceptMetadata(as: 'PartialObjectMetadata' | 'PartialObjectMetadataList'): string {
  return `application/json;as=${as};g=meta.k8s.io;v=v1`;
}

export async function* listPages(
  transport: Transport,
  collection: Collection,
  { labelSelector, fieldSelector, metadataOnly, pageSize = 500, ...options }: ListOptions,
): AsyncGenerator<Page> {
  const path = collectionPath(collection);
  const accept = metadataOnly ? acceptMetadata('PartialObjectMetadataList') : undefined;
  let next: string | undefined;
  do {
    const query = { ...options.query, labelSelector, fieldSelector, limit: pageSize, continue: next };
    const page = list.safeParse(
      await transport.call({ ...options, method: 'GET', path, query, accept }, readBody),
    );
    if (!page.success) throw new ClusterError(0, `the answer to ${path} is no list; is this an API server?`);
    const { metadata, items } = page.data;
    yield {
      items: items ?? [],
      resourceVersion: metadata.resourceVersion,
      remaining: metadata.remainingItemCount,
    };
    next = metadata.continue;
  } while (next);
}
