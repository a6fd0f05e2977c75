// The calls behind the facts. Each throws if it gets no answer.
import * as z from 'zod';
import type { Account, Discovery, ServedKind } from '../../kinds/cluster-facts.ts';
import type { Right } from '../../kinds/right.ts';
import type { Cluster } from '../cluster.ts';
import { ClusterError, hasStatus } from '../errors.ts';
import { acceptMetadata } from '../list.ts';
import type { ObjectRef } from '../paths.ts';
import { accessReview } from './access-review.ts';
import { fetchDiscovery, pathOfVersion } from './discovery.ts';
import { readSchemas, type Schemas } from './openapi.ts';

export const CRDS = { apiVersion: 'apiextensions.k8s.io/v1', resource: 'customresourcedefinitions' };
export const ACCOUNTS = { apiVersion: 'v1', resource: 'serviceaccounts' };
export const HOOK_ACTIONS = { apiVersion: 'apps.k8s.io/v1alpha1', resource: 'hookaction' };

const TIMEOUT_MS = 15_000;

/** Some providers write a minor version as `34+`. */
const version = z.object({ minor: z.string().regex(/^\d/) });

export class Questions {
  readonly #cluster: Cluster;
  #lastDocument: Promise<unknown> = Promise.resolve();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  async minorVersion(): Promise<number> {
    const { data } = version.safeParse(await this.#get('/version'));
    if (!data) throw new ClusterError(0, 'the API server does not say which version it is');
    return Number.parseInt(data.minor, 10);
  }

  discovery(): Promise<Discovery> {
    return fetchDiscovery((path, accept) => this.#get(path, accept));
  }

  /** One document at a time, to bound memory. Before 1.24 there are none, and so no schemas. */
  schemas(of: Pick<ServedKind, 'group' | 'version'>): Promise<Schemas> {
    const schemas = this.#lastDocument.then(async () => {
      const document = await this.#get(`/openapi/v3${pathOfVersion(of)}`).catch((error: unknown) => {
        if (!hasStatus(error, 404)) throw error;
      });
      return readSchemas(document, of);
    });
    this.#lastDocument = schemas.catch(() => undefined);
    return schemas;
  }

  async exists(ref: ObjectRef): Promise<boolean> {
    const options = { accept: acceptMetadata('PartialObjectMetadata'), timeoutMs: TIMEOUT_MS };
    return (await this.#cluster.get(ref, options)) !== undefined;
  }

  holds({ namespace, name }: Account, right: Right): Promise<boolean> {
    const user = `system:serviceaccount:${namespace}:${name}`;
    const groups = ['system:serviceaccounts', `system:serviceaccounts:${namespace}`, 'system:authenticated'];
    return accessReview(this.#cluster)({ user, groups }, right, TIMEOUT_MS);
  }

  #get(path: string, accept?: string): Promise<unknown> {
    return this.#cluster.request({ method: 'GET', path, accept, timeoutMs: TIMEOUT_MS });
  }
}
