import { defineRule, type Finding } from '../../../core/finding.ts';
import { Path } from '../../../core/path.ts';
import { printable } from '../../../core/wording.ts';
import type { ClusterFacts } from '../../../kubernetes/facts.ts';
import { describePermission, keyOf, type Permission } from '../../../kubernetes/permission.ts';
import { findIn, type ServedKind } from '../../../kubernetes/schema/resource.ts';
import { type Action, actionsOf, type PatchAction, pathOf } from '../../../kwok/actions.ts';
import type { Stage } from '../../../kwok/stage.ts';
import { type Target, targetOf } from '../../../kwok/target.ts';
import type { ClusterContext } from '../../kind.ts';
import { stagePatching } from '../example.ts';
import { findApplied } from '../subresource.ts';
import { impersonating } from './author.ts';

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
  const served = findIn(facts.discovery()?.groups.get(target.group) ?? [], target);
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
    if (verb) yield report(Path.spec.child('resourceRef'), on(served, verb));
  }
  const seen = new Set<string>();
  for (const action of actionsOf(spec, kwokVersion)) {
    const use = action.ignoredFor ? undefined : useOf(asPerformed(action, target), served, facts);
    if (!use || seen.has(keyOf(use.permission))) continue;
    if (lacks(use.permission)) yield report(use.path, use.permission);
    if (seen.add(keyOf(use.permission)).size === MAX_PERMISSIONS) break;
  }
}

/** KWOK's Pod and Node controllers pass over an apply's `impersonation`, and send it under their own account. */
function asPerformed(action: Action, { typed }: Target): Action {
  if (!typed || action.type !== 'apply') return action;
  return { ...action, body: { ...action.body, impersonation: undefined } };
}

function useOf(action: Action, served: ServedKind | undefined, facts: ClusterFacts): Use | undefined {
  const { path } = action;
  switch (action.type) {
    case 'event':
      return { path, permission: { verb: 'create', group: '', resource: 'events' } };
    case 'finalizers':
      return served && { path, permission: on(served, 'patch') };
    case 'delete':
      return served && { path, permission: on(served, 'delete') };
    case 'patch':
      return sending(action, served);
    case 'apply':
      return sending(action, findApplied(action, { facts }));
  }
}

function sending(action: PatchAction, to: ServedKind | undefined): Use | undefined {
  const { subresource, impersonation } = action.body;
  // The write itself is then made with the permissions of that user.
  if (impersonation?.username) {
    return {
      path: pathOf(action, 'impersonation').child('username'),
      permission: impersonating(impersonation.username),
    };
  }
  // No permission would help with a subresource that is not there.
  if (!to || (subresource && !to.subresources.includes(subresource))) return undefined;
  // An apply always tries to create first, and patches only what turns out to exist.
  const verb = action.type === 'apply' && !subresource ? 'create' : 'patch';
  const path = action.shorthand ? pathOf(action, 'template') : action.path;
  return { path, permission: { ...on(to, verb), subresource: subresource || undefined } };
}

function on({ group, resource }: ServedKind, verb: string): Permission {
  return { verb, group, resource };
}
