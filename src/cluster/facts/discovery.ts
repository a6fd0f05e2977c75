// What the cluster serves: in two calls where it has aggregated discovery, and otherwise one for each version.
import pLimit from 'p-limit';
import * as z from 'zod';
import type { Discovery } from '../../kubernetes/facts.ts';
import { apiVersionOf, type ServedKind } from '../../kubernetes/schema/resource.ts';
import { apiPath } from '../paths.ts';

type Get = (path: string, accept?: string) => Promise<unknown>;

const ACCEPT = [
  ...['v2', 'v2beta1'].map((v) => `application/json;g=apidiscovery.k8s.io;v=${v};as=APIGroupDiscoveryList`),
  'application/json',
].join(',');

/** How many versions of an older cluster are asked for at once. */
const AT_ONCE = 8;

const listOf = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

const aggregatedResource = z.object({
  resource: z.string(),
  responseKind: z.object({ kind: z.string() }).nullish(),
  scope: z.string().optional(),
  singularResource: z.string().default(''),
  shortNames: listOf(z.string()),
  subresources: listOf(z.object({ subresource: z.string() })),
});

const root = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('APIGroupDiscoveryList'),
    items: listOf(
      z.object({
        metadata: z.object({ name: z.string().default('') }),
        versions: listOf(
          z.object({
            version: z.string(),
            freshness: z.string().optional(),
            resources: listOf(aggregatedResource),
          }),
        ),
      }),
    ),
  }),
  z.object({ kind: z.literal('APIVersions'), versions: listOf(z.string()) }),
  z.object({
    kind: z.literal('APIGroupList'),
    groups: listOf(z.object({ name: z.string(), versions: listOf(z.object({ version: z.string() })) })),
  }),
]);

const resourceList = z.object({
  resources: listOf(
    z.object({
      name: z.string(),
      kind: z.string(),
      namespaced: z.boolean().default(false),
      singularName: z.string().default(''),
      shortNames: listOf(z.string()),
    }),
  ),
});

type GroupVersion = Pick<ServedKind, 'group' | 'version'>;

interface Listing {
  readonly group: string;
  readonly kinds: ServedKind[];
  readonly complete: boolean;
}

export async function fetchDiscovery(get: Get): Promise<Discovery> {
  const listings = await Promise.all(['/api', '/apis'].map((path) => listingsUnder(path, get)));
  const groups = new Map<string, ServedKind[]>();
  const incomplete = new Set<string>();
  for (const { group, kinds, complete } of listings.flat()) {
    groups.set(group, [...(groups.get(group) ?? []), ...kinds]);
    if (!complete) incomplete.add(group);
  }
  return { groups, incomplete };
}

async function listingsUnder(path: string, get: Get): Promise<Listing[]> {
  const answer = root.parse(await get(path, ACCEPT));
  if (answer.kind === 'APIGroupDiscoveryList') {
    return answer.items.flatMap(({ metadata: { name: group }, versions }) =>
      versions.map(({ version, freshness, resources }) => ({
        group,
        kinds: resources.map((resource) => fromAggregated({ group, version }, resource)),
        complete: freshness !== 'Stale',
      })),
    );
  }
  const all =
    answer.kind === 'APIVersions'
      ? answer.versions.map((version) => ({ group: '', version }))
      : answer.groups.flatMap(({ name, versions }) =>
          versions.map(({ version }) => ({ group: name, version })),
        );
  return pLimit(AT_ONCE).map(all, (one) => listingOf(one, get));
}

function fromAggregated(where: GroupVersion, listed: z.infer<typeof aggregatedResource>): ServedKind {
  const { resource, responseKind, singularResource: singular, shortNames } = listed;
  const subresources = listed.subresources.map(({ subresource }) => subresource);
  return {
    ...where,
    kind: responseKind?.kind ?? '',
    resource,
    singular,
    shortNames,
    subresources,
    namespaced: listed.scope === 'Namespaced',
  };
}

/** An extension server that is down must not hide the other groups. */
async function listingOf(where: GroupVersion, get: Get): Promise<Listing> {
  const { data } = resourceList.safeParse(await get(apiPath(apiVersionOf(where))).catch(() => undefined));
  const listed = data?.resources ?? [];
  const kinds = listed
    .filter(({ name }) => !name.includes('/'))
    .map(({ name: resource, kind, singularName: singular, shortNames, namespaced }) => {
      const below = listed.filter(({ name }) => name.startsWith(`${resource}/`));
      const subresources = below.map(({ name }) => name.slice(resource.length + 1));
      return { ...where, kind, resource, singular, shortNames, subresources, namespaced };
    });
  return { group: where.group, kinds, complete: data !== undefined };
}
