// Whether there is such a kind as a Stage aims at.
import type { Finding } from '../../core/finding.ts';
import type { Path } from '../../core/path.ts';
import { defineRule } from '../../core/rule.ts';
import type { SchemaSources } from '../../kubernetes/resolve.ts';
import type { Target } from '../../kwok/target.ts';
import { BUILT_IN_GROUPS } from '../../kubernetes/schema/built-in-groups.ts';
import { builtInKinds } from '../../kubernetes/schema/built-in.ts';
import { apiVersionOf, findIn, isCalled, type ServedKind } from '../../kubernetes/schema/resource.ts';
import { misspeltName, nearest } from '../../core/text/nearest.ts';
import { printable, quote } from '../../core/text/printable.ts';
import type { StageContext } from './context.ts';
import { stage } from './example.ts';

export const notServed = defineRule({
  id: 'stage/kind-not-served',
  severity: 'warn',
  summary: '`resourceRef` or an apply names a kind that is not served in that group and version.',
  explanation:
    'KWOK matches the kind, its singular or its plural in any letter case, but no short name. Given a version with no ' +
    "group, it searches the groups that it has loaded, so the Stage runs only if another one has made it load the kind's " +
    'group. Without `--cluster`, only built-in kinds and the CRDs among the files are known.',
  bad: stage({ resourceRef: { apiGroup: 'v1', kind: 'Deployment' } }),
  good: stage({ resourceRef: { apiGroup: 'apps/v1', kind: 'Deployment' } }),
});

/** What Kubernetes 1.21 still serves in the oldest groups, and the snapshot's release no longer does. */
const RETIRED = new Set([
  'autoscaling/v2beta1 HorizontalPodAutoscaler',
  'autoscaling/v2beta2 HorizontalPodAutoscaler',
  'batch/v1beta1 CronJob',
  'extensions/v1beta1 Ingress',
  'policy/v1beta1 PodDisruptionBudget',
]);

export function checkServed({ target, sources }: StageContext, path: Path): Finding[] {
  const unserved = findUnserved(target, sources);
  if (!unserved) return [];
  const { problem, meant, knowsAll } = unserved;
  return [
    notServed.at(
      path,
      `${problem}, so the Stage ${effectOf(target, meant, knowsAll)}; ${fixFor(target, unserved, 'apiGroup')}`,
    ),
  ];
}

/** The same for the kind that an apply names. */
export function whyNotApplied(target: Target, sources: SchemaSources): string | undefined {
  const unserved = findUnserved(target, sources);
  return unserved && `${unserved.problem}, so the apply fails; ${fixFor(target, unserved, 'apiVersion')}`;
}

interface Unserved {
  readonly problem: string;
  readonly meant: ServedKind | undefined;
  /** Whether a cluster has listed its kinds. */
  readonly knowsAll: boolean;
}

function findUnserved(target: Target, { facts, crds = [] }: SchemaSources): Unserved | undefined {
  const discovery = facts?.discovery();
  if (discovery?.incomplete.has(target.group) || findIn(crds, target)) return undefined;
  if (findIn(discovery ? (discovery.groups.get(target.group) ?? []) : builtInKinds(), target))
    return undefined;
  const served = discovery ? [...discovery.groups.values()].flat() : builtInKinds();
  const meant = named(target, [...served, ...crds]) ?? misspelt(target, crds) ?? similar(target, served);
  if (!discovery && !isSurelyMissing(target, meant)) return undefined;
  const where = printable(apiVersionOf(target) || 'v1');
  const problem = discovery
    ? `the cluster serves no ${quote(target.kind)} in ${where}`
    : `${where} has no ${quote(target.kind)}`;
  return { problem, meant, knowsAll: discovery !== undefined };
}

/** Without a cluster, a kind that we do not know may be a custom resource, or belong to another Kubernetes. */
function isSurelyMissing({ group, version }: Target, meant: ServedKind | undefined): boolean {
  if (group === '') return true;
  // Any other group is that of a CRD, which has a dot.
  const isMeant = meant && (meant.group === group || misspeltName(group, [meant.group]) !== undefined);
  if (!BUILT_IN_GROUPS.has(group)) return !group.includes('.') || isMeant === true;
  if (!meant || RETIRED.has(`${group}/${version} ${meant.kind}`)) return false;
  // A cluster may have the alpha and beta versions of the newer groups turned on.
  return !group.includes('.') || !/alpha|beta/.test(version);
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

/** The files may hold only some of a group's CRDs, so a name that is merely like one of theirs says nothing. */
function misspelt({ group, kind }: Target, crds: readonly ServedKind[]): ServedKind | undefined {
  return crds.find((crd) => crd.group === group && misspeltName(kind, [crd.kind]));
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

function fixFor(target: Target, { meant, knowsAll }: Unserved, versionField: string): string {
  if (!meant)
    return knowsAll
      ? 'install its CRD, or see kubectl api-resources'
      : `write ${versionField} as group/version`;
  const fields = [];
  if (apiVersionOf(meant) !== apiVersionOf(target))
    fields.push(`${versionField}: ${printable(apiVersionOf(meant))}`);
  if (!isCalled(meant, target.kind.toLowerCase())) fields.push(`kind: ${printable(meant.kind)}`);
  return `did you mean ${fields.join(' with ')}?`;
}
