// KWOK plays a Stage under its own account, so the author must hold what the Stage has KWOK do.
import { defineRule } from '../../../core/finding.ts';
import { EVERYTHING, type Permission } from '../../../kubernetes/permission.ts';
import { resolveKind } from '../../../kubernetes/resolve.ts';
import type { ServedKind } from '../../../kubernetes/schema/resource.ts';
import { type Action, actionsOf, fieldOf } from '../../../kwok/actions.ts';
import { RESOURCE_REF, type Spec } from '../../../kwok/stage.ts';
import { type Target, targetOf } from '../../../kwok/target.ts';
import type { AuthorContext, RequiredPermission } from '../../kind.ts';
import { stage, stagePatching } from '../example.ts';
import { on, senderOf, subresourceOf } from './requests.ts';

const borrowsPermission = defineRule({
  id: 'stage/borrowed-rights',
  severity: 'deny',
  needs: 'cluster',
  summary: 'A Stage has KWOK do what its author may not do.',
  explanation:
    'KWOK plays a Stage under its own account. Its author needs, in all namespaces, `list` on its kind, and `patch` or `delete` for what it writes; some Stages take a cluster admin. See [Security](security.md#what-a-stages-author-needs). The examples are for an author who may list Pods and patch their status. It is asked on create and on every change of `spec`, and refused with 403.',
  bad: stage({ steps: [{ delete: true }] }),
  good: stagePatching({}),
});

/** By group, the resources whose own author is checked when they are written. That author would be KWOK. */
const GUARDED: ReadonlyMap<string, RegExp> = new Map([
  ['kwok.x-k8s.io', /^stages$/],
  ['apps.k8s.io', /^(executionhook|hookaction)s?$/],
  ['rbac.authorization.k8s.io', /roles$|rolebindings$/],
]);

type Need = Pick<RequiredPermission, 'permission' | 'because' | 'otherwise'>;

export function* borrowedPermissions(
  spec: Spec,
  { facts, settings }: AuthorContext,
): Iterable<RequiredPermission> {
  const target = targetOf(spec.resourceRef);
  // KWOK plays no Stage without a kind.
  if (!target.kind) return;
  const served = resolveKind(target, { facts });
  const common = { rule: borrowsPermission, wider: EVERYTHING };
  yield { ...common, path: RESOURCE_REF, ...(served ? toRead(served) : forUnknown(target)) };
  for (const action of actionsOf(spec)) {
    if (action.type === 'event' || senderOf(action, target, settings.kwokVersion)) continue;
    const need = toWrite(action, subresourceOf(action, target, settings.kwokVersion), target, served);
    if (need) yield { ...common, path: fieldOf(action), ...need };
  }
}

function toRead(served: ServedKind): Need {
  return { permission: on(served, 'list'), because: 'a Stage can read all of them' };
}

/** Without a group KWOK searches them all, and without a version it takes the group as a prefix. */
function forUnknown({ group, version }: Target): Need {
  const permission: Permission = group && version ? { ...EVERYTHING, group } : EVERYTHING;
  const otherwise = 'name a kind that the cluster serves';
  return { permission, because: 'the cluster does not know this kind yet', otherwise };
}

function toWrite(
  action: Action,
  subresource: string,
  { group }: Target,
  served?: ServedKind,
): Need | undefined {
  if (action.type === 'apply') return forAdmins('an apply can write any kind');
  // KWOK joins the subresource to the object's URL as it is.
  if (subresource.includes('/') || subresource === '..')
    return forAdmins('this subresource is a path to another object');
  const guarded = GUARDED.get(group);
  if (guarded && subresource !== 'status' && (!served || guarded.test(served.resource)))
    return forAdmins("this kind grants permissions, and would be written with KWOK's");
  const verb = action.type === 'delete' ? 'delete' : 'patch';
  return (
    served && { permission: on(served, verb, subresource), because: 'KWOK could do this to all of them' }
  );
}

function forAdmins(because: string): Need {
  return { permission: EVERYTHING, because, otherwise: 'have a cluster admin write this Stage' };
}
