import { type Finding, softenedIf } from '../../../findings/finding.ts';
import { Path } from '../../../findings/path.ts';
import type { ClusterFacts } from '../../../kubernetes/facts.ts';
import { actionsOf, isPatchAction } from '../../../kwok/actions.ts';
import type { Stage } from '../../../kwok/stage.ts';
import { targetOf } from '../../../kwok/target.ts';
import type { ClusterContext, ClusterRules } from '../../kind.ts';
import { withoutRepeats } from '../idle-actions.ts';
import { checkResourceRef } from '../resource-ref.ts';
import { needs } from './author.ts';
import { checkFields } from './fields.ts';
import { asPerformed, checkKwokRights } from './kwok-rights.ts';
import { checkStrategic, checkSubresource } from './patches.ts';
import { checkServed, findServed } from './served.ts';

export const cluster: ClusterRules<Stage> = { author: { field: 'spec', needs }, check, replaces };

const RESOURCE_REF = Path.spec.child('resourceRef');

function* check({ spec = {} }: Stage, { facts, settings }: ClusterContext<Stage>): Iterable<Finding> {
  const target = targetOf(spec.resourceRef);
  const faults = [...checkResourceRef(spec.resourceRef?.apiGroup ?? 'v1', target, RESOURCE_REF)];
  if (faults.some(({ rule }) => rule.severity === 'deny')) return;

  const served = findServed(target, facts);
  const actions = withoutRepeats(actionsOf(spec), target);
  if (served) {
    for (const action of actions.filter(isPatchAction)) {
      if (!action.ignoredFor) yield* checkSubresource(action, target, served, facts);
      yield* softenedIf(action.ignoredFor !== undefined, checkStrategic(action, served, facts));
    }
    yield* checkFields(spec, target, served, facts);
  } else {
    yield* checkServed(target, RESOURCE_REF, facts);
  }
  yield* checkKwokRights(asPerformed(actions, target), served, settings.kwokServiceAccount, facts);
}

/** Without a cluster, that a kind is a custom resource is a guess. */
function replaces({ rule }: Finding, { spec }: Stage, facts: ClusterFacts): boolean {
  if (rule.id !== 'stage/strategic') return false;
  const served = findServed(targetOf(spec?.resourceRef), facts);
  return served !== undefined && facts.isCustom(served);
}
