import { defineRule, type Finding } from '../../core/finding.ts';
import { type Fix, setTo } from '../../core/fix.ts';
import { dnsLabel, dnsSubdomain } from '../../core/names.ts';
import { printable, quote } from '../../core/wording.ts';
import { findBuiltIn } from '../../kubernetes/schema/built-in.ts';
import { API_GROUP, KIND } from '../../kwok/stage.ts';
import type { Target } from '../../kwok/target.ts';
import type { StageContext } from './context.ts';
import { DEPLOYMENTS, stage } from './example.ts';
import { checkServed, retarget } from './served.ts';

const badReference = defineRule({
  id: 'stage/resource-ref',
  severity: 'deny',
  fixable: true,
  summary: '`resourceRef` has no `kind`, or an `apiGroup` that is not `v1` or `group/version`.',
  explanation:
    'Despite its name, `apiGroup` is an API version. KWOK reads a bare `apps` as a version of the core group, and the Stage never runs.',
  bad: stage({ resourceRef: { apiGroup: 'apps', kind: 'Deployment' } }),
  good: stage(DEPLOYMENTS),
});

const genericController = defineRule({
  id: 'stage/generic-controller',
  severity: 'warn',
  fixable: true,
  summary: 'Pods or Nodes are named by something other than exactly `v1` and `Pod` or `Node`.',
  explanation:
    "Any other spelling gets KWOK's generic controller. It has no Pod or Node template functions, and acts on real nodes and their pods too.",
  bad: stage({ resourceRef: { apiGroup: 'v1', kind: 'pod' } }),
  good: stage({ resourceRef: { apiGroup: 'v1', kind: 'Pod' } }),
});

export function* checkResourceRef(apiGroup: string, context: StageContext): Iterable<Finding> {
  const { target } = context;
  const problem = apiGroupProblem(apiGroup, target);
  if (problem) yield badReference.at(API_GROUP, problem, { fix: () => apiGroupFix(apiGroup, context) });
  const hasKind = target.kind.trim() !== '';
  if (!hasKind) yield badReference.at(KIND, 'is required; name a kind, such as Pod');
  if (problem || !hasKind || target.typed) return;
  if (target.group === '') yield* checkNearlyTyped(apiGroup, target);
  yield* checkServed(context);
}

function apiGroupProblem(apiGroup: string, { group, version, kind }: Target): string | undefined {
  if (apiGroup === 'v1' || apiGroup === '') return undefined;
  if (group === 'core' || apiGroup === 'core') return 'the core group has no name; write v1';
  if (!apiGroup.includes('/')) {
    // KWOK looks for a bare version in every group that it has loaded, which can find a kind outside the core group.
    if (/^v\d/.test(apiGroup) && dnsLabel.accepts(apiGroup) && !findBuiltIn({ group, version: 'v1', kind }))
      return undefined;
    const isGroup = dnsSubdomain.accepts(apiGroup) && !/^v\d/.test(apiGroup);
    const fix = isGroup
      ? `group/version, such as ${printable(apiGroup)}/v1`
      : 'v1, or group/version such as apps/v1';
    return `KWOK reads ${quote(apiGroup)} as a version of the core group, so the Stage never runs; write ${fix}`;
  }
  const wellFormed =
    (group === '' || dnsSubdomain.accepts(group)) && (version === '' || dnsLabel.accepts(version));
  return wellFormed
    ? undefined
    : `${quote(apiGroup)} is no API version; write v1, or group/version such as apps/v1`;
}

/** What stands before any slash is taken for the group, unless it is `core` or a version. */
function apiGroupFix(apiGroup: string, { target, sources }: StageContext): Fix {
  const [group = ''] = apiGroup.trim().toLowerCase().split('/');
  const meantGroup = /^(?:core$|v\d)/.test(group) ? '' : group;
  return retarget({ group: meantGroup, version: '', kind: target.kind }, sources);
}

function* checkNearlyTyped(apiGroup: string, { kind }: Target): Iterable<Finding> {
  const meant = ['Pod', 'Node'].find((name) => kind.toLowerCase().replace(/s$/, '') === name.toLowerCase());
  if (!meant) return;
  const effect = `gets KWOK's generic controller, which has no ${meant} functions and acts on unmanaged nodes too`;
  if (apiGroup !== 'v1')
    yield genericController.at(API_GROUP, `${quote(apiGroup)} ${effect}; write v1`, { fix: setTo('v1') });
  if (kind !== meant)
    yield genericController.at(KIND, `${quote(kind)} ${effect}; write ${meant}`, { fix: setTo(meant) });
}
