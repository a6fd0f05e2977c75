import { asPossible, type Finding } from '../../core/finding.ts';
import type { SchemaSources } from '../../kubernetes/resolve.ts';
import { type Action, actionsOf, isPatchAction, NEXT, pathOf } from '../../kwok/actions.ts';
import { type Code, findCode } from '../../kwok/code.ts';
import type { Stage } from '../../kwok/stage.ts';
import type { Settings } from '../kind.ts';
import { checkCel } from './cel/index.ts';
import { contextOf, type StageContext } from './context.ts';
import { checkEvent } from './event.ts';
import { checkFinalizerSteps } from './finalizer-steps.ts';
import { checkFinalizers } from './finalizers.ts';
import { checkIdleActions, withoutRepeats } from './idle-actions.ts';
import { checkImpersonation } from './impersonation.ts';
import { checkJq } from './jq/index.ts';
import { checkPatchAction } from './patch.ts';
import { checkDrafts, checkRelease } from './releases.ts';
import { checkResourceRef } from './resource-ref.ts';
import { checkSelector } from './selector.ts';
import { checkTemplate } from './template/index.ts';
import { EarlierSteps } from './template/steps.ts';
import { Terms } from './terms.ts';
import { checkTiming } from './timing.ts';

export function* check({ spec = {} }: Stage, settings: Settings, sources: SchemaSources): Iterable<Finding> {
  const context = contextOf(spec, settings, sources);
  const actions = withoutRepeats(actionsOf(spec, settings.kwokVersion), context.target);

  yield* checkResourceRef(spec.resourceRef?.apiGroup ?? 'v1', context);
  yield* checkSelector(spec.selector);
  yield* checkTiming(spec);
  yield* checkDrafts(spec);
  yield* checkRelease(spec, settings.kwokVersion);
  yield* checkIdleActions(spec, actions);
  for (const action of actions)
    yield* possibleIf(action.ignoredFor !== undefined, checkAction(action, context));
  // With no statusTemplate it is part of no action, but it is wrong all the same.
  if (spec.next?.statusPatchAs && !spec.next.statusTemplate) {
    const ignored = Boolean(spec.steps?.length);
    yield* possibleIf(ignored, checkImpersonation(spec.next.statusPatchAs, NEXT.child('statusPatchAs')));
  }
  yield* checkFinalizerSteps(spec.selector, actions, context);
  const terms = new Terms(spec.selector);
  // Most Stages have one template, and need not follow what it reads.
  const earlier = actions.filter(isPatchAction).length > 1 ? new EarlierSteps() : undefined;
  for (const { code, ignored } of findCode(spec, actions)) {
    yield* possibleIf(ignored, checkCode(code, context, terms, ignored ? undefined : earlier));
  }
}

function checkCode(
  code: Code,
  context: StageContext,
  terms: Terms,
  earlier?: EarlierSteps,
): Iterable<Finding> {
  switch (code.language) {
    case 'jq':
      return checkJq(code, context, terms);
    case 'cel':
      return checkCel(code, context, terms);
    case 'template':
      return checkTemplate(code, context, earlier);
  }
}

function* checkAction(action: Action, context: StageContext): Iterable<Finding> {
  if (action.type === 'event') yield* checkEvent(action.body, action.path);
  else if (action.type === 'finalizers') yield* checkFinalizers(action.body, context, action.path);
  else if (action.type !== 'delete') {
    yield* checkPatchAction(action, context);
    const { impersonation } = action.body;
    if (impersonation) yield* checkImpersonation(impersonation, pathOf(action, 'impersonation'));
  }
}

/** A mistake in a part that KWOK ignores never takes effect. */
function* possibleIf(ignored: boolean, findings: Iterable<Finding>): Iterable<Finding> {
  for (const finding of findings) yield ignored ? asPossible(finding) : finding;
}
