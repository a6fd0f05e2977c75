import { remembered } from '../../core/remembered.ts';
import { BUILT_IN_GROUPS } from '../../kubernetes/schema/built-in-groups.ts';
import {
  type ApiResource,
  apiVersionOf,
  findIn,
  type KindReference,
  type ServedKind,
  withSchema,
} from '../../kubernetes/schema/resource.ts';
import type { CachedFacts } from './cached-facts.ts';
import { type Crd, crdNameOf, CRDS, type FactsClient } from './client.ts';

/** Past this, the CRD that we have is taken to be current. */
const CONFIRM_MS = 1000;

/** The group of a CRD always has a dot. */
export function isCustomGroup(group: string): boolean {
  return group.includes('.') && !BUILT_IN_GROUPS.has(group);
}

/**
 * Finds custom kinds for one write. A single `kubectl apply` often holds a CRD and then a Stage for it, which comes
 * before the watch or discovery has the CRD. So where the caches are `live`, the API server has the last word.
 */
export class CustomKinds {
  private readonly crds = new Map<string, Promise<Crd>>();

  constructor(
    private readonly client: FactsClient,
    private readonly caches: Pick<CachedFacts, 'discovery' | 'crds' | 'openApi'>,
    private readonly live: boolean,
  ) {}

  /** Nothing if the cluster has no schema for the kind. It throws if it cannot tell. */
  async find(reference: KindReference): Promise<ApiResource | undefined> {
    const { groups } = await this.caches.discovery.fetch('', () => this.client.discovery());
    const listed = groups.get(reference.group) ?? [];
    // In any version, since the CRD may just have gained the one that is wanted.
    const known = findIn(listed, { ...reference, version: '' });
    if (!known)
      return this.live ? findIn(await this.unlisted(reference.group, listed), reference) : undefined;
    const { versions } = await this.crd(crdNameOf(known));
    if (versions.length > 0) return findIn(versions, reference);
    const served = findIn(listed, reference);
    return served && this.fromExtensionServer(served);
  }

  /** The kinds of a group's CRDs that discovery does not list yet. */
  private async unlisted(group: string, listed: readonly ServedKind[]): Promise<ApiResource[]> {
    const known = new Set(listed.map(crdNameOf));
    const names = await this.client.crdNames();
    const added = names.filter((name) => name.slice(name.indexOf('.') + 1) === group && !known.has(name));
    const crds = await Promise.all(added.map((name) => this.crd(name)));
    return crds.flatMap(({ versions }) => versions);
  }

  private async fromExtensionServer(served: ServedKind): Promise<ApiResource | undefined> {
    const schemas = await this.caches.openApi.fetch(apiVersionOf(served), () => this.client.openApi(served));
    const schema = schemas.get(served.kind);
    return schema && withSchema(served, schema);
  }

  private crd(name: string): Promise<Crd> {
    return remembered(this.crds, name, () => this.currentCrd(name));
  }

  private async currentCrd(name: string): Promise<Crd> {
    const { crds } = this.caches;
    const cached = crds.peek(name);
    if (cached && this.live) {
      const current = await this.client
        .resourceVersion({ ...CRDS, name }, CONFIRM_MS)
        .catch(() => cached.resourceVersion);
      if (current === cached.resourceVersion) return cached;
      crds.invalidate(name);
    }
    return crds.fetch(name, () => this.client.crd(name));
  }
}
