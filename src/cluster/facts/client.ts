// The calls behind the facts. Each throws if it gets no answer.
import pLimit from 'p-limit';
import * as z from 'zod';
import type { Account, Discovery } from '../../kubernetes/facts.ts';
import type { AccessReview, Permission } from '../../kubernetes/permission.ts';
import { readCrd } from '../../kubernetes/schema/from-crd.ts';
import { readOpenApi } from '../../kubernetes/schema/from-openapi.ts';
import type { ApiResource, ServedKind } from '../../kubernetes/schema/resource.ts';
import type { Schema } from '../../kubernetes/schema/schema.ts';
import { valueAt } from '../../kubernetes/schema/value.ts';
import type { Cluster } from '../cluster.ts';
import { ClusterError, hasStatus } from '../errors.ts';
import { acceptMetadata } from '../list.ts';
import { collectionPath, type ObjectRef } from '../paths.ts';
import { accessReview } from './access-review.ts';
import { fetchDiscovery, pathOfVersion } from './discovery.ts';

export const CRDS = { apiVersion: 'apiextensions.k8s.io/v1', resource: 'customresourcedefinitions' };
export const ACCOUNTS = { apiVersion: 'v1', resource: 'serviceaccounts' };
export const HOOK_ACTIONS = { apiVersion: 'apps.k8s.io/v1alpha1', resource: 'hookaction' };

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
  private readonly review: AccessReview;
  private readonly limitDiscovery = pLimit(LARGE_AT_ONCE);
  private readonly limitSchemas = pLimit(LARGE_AT_ONCE);
  private readonly limitNames = pLimit(1);
  private nextNames: Promise<string[]> | undefined;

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
      const document = await this.get(`/openapi/v3${pathOfVersion(of)}`).catch((error: unknown) => {
        if (!hasStatus(error, 404)) throw error;
      });
      return readOpenApi(document, of);
    });
  }

  crd(name: string): Promise<Crd> {
    return this.limitSchemas(async () => {
      const crd = await this.cluster.get({ ...CRDS, name }, { timeoutMs: TIMEOUT_MS });
      return { resourceVersion: resourceVersionOf(crd), versions: readCrd(crd) };
    });
  }

  /** As of now or later. All who ask while one call is under way share the next. */
  crdNames(): Promise<string[]> {
    return (this.nextNames ??= this.limitNames(async () => {
      this.nextNames = undefined;
      // A table is the only list without annotations, in which `kubectl apply` keeps a copy of each CRD.
      const call = { path: collectionPath(CRDS), accept: TABLE, query: { includeObject: 'None' } };
      const { rows } = table.parse(
        await this.cluster.request({ ...call, method: 'GET', timeoutMs: TIMEOUT_MS }),
      );
      return rows?.map(({ cells: [name] }) => name) ?? [];
    }));
  }

  /** Undefined if there is no such object. */
  async resourceVersion(ref: ObjectRef, timeoutMs = TIMEOUT_MS): Promise<unknown> {
    const accept = acceptMetadata('PartialObjectMetadata');
    return resourceVersionOf(await this.cluster.get(ref, { accept, timeoutMs }));
  }

  async exists(ref: ObjectRef): Promise<boolean> {
    return (await this.resourceVersion(ref)) !== undefined;
  }

  holds({ namespace, name }: Account, permission: Permission): Promise<boolean> {
    const user = `system:serviceaccount:${namespace}:${name}`;
    const groups = ['system:serviceaccounts', `system:serviceaccounts:${namespace}`, 'system:authenticated'];
    return this.review({ user, groups }, permission, TIMEOUT_MS);
  }

  private get(path: string, accept?: string): Promise<unknown> {
    return this.cluster.request({ method: 'GET', path, accept, timeoutMs: TIMEOUT_MS });
  }
}

function resourceVersionOf(object: unknown): unknown {
  return valueAt(valueAt(object, 'metadata'), 'resourceVersion');
}
