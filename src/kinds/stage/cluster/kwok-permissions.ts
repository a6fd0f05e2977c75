import { defineRule, type Finding } from '../../../core/finding.ts';
import type { Path } from '../../../core/path.ts';
import { printable } from '../../../core/wording.ts';
import type { ClusterFacts } from '../../../kubernetes/facts.ts';
import { describePermission, keyOf, type Permission } from '../../../kubernetes/permission.ts';
import { resolveKind } from '../../../kubernetes/resolve.ts';
import type { ServedKind } from '../../../kubernetes/schema/resource.ts';
import { type Action, actionsOf, fieldOf, isPatchAction, pathOf } from '../../../kwok/actions.ts';
import { RESOURCE_REF, type Stage } from '../../../kwok/stage.ts';
import { targetOf } from '../../../kwok/target.ts';
import type { ClusterContext } from '../../kind.ts';
import { stagePatching } from '../example.ts';
import { findApplied } from '../subresource.ts';
import { impersonating, on, senderOf } from './requests.ts';

const kwokLacksPermission = defineRule({
  id: 'stage/kwok-rights',
  severity: 'warn',
  needs: 'cluster',
  summary: "KWOK's own account lacks a permission that the Stage needs.",
  explanation:
    'KWOK only logs the 403. By default it may not impersonate, nor touch much besides Pods and the status of Nodes. Its account is `kube-system/kwok-controller` unless the policy file names another; nothing is said if that does not exist.',
  bad: stagePatching({ impersonation: { username: 'system:kube-scheduler' } }),
  good: stagePatching({}),
});

/** Each permission that is not cached costs an access review. A Stage's later permissions go unchecked. */
const MAX_PERMISSIONS = 16;

interface Use {
  readonly permission: Permission;
  readonly path: Path;
}

export function* checkKwokPermissions(
  { spec = {} }: Stage,
  { facts, settings }: ClusterContext<Stage>,
): Iterable<Finding> {
  const { kwokServiceAccount: account, kwokVersion } = settings;
  const target = targetOf(spec.resourceRef);
  const served = resolveKind(target, { facts });
  if (!facts.hasAccount(account)) return;
  const lacks = (permission: Permission): boolean => facts.accountHolds(account, permission) === false;
  const report = (path: Path, missing: Permission): Finding => {
    const who = `KWOK's account ${printable(`${account.namespace}/${account.name}`)}`;
    return kwokLacksPermission.at(
      path,
      `${who} lacks ${describePermission(missing)}; grant it with a ClusterRole`,
      { subject: keyOf(missing) },
    );
  };
  if (served) {
    const verb = ['list', 'watch'].filter((one) => lacks(on(served, one))).join(' and ');
    if (verb) yield report(RESOURCE_REF, on(served, verb));
  }
  const seen = new Set<string>();
  for (const action of actionsOf(spec, kwokVersion)) {
    if (action.ignoredFor) continue;
    const use = useOf(action, senderOf(action, target, kwokVersion), served, facts);
    if (!use || seen.has(keyOf(use.permission))) continue;
    if (lacks(use.permission)) yield report(use.path, use.permission);
    if (seen.add(keyOf(use.permission)).size === MAX_PERMISSIONS) break;
  }
}

function useOf(
  action: Action,
  sender: string | undefined,
  served: ServedKind | undefined,
  facts: ClusterFacts,
): Use | undefined {
  const path = fieldOf(action);
  if (action.type === 'event') return { path, permission: { verb: 'create', group: '', resource: 'events' } };
  if (!isPatchAction(action))
    return served && { path, permission: on(served, action.type === 'delete' ? 'delete' : 'patch') };
  // The write itself is then made with the permissions of that user.
  if (sender)
    return { path: pathOf(action, 'impersonation').child('username'), permission: impersonating(sender) };
  const { subresource } = action.body;
  const to = action.type === 'apply' ? findApplied(action, { facts }) : served;
  // No permission would help with a subresource that is not there.
  if (!to || (subresource && !to.subresources.includes(subresource))) return undefined;
  // An apply always tries to create first, and patches only what turns out to exist.
  return {
    path,
    permission: on(to, action.type === 'apply' && !subresource ? 'create' : 'patch', subresource),
  };
}
