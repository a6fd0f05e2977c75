// The calls behind the facts. Each throws if it gets no answer.
import pLimit from 'p-limit';
import * as z from 'zod';
import { hookAction } from '../../kinds/hook-action/index.ts';
import type { Account, Discovery } from '../../kubernetes/facts.ts';
import { at } from '../../kubernetes/json.ts';
import type { AccessReview, Permission } from '../../kubernetes/permission.ts';
import { readCrd } from '../../kubernetes/schema/from-crd.ts';
import { readOpenApi } from '../../kubernetes/schema/from-openapi.ts';
import { type ApiResource, apiVersionOf, type ServedKind } from '../../kubernetes/schema/resource.ts';
import type { Schema } from '../../kubernetes/schema/schema.ts';
import type { Cluster } from '../cluster.ts';
import { coalesced } from '../coalesced.ts';
import { ClusterError, unlessMissing } from '../errors.ts';
import { acceptMetadata } from '../list.ts';
import { apiPath, collectionOf, collectionPath, type ObjectRef } from '../paths.ts';
import type { Call } from '../transport.ts';
import { accessReview, subjectOf } from './access-review.ts';
import { fetchDiscovery } from './discovery.ts';

export const CRDS = { apiVersion: 'apiextensions.k8s.io/v1', resource: 'customresourcedefinitions' };
export const ACCOUNTS = { apiVersion: 'v1', resource: 'serviceaccounts' };
export const HOOK_ACTIONS = collectionOf(hookAction);

const TIMEOUT_MS = 15_000;

/** Of discovery, and of schemas. Either can be megabytes. */
const LARGE_AT_ONCE = 2;

/** Some providers write a minor version as `34+`. */
const version = z.object({ minor: z.string().regex(/^\d/) });

const TABLE = 'application/json;as=Table;g=meta.k8s.io;v=v1';
const table = z.object({ rows: z.array(z.object({ cells: z.tuple([z.string()], z.unknown()) })).nullable() });

export interface Crd {
  readonly resourceVersion: unknown;
  /** Those that it serves; none if there is no such CRD. */
  readonly versions: ApiResource[];
}

export function crdNameOf({ group, resource }: Pick<ServedKind, 'group' | 'resource'>): string {
  return `${resource}.${group}`;
}

export class FactsClient {
  /** As of now or later. */
  readonly crdNames = coalesced(() => this.listCrdNames());
  private readonly review: AccessReview;
  private readonly limitDiscovery = pLimit(LARGE_AT_ONCE);
  private readonly limitSchemas = pLimit(LARGE_AT_ONCE);

  constructor(private readonly cluster: Cluster) {
    this.review = accessReview(cluster);
  }

  async minorVersion(): Promise<number> {
    const { data } = version.safeParse(await this.get('/version'));
    if (!data) throw new ClusterError(0, 'the API server does not say which version it is');
    return Number.parseInt(data.minor, 10);
  }

  discovery(): Promise<Discovery> {
    return this.limitDiscovery(() => fetchDiscovery((path, accept) => this.get(path, accept)));
  }

  /** Before 1.24 there are no such documents, and so no schemas. */
  openApi(of: Pick<ServedKind, 'group' | 'version'>): Promise<ReadonlyMap<string, Schema>> {
    return this.limitSchemas(async () => {
      const document = await this.get(`/openapi/v3${apiPath(apiVersionOf(of))}`).catch(unlessMissing);
      return readOpenApi(document, of);
    });
  }

  crd(name: string): Promise<Crd> {
    return this.limitSchemas(async () => {
      const crd = await this.cluster.get({ ...CRDS, name }, { timeoutMs: TIMEOUT_MS });
      return { resourceVersion: resourceVersionOf(crd), versions: readCrd(crd) };
    });
  }

  /** Undefined if there is no such object. */
  async resourceVersion(ref: ObjectRef, timeoutMs = TIMEOUT_MS): Promise<unknown> {
    const accept = acceptMetadata('PartialObjectMetadata');
    return resourceVersionOf(await this.cluster.get(ref, { accept, timeoutMs }));
  }

  async exists(ref: ObjectRef): Promise<boolean> {
    return (await this.resourceVersion(ref)) !== undefined;
  }

  holds(account: Account, permission: Permission): Promise<boolean> {
    return this.review(subjectOf(account), permission, TIMEOUT_MS);
  }

  /** A table is the only list without annotations, in which `kubectl apply` keeps a copy of each CRD. */
  private async listCrdNames(): Promise<string[]> {
    const { rows } = table.parse(await this.get(collectionPath(CRDS), TABLE, { includeObject: 'None' }));
    return rows?.map(({ cells: [name] }) => name) ?? [];
  }

  private get(path: string, accept?: string, query?: Call['query']): Promise<unknown> {
    return this.cluster.request({ method: 'GET', path, accept, query, timeoutMs: TIMEOUT_MS });
  }
}

function resourceVersionOf(object: unknown): unknown {
  return at(object, 'metadata', 'resourceVersion');
}
