import { type Finding, softenedIf } from '../../findings/finding.ts';
import { Path } from '../../findings/path.ts';
import { type Action, actionsOf, NEXT, pathOf } from '../../kwok/actions.ts';
import { type Code, findCode } from '../../kwok/code.ts';
import type { Stage } from '../../kwok/stage.ts';
import { type Target, targetOf } from '../../kwok/target.ts';
import type { Settings } from '../kind.ts';
import { checkCel } from './cel/index.ts';
import { checkDrafts } from './drafts.ts';
import { checkEvent } from './event.ts';
import { checkFinalizers } from './finalizers.ts';
import { checkIdleActions, withoutRepeats } from './idle-actions.ts';
import { checkImpersonation } from './impersonation.ts';
import { checkJq } from './jq/index.ts';
import { checkPatchAction } from './patch.ts';
import { checkResourceRef } from './resource-ref.ts';
import { checkSelector } from './selector.ts';
import { checkTemplate } from './template/index.ts';
import { checkTiming } from './timing.ts';

export function* check({ spec = {} }: Stage, settings: Settings): Iterable<Finding> {
  const target = targetOf(spec.resourceRef);
  const actions = withoutRepeats(actionsOf(spec), target);

  yield* checkResourceRef(spec.resourceRef?.apiGroup ?? 'v1', target, Path.spec.child('resourceRef'));
  yield* checkSelector(spec.selector, Path.spec.child('selector'));
  yield* checkTiming(spec);
  yield* checkDrafts(spec);
  yield* checkIdleActions(actions);
  for (const action of actions)
    yield* softenedIf(action.ignoredFor !== undefined, checkAction(action, target));
  // With no statusTemplate it is part of no action, but it is wrong all the same.
  if (spec.next?.statusPatchAs && !spec.next.statusTemplate) {
    const ignored = Boolean(spec.steps?.length);
    yield* softenedIf(ignored, checkImpersonation(spec.next.statusPatchAs, NEXT.child('statusPatchAs')));
  }
  for (const { code, ignored } of findCode(spec, actions)) {
    yield* softenedIf(ignored, checkCode(code, target, settings));
  }
}

function checkCode(code: Code, target: Target, settings: Settings): Iterable<Finding> {
  switch (code.language) {
    case 'jq':
      return checkJq(code, target);
    case 'cel':
      return checkCel(code, target);
    case 'template':
      return checkTemplate(code, target, settings.templateFunctions);
  }
}

function* checkAction(action: Action, target: Target): Iterable<Finding> {
  if (action.type === 'event') yield* checkEvent(action.body, action.path);
  else if (action.type === 'finalizers') yield* checkFinalizers(action.body, target, action.path);
  else if (action.type !== 'delete') {
    yield* checkPatchAction(action, target);
    const { impersonation } = action.body;
    if (impersonation) yield* checkImpersonation(impersonation, pathOf(action, 'impersonation'));
  }
}
