import type { Finding } from '../../../core/finding.ts';
import { findIn } from '../../../kubernetes/schema/resource.ts';
import { actionsOf } from '../../../kwok/actions.ts';
import type { Stage } from '../../../kwok/stage.ts';
import { targetOf } from '../../../kwok/target.ts';
import type { ClusterContext, ClusterRules } from '../../kind.ts';
import { needs } from './author.ts';
import { asPerformed, checkKwokPermissions } from './kwok-permissions.ts';

export const cluster: ClusterRules<Stage> = { author: { field: 'spec', needs }, check };

function check({ spec = {} }: Stage, { facts, settings }: ClusterContext<Stage>): Iterable<Finding> {
  const target = targetOf(spec.resourceRef);
  const served = findIn(facts.discovery()?.groups.get(target.group) ?? [], target);
  const actions = asPerformed(actionsOf(spec, settings.kwokVersion), target);
  return checkKwokPermissions(actions, served, settings.kwokServiceAccount, facts);
}
