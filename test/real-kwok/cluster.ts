// What the oracle asks of the API server: any kind by its name, watches, and CRDs that change from set to set.
import { once } from 'node:events';
import fs from 'node:fs';
import https from 'node:https';
import readline from 'node:readline';
import { isDeepStrictEqual } from 'node:util';
import { ApiServer } from '../support/api-server.ts';
import { eventually } from '../support/wait.ts';

const CRDS = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';

const rootOf = (apiVersion: string) => `${apiVersion.includes('/') ? '/apis' : '/api'}/${apiVersion}`;

export class Cluster extends ApiServer {
  private readonly crds = new Map();

  constructor() {
    // With conda-forge's etcd, a watch list reaches KWOK seconds late.
    super({ flags: ['--feature-gates=WatchList=false'] });
  }

  /** Whether KWOK finds the kind, which it also takes in the plural and in any case. */
  async serves({ apiGroup = 'v1', kind }): Promise<boolean> {
    const { body } = await this.request('GET', rootOf(apiGroup || 'v1'));
    const resources = body.resources ?? [];
    return resources.some(({ name, singularName }) => [name, singularName].includes(kind.toLowerCase()));
  }

  /** The path of the collection that the object belongs in. Its namespace is created. */
  async collectionOf({ apiVersion, kind, metadata: { namespace = 'default' } }): Promise<string> {
    const root = rootOf(apiVersion);
    const { resources } = await this.must('GET', root);
    const resource = resources.find((one) => one.kind === kind && !one.name.includes('/'));
    if (!resource) throw new Error(`the API server has no kind ${kind} in ${apiVersion}`);
    if (!resource.namespaced) return `${root}/${resource.name}`;
    await this.request('POST', '/api/v1/namespaces', { metadata: { name: namespace } });
    return `${root}/namespaces/${namespace}/${resource.name}`;
  }

  /** Creation drops the status of most kinds, and taints a Node, so both are put right. */
  async create(collection: string, object) {
    const { kind, metadata, spec, status } = object;
    const path = `${collection}/${metadata.name}`;
    const created = await this.must('POST', collection, object);
    const wasStored = metadata.uid !== undefined;
    if (kind === 'Node' && wasStored)
      await this.must('PATCH', path, { spec: { taints: spec?.taints ?? null } });
    const reply = status && (await this.request('PATCH', `${path}/status`, { status }));
    if (reply && reply.status !== 200 && reply.status !== 404) throw new Error(reply.body.message);
    return created;
  }

  /** Replaces another CRD of the same name, and waits for the OpenAPI document that KWOK reads. */
  async define(crd): Promise<void> {
    const { name } = crd.metadata;
    if (isDeepStrictEqual(this.crds.get(name), crd)) return;
    const { group, names, versions } = crd.spec;
    const isPublished = async () => {
      const { body } = await this.request('GET', `/openapi/v3/apis/${group}/${versions[0].name}`);
      return Object.keys(body.paths ?? {}).some((path) => path.endsWith(`/${names.plural}`));
    };
    if (this.crds.delete(name)) {
      await this.must('DELETE', `${CRDS}/${name}`);
      await eventually(async () => (await this.request('GET', `${CRDS}/${name}`)).status === 404);
      await eventually(async () => !(await isPublished()));
    }
    await this.must('POST', CRDS, crd);
    await eventually(isPublished, { interval: 200 });
    this.crds.set(name, crd);
  }

  /** Resolves once the watch has begun. */
  async watch(collection: string, query: string, signal: AbortSignal, onChange): Promise<void> {
    const request = https.get(`${this.url}${collection}?watch=true&resourceVersion=0&${query}`, {
      ca: fs.readFileSync(this.caFile),
      headers: { authorization: `Bearer ${this.tokenOf('admin')}` },
      signal,
    });
    const [response] = await once(request, 'response');
    const unlessAborted = (error: Error) => {
      if (!signal.aborted) throw error;
    };
    request.on('error', unlessAborted);
    readline
      .createInterface(response)
      .on('error', unlessAborted)
      .on('line', (line) => onChange(JSON.parse(line)));
  }

  /** Whatever holds the object, and whether or not it exists. */
  async remove(path: string): Promise<void> {
    await this.request('PATCH', path, { metadata: { finalizers: null } });
    await this.request('DELETE', path, { gracePeriodSeconds: 0 });
  }
}
