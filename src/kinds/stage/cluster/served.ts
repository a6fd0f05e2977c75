import type { Finding } from '../../../findings/finding.ts';
import type { Path } from '../../../findings/path.ts';
import { defineRule } from '../../../findings/rule.ts';
import type { ClusterFacts } from '../../../kubernetes/facts.ts';
import type { PatchAction } from '../../../kwok/actions.ts';
import { type Target, targetOf } from '../../../kwok/target.ts';
import { apiVersionOf, type ServedKind } from '../../../schema/resource.ts';
import { nearest } from '../../../text/nearest.ts';
import { printable, quote } from '../../../text/printable.ts';
import { stage } from '../example.ts';

const notServed = defineRule({
  id: 'stage/kind-not-served',
  severity: 'warn',
  needs: 'cluster',
  summary: '`resourceRef` names a kind that the cluster does not serve.',
  explanation:
    'The Stage never runs. KWOK matches the kind, its singular or its plural in any letter case, but only within the given group and version.',
  bad: stage({ resourceRef: { apiGroup: 'v1', kind: 'Deployment' } }),
  good: stage({ resourceRef: { apiGroup: 'apps/v1', kind: 'Deployment' } }),
});

/** The kind as KWOK resolves it. With no version, that is the preferred one. */
export function findServed({ group, version, kind }: Target, facts: ClusterFacts): ServedKind | undefined {
  const name = kind.toLowerCase();
  const inGroup = facts.discovery()?.groups.get(group);
  return inGroup?.find((served) => (version === '' || served.version === version) && isCalled(served, name));
}

function isCalled({ kind, singular, resource }: ServedKind, name: string): boolean {
  return name === singular || name === resource || name === kind.toLowerCase();
}

/** What an apply writes to, where its template says so once, and in plain text. */
export function findApplied({ body }: PatchAction, facts: ClusterFacts): ServedKind | undefined {
  const template = body.template?.trim() ?? '';
  const [apiGroup, kind] = [/^apiVersion:(.*)$/gm, /^kind:(.*)$/gm].map((line) => {
    const [first, second] = template.matchAll(line);
    return second ? undefined : /^["']?([\w./-]+)["']?$/.exec(first?.[1]?.trim() ?? '')?.[1];
  });
  return apiGroup && kind ? findServed(targetOf({ apiGroup, kind }), facts) : undefined;
}

/** For a target that `findServed` did not find. */
export function checkServed(target: Target, path: Path, facts: ClusterFacts): Finding[] {
  const discovery = facts.discovery();
  if (!discovery || discovery.incomplete.has(target.group)) return [];
  const meant = likeliest(target, [...discovery.groups.values()].flat());
  const fix = meant ? correction(target, meant) : 'install its CRD, or see kubectl api-resources';
  const where = printable(apiVersionOf(target) || 'v1');
  return [
    notServed.at(
      path,
      `the cluster serves no ${quote(target.kind)} in ${where}, so the Stage never runs; ${fix}`,
    ),
  ];
}

/** The same name before a similar one, and the same group before another. */
function likeliest({ group, kind }: Target, all: ServedKind[]): ServedKind | undefined {
  const name = kind.toLowerCase();
  const inGroup = all.filter((served) => served.group === group);
  const named = (among: ServedKind[]): ServedKind | undefined =>
    among.find((served) => isCalled(served, name) || served.shortNames.includes(name));
  const similar = (among: ServedKind[]): ServedKind | undefined => {
    const near = nearest(
      name,
      among.flatMap((served) => [served.kind, served.resource]),
    );
    return among.find((served) => served.kind === near || served.resource === near);
  };
  // A group of which the cluster has nothing is most likely a CRD that is yet to be installed.
  return named(inGroup) ?? named(all) ?? similar(inGroup) ?? (inGroup.length > 0 ? similar(all) : undefined);
}

function correction(target: Target, meant: ServedKind): string {
  const fields = [];
  if (apiVersionOf(meant) !== apiVersionOf(target))
    fields.push(`apiGroup: ${printable(apiVersionOf(meant))}`);
  if (!isCalled(meant, target.kind.toLowerCase())) fields.push(`kind: ${printable(meant.kind)}`);
  return `did you mean ${fields.join(' with ')}?`;
}
