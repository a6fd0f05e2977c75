// Whether the API server serves a kind, and which kind was meant if it does not.
import { correctionOf, misspeltName, nearest } from '../core/nearest.ts';
import { printable, quote } from '../core/wording.ts';
import { resolveKind, type SchemaSources } from './resolve.ts';
import { builtInKinds } from './schema/built-in.ts';
import { BUILT_IN_GROUPS } from './schema/built-in-groups.ts';
import { apiVersionOf, findIn, isCalled, type KindReference, type ServedKind } from './schema/resource.ts';

/** What Kubernetes 1.21 still serves in the oldest groups, and the snapshot's release no longer does. */
const RETIRED = new Set([
  'autoscaling/v2beta1 HorizontalPodAutoscaler',
  'autoscaling/v2beta2 HorizontalPodAutoscaler',
  'batch/v1beta1 CronJob',
  'extensions/v1beta1 Ingress',
  'policy/v1beta1 PodDisruptionBudget',
]);

/** These have the same kinds in every supported Kubernetes. */
const CLOSED = new Set(['apps/v1', 'batch/v1']);

export interface Unserved {
  readonly problem: string;
  /** The kind that was probably meant. */
  readonly meant: ServedKind | undefined;
  /** Whether a cluster has listed its kinds. */
  readonly knowsAll: boolean;
}

/** Nothing if the kind is served, or may be. */
export function findUnserved(
  target: KindReference,
  { facts, crds = [] }: SchemaSources,
): Unserved | undefined {
  const discovery = facts?.discovery();
  if (discovery?.incomplete.has(target.group) || findIn(crds, target) || facts?.resourceOf(target))
    return undefined;
  if (findIn(discovery ? (discovery.groups.get(target.group) ?? []) : builtInKinds(), target))
    return undefined;
  const served = servedKinds(facts);
  const meant = named(target, [...served, ...crds]) ?? misspelt(target, crds) ?? similar(target, served);
  if (!discovery && !isSurelyMissing(target, meant)) return undefined;
  const where = printable(apiVersionOf(target) || 'v1');
  const problem = discovery
    ? `the cluster serves no ${quote(target.kind)} in ${where}`
    : `${where} has no ${quote(target.kind)}`;
  return { problem, meant, knowsAll: discovery !== undefined };
}

function servedKinds(facts: SchemaSources['facts']): readonly ServedKind[] {
  const discovery = facts?.discovery();
  return discovery ? [...discovery.groups.values()].flat() : builtInKinds();
}

/** Without a cluster, an unknown kind may be a custom resource, or belong to another Kubernetes. */
function isSurelyMissing({ group, version }: KindReference, meant: ServedKind | undefined): boolean {
  if (group === '') return true;
  const isMeant = meant && (meant.group === group || misspeltName(group, [meant.group]) !== undefined);
  // The group of a CRD always has a dot.
  if (!BUILT_IN_GROUPS.has(group)) return !group.includes('.') || isMeant === true;
  if (!meant) return CLOSED.has(`${group}/${version}`);
  if (RETIRED.has(`${group}/${version} ${meant.kind}`)) return false;
  // A cluster may have the alpha and beta versions of the newer groups turned on.
  return !group.includes('.') || !/alpha|beta/.test(version);
}

/** A kind of that name or short name: in the same group if there is one, and then in the same version. */
function named({ group, version, kind }: KindReference, all: readonly ServedKind[]): ServedKind | undefined {
  const found = allCalled(kind, all);
  return found.find((one) => one.group === group) ?? found.find((one) => one.version === version) ?? found[0];
}

function allCalled(kind: string, all: readonly ServedKind[]): ServedKind[] {
  const name = kind.toLowerCase();
  return all.filter((one) => isCalled(one, name) || one.shortNames.includes(name));
}

/** The files may hold only some of a group's CRDs, so only a clear typo of one of their names counts. */
function misspelt({ group, kind }: KindReference, crds: readonly ServedKind[]): ServedKind | undefined {
  return crds.find((crd) => crd.group === group && misspeltName(kind, [crd.kind]));
}

function similar({ group, kind }: KindReference, all: readonly ServedKind[]): ServedKind | undefined {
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

/** The one known kind that a wrong reference can mean: either its group and version are off, or else its name. */
export function soleMeaningOf(
  { group, version, kind }: KindReference,
  { facts, crds = [] }: SchemaSources,
): ServedKind | undefined {
  const all = [...servedKinds(facts), ...crds];
  const called = allCalled(kind, all);
  const meantGroup =
    correctionOf(
      group,
      called.map((one) => one.group),
    ) ?? group;
  const inGroup = called.filter((one) => one.group === meantGroup);
  const beside = all.filter((one) => one.group === group && one.version === version);
  const meantKind = correctionOf(
    kind,
    beside.map((one) => one.kind),
  );
  const [first, ...others] = [
    ...(inGroup.length === 0 && group === '' ? called : inGroup),
    ...beside.filter((one) => one.kind === meantKind),
  ];
  const isSame = (one: ServedKind): boolean =>
    one.kind === first?.kind && apiVersionOf(one) === apiVersionOf(first);
  return others.every(isSame) ? first : undefined;
}

/** `versionField` is the field that holds the group and the version. */
export function adviceFor(
  target: KindReference,
  { meant, knowsAll }: Unserved,
  versionField: string,
): string {
  if (!meant && knowsAll) return 'install its CRD, or see kubectl api-resources';
  if (!meant)
    return CLOSED.has(apiVersionOf(target))
      ? 'see kubectl api-resources'
      : `write ${versionField} as group/version`;
  const fields = [];
  if (apiVersionOf(meant) !== apiVersionOf(target))
    fields.push(`${versionField}: ${printable(apiVersionOf(meant))}`);
  if (!isCalled(meant, target.kind.toLowerCase())) fields.push(`kind: ${printable(meant.kind)}`);
  return `did you mean ${fields.join(' with ')}?`;
}

/** An object must spell its kind exactly, whereas a reference may give the plural or another letter case. */
export function whyNotApplied(target: KindReference, sources: SchemaSources): string | undefined {
  const kind = resolveKind(target, sources)?.kind;
  if (kind === target.kind) return undefined;
  if (kind)
    return `the kind is not spelt ${quote(target.kind)}, so the apply fails; write ${printable(kind)}`;
  const unserved = findUnserved(target, sources);
  return unserved && `${unserved.problem}, so the apply fails; ${adviceFor(target, unserved, 'apiVersion')}`;
}
