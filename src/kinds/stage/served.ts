// Whether there is such a kind as a Stage aims at.
import type { Finding } from '../../findings/finding.ts';
import type { Path } from '../../findings/path.ts';
import { defineRule } from '../../findings/rule.ts';
import type { Target } from '../../kwok/target.ts';
import { BUILT_IN_GROUPS } from '../../schema/built-in-groups.ts';
import { builtInKinds } from '../../schema/built-in.ts';
import { apiVersionOf, findIn, isCalled, type ServedKind } from '../../schema/resource.ts';
import { nearest } from '../../text/nearest.ts';
import { printable, quote } from '../../text/printable.ts';
import type { StageContext } from './context.ts';
import { stage } from './example.ts';

const notServed = defineRule({
  id: 'stage/kind-not-served',
  severity: 'warn',
  summary: '`resourceRef` names a kind that is not served in that group and version.',
  explanation:
    'KWOK matches the kind, its singular or its plural in any letter case, but no short name. Given a version with no ' +
    "group, it searches the groups that it has loaded, so the Stage runs only if another one has made it load the kind's " +
    'group. Without `--cluster`, only built-in kinds and the CRDs among the files are known.',
  bad: stage({ resourceRef: { apiGroup: 'v1', kind: 'Deployment' } }),
  good: stage({ resourceRef: { apiGroup: 'apps/v1', kind: 'Deployment' } }),
});

export function checkServed({ target, resource, sources }: StageContext, path: Path): Finding[] {
  const { facts, crds = [] } = sources;
  const discovery = facts?.discovery();
  if (discovery?.incomplete.has(target.group) || findIn(crds, target)) return [];
  if (discovery ? findIn(discovery.groups.get(target.group) ?? [], target) : resource) return [];

  const served = discovery ? [...discovery.groups.values()].flat() : builtInKinds();
  // The files may hold only some of a group's CRDs, so a name that is merely like one of theirs says nothing.
  const meant = named(target, [...served, ...crds]) ?? similar(target, served);
  if (!discovery && !isSurelyMissing(target, meant)) return [];
  const where = printable(apiVersionOf(target) || 'v1');
  const problem = discovery
    ? `the cluster serves no ${quote(target.kind)} in ${where}`
    : `${where} has no ${quote(target.kind)}`;
  const otherwise = discovery
    ? 'install its CRD, or see kubectl api-resources'
    : 'write apiGroup as group/version';
  const fix = meant ? correction(target, meant) : otherwise;
  return [
    notServed.at(
      path,
      `${problem}, so the Stage ${effectOf(target, meant, discovery !== undefined)}; ${fix}`,
    ),
  ];
}

/** Without a cluster, a kind that we do not know may be a custom resource, or belong to another Kubernetes. */
function isSurelyMissing({ group, version }: Target, meant: ServedKind | undefined): boolean {
  if (group === '') return true;
  // Any other group is that of a CRD, which has a dot.
  if (!BUILT_IN_GROUPS.has(group)) return !group.includes('.') || meant?.group === group;
  return meant !== undefined && !/alpha|beta/.test(version);
}

function effectOf(
  { group, version, kind }: Target,
  meant: ServedKind | undefined,
  knowsAll: boolean,
): string {
  const isElsewhere = meant
    ? isCalled(meant, kind.toLowerCase()) && ['', meant.version].includes(version)
    : !knowsAll;
  if (group !== '' || !isElsewhere) return 'never runs';
  return `runs only if another Stage has made KWOK load ${meant ? printable(meant.group) : 'its group'}`;
}

/** A kind of that name or short name: in the same group if there is one, and then in the same version. */
function named({ group, version, kind }: Target, all: readonly ServedKind[]): ServedKind | undefined {
  const name = kind.toLowerCase();
  const found = all.filter((served) => isCalled(served, name) || served.shortNames.includes(name));
  return found.find((one) => one.group === group) ?? found.find((one) => one.version === version) ?? found[0];
}

function similar({ group, kind }: Target, all: readonly ServedKind[]): ServedKind | undefined {
  const nearestOf = (among: readonly ServedKind[]): ServedKind | undefined => {
    const near = nearest(
      kind,
      among.flatMap((served) => [served.kind, served.resource]),
    );
    return among.find((served) => served.kind === near || served.resource === near);
  };
  const inGroup = all.filter((served) => served.group === group);
  // A group of which nothing is known is most likely a CRD that is yet to be installed.
  return inGroup.length > 0 ? (nearestOf(inGroup) ?? nearestOf(all)) : undefined;
}

function correction(target: Target, meant: ServedKind): string {
  const fields = [];
  if (apiVersionOf(meant) !== apiVersionOf(target))
    fields.push(`apiGroup: ${printable(apiVersionOf(meant))}`);
  if (!isCalled(meant, target.kind.toLowerCase())) fields.push(`kind: ${printable(meant.kind)}`);
  return `did you mean ${fields.join(' with ')}?`;
}
