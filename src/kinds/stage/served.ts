// Whether the kind that a Stage aims at exists.
import { defineRule, type Finding } from '../../core/finding.ts';
import { type Fix, setTo } from '../../core/fix.ts';
import { printable } from '../../core/wording.ts';
import type { SchemaSources } from '../../kubernetes/resolve.ts';
import { apiVersionOf, isCalled, type KindReference } from '../../kubernetes/schema/resource.ts';
import { adviceFor, findUnserved, soleMeaningOf, type Unserved } from '../../kubernetes/served.ts';
import { API_GROUP, KIND, RESOURCE_REF } from '../../kwok/stage.ts';
import type { Target } from '../../kwok/target.ts';
import type { StageContext } from './context.ts';
import { DEPLOYMENTS, stage } from './example.ts';

export const notServed = defineRule({
  id: 'stage/kind-not-served',
  severity: 'warn',
  fixable: true,
  summary: '`resourceRef` or an apply names a kind that is not served in that group and version.',
  explanation:
    'KWOK matches the kind, its singular or its plural in any letter case, but no short name. Given a version with no ' +
    "group, it searches the groups that it has loaded, so the Stage runs only if another one has made it load the kind's " +
    'group. Without `--cluster`, only built-in kinds and the CRDs among the files are known.',
  bad: stage({ resourceRef: { apiGroup: 'v1', kind: 'Deployment' } }),
  good: stage(DEPLOYMENTS),
});

export function checkServed({ target, sources }: StageContext): Finding[] {
  const unserved = findUnserved(target, sources);
  if (!unserved) return [];
  const advice = adviceFor(target, unserved, 'apiGroup');
  const message = `${unserved.problem}, so the Stage ${effectOf(target, unserved)}; ${advice}`;
  return [notServed.at(RESOURCE_REF, message, { subject: target, fix: () => retarget(target, sources) })];
}

/** Points the `resourceRef` to the one kind that it can mean. */
export function retarget(target: KindReference, sources: SchemaSources): Fix {
  const meant = soleMeaningOf(target, sources);
  if (!meant) return [];
  return [
    ...(apiVersionOf(meant) === apiVersionOf(target) ? [] : setTo(apiVersionOf(meant), API_GROUP)),
    ...(isCalled(meant, target.kind.toLowerCase()) ? [] : setTo(meant.kind, KIND)),
  ];
}

function effectOf({ group, version, kind }: Target, { meant, knowsAll }: Unserved): string {
  const isElsewhere = meant
    ? isCalled(meant, kind.toLowerCase()) && ['', meant.version].includes(version)
    : !knowsAll;
  if (group !== '' || !isElsewhere) return 'never runs';
  return `runs only if another Stage has made KWOK load ${meant ? printable(meant.group) : 'its group'}`;
}
