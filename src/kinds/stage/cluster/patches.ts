import type { Finding } from '../../../findings/finding.ts';
import { defineRule } from '../../../findings/rule.ts';
import type { ClusterFacts } from '../../../kubernetes/facts.ts';
import { type PatchAction, pathOf } from '../../../kwok/actions.ts';
import type { Target } from '../../../kwok/target.ts';
import type { ServedKind } from '../../../schema/resource.ts';
import { nearest } from '../../../text/nearest.ts';
import { printable, quote } from '../../../text/printable.ts';
import { stage, stagePatching } from '../example.ts';
import { isStatusPatch } from '../patch.ts';
import { findApplied } from './served.ts';

const MACHINES = { resourceRef: { apiGroup: 'kubevirt.io/v1', kind: 'VirtualMachineInstance' } };
const DEPLOYMENTS = { resourceRef: { apiGroup: 'apps/v1', kind: 'Deployment' } };

const noSuchSubresource = defineRule({
  id: 'stage/unknown-subresource',
  severity: 'warn',
  needs: 'cluster',
  summary: 'A patch or an apply names a subresource that the kind lacks.',
  explanation:
    'The API server answers 404. A custom resource has `status` only if its CRD says so; otherwise its status is written through the main resource.',
  bad: stage({ ...MACHINES, next: { statusTemplate: 'phase: Running' } }),
  good: stage({ ...MACHINES, next: { statusTemplate: 'phase: Running', statusSubresource: '' } }),
});

const statusIgnored = defineRule({
  id: 'stage/status-ignored',
  severity: 'warn',
  needs: 'cluster',
  summary: 'A patch writes `status` to the main resource of a kind that has a status subresource.',
  explanation: 'The API server accepts the patch and ignores the change.',
  bad: stagePatching({ template: 'replicas: 1', subresource: undefined }, DEPLOYMENTS),
  good: stagePatching({ template: 'replicas: 1' }, DEPLOYMENTS),
});

const strategicOnCustom = defineRule({
  id: 'stage/strategic-on-custom',
  severity: 'deny',
  needs: 'cluster',
  summary: 'A `strategic` patch is aimed at a kind that the cluster serves from a CRD.',
  explanation:
    'The API server answers 415, every time. This takes the place of the warning `stage/strategic`.',
  bad: stagePatching({ type: 'strategic', subresource: undefined }, MACHINES),
  good: stagePatching({ type: 'merge', subresource: undefined }, MACHINES),
});

export function* checkSubresource(
  action: PatchAction,
  target: Target,
  own: ServedKind,
  facts: ClusterFacts,
): Iterable<Finding> {
  // The rule that needs no cluster has spoken of these.
  if (target.typed && isStatusPatch(action)) return;
  const served = action.type === 'patch' ? own : findApplied(action, facts);
  if (!served) return;
  const { subresource } = action.body;
  const [path, kind] = [pathOf(action, 'subresource'), printable(served.kind)];
  if (subresource && !served.subresources.includes(subresource)) {
    const near = nearest(subresource, served.subresources);
    const toMain = action.shorthand ? 'write statusSubresource: ""' : 'remove this field';
    const fix = near ? `did you mean ${printable(near)}?` : `${toMain} to patch the main resource`;
    yield noSuchSubresource.at(path, `${kind} has no subresource ${quote(subresource)}; ${fix}`);
  } else if (!subresource && served.subresources.includes('status') && patchesStatus(action)) {
    const fault = `the API server ignores the status of ${kind} unless it is sent to that subresource`;
    yield statusIgnored.at(path, `${fault}; set this to status`);
  }
}

/** With no root, it is the template that says what is patched. */
function patchesStatus(action: PatchAction): boolean {
  const { root, type, template = '' } = action.body;
  if (action.type !== 'patch') return false;
  if (root) return isStatusPatch(action);
  return (type === 'json' ? /\bpath["']?: ?["']?\/status\b/ : /^status:/m).test(template.trim());
}

export function* checkStrategic(
  action: PatchAction,
  served: ServedKind,
  facts: ClusterFacts,
): Iterable<Finding> {
  if (action.type !== 'patch' || action.body.type !== 'strategic' || !facts.isCustom(served)) return;
  const message = `${printable(served.kind)} is a custom resource, which refuses a strategic patch; write merge`;
  // An old fault excuses this one only while the Stage is aimed at the same kind.
  yield strategicOnCustom
    .at(pathOf(action, 'type'), message)
    .with({ offending: [served.group, served.kind] });
}
