import { defineRule, type Finding } from '../../core/finding.ts';
import { Path } from '../../core/path.ts';
import { type Action, fieldOf, implicitType, isPatchAction, NEXT } from '../../kwok/actions.ts';
import type { Spec } from '../../kwok/stage.ts';
import type { Target } from '../../kwok/target.ts';
import { stage } from './example.ts';

const PATCH = { subresource: 'status', root: 'status', template: 'phase: Succeeded' };

const noAction = defineRule({
  id: 'stage/no-action',
  severity: 'warn',
  summary: 'A Stage has neither an action nor a weight.',
  explanation:
    'It does nothing, yet still wins draws against other Stages that match the same object. With a weight that is taken as meant: it is how another Stage is made rare.',
  bad: stage({ steps: [] }),
  good: stage({ steps: [{ patch: PATCH }] }),
});

const superseded = defineRule({
  id: 'stage/superseded',
  severity: 'warn',
  summary: '`next` stands beside `steps`, or `statusTemplate` beside `patches`, and says something else.',
  explanation:
    "KWOK ignores the first of each pair. KWOK's own serializer writes both, so nothing is said when every action of the first is also in the second.",
  bad: stage({ next: { delete: true }, steps: [{ patch: PATCH }] }),
  good: stage({ steps: [{ patch: PATCH }, { delete: true }] }),
});

const afterDelete = defineRule({
  id: 'stage/after-delete',
  severity: 'warn',
  summary: 'A patch, an apply or a change of finalizers comes after a delete.',
  explanation:
    'A step runs its event, finalizers, delete, patch and apply in that order. From the delete on, KWOK runs only events. Before 0.8, the delete of `next` also ran in place of its patches.',
  bad: stage({ steps: [{ delete: true }, { patch: PATCH }] }),
  good: stage({ steps: [{ patch: PATCH }, { delete: true }] }),
});

/** Leaves out superseded actions that only repeat another, so that nothing is said of them, or said twice. */
export function withoutRepeats(actions: Action[], target: Target): Action[] {
  if (!actions.some(isSuperseded)) return actions;
  const standing = actions.filter((action) => !isSuperseded(action));
  const said = new Set(standing.flatMap((action) => [essence(action, target), essence(action)]));
  // The shorthand cannot state a type, and the serializer writes it for a patch of any.
  const typeBy = (action: Action): Target | undefined =>
    isPatchAction(action) && action.shorthand ? undefined : target;
  return actions.filter((action) => !isSuperseded(action) || !said.has(essence(action, typeBy(action))));
}

function isSuperseded({ ignoredFor }: Action): boolean {
  return ignoredFor === 'steps' || ignoredFor === 'patches';
}

/** What an action does, as text to compare. A patch's type is part of it only if `target` is given. */
function essence(action: Action, target?: Target): string {
  if (!isPatchAction(action)) return JSON.stringify([action.type, action.body], omitEmpty);
  const { subresource, root, template, type, impersonation } = action.body;
  const effectiveType = target && (type || implicitType(action.type, target));
  return JSON.stringify(
    [action.type, { subresource, root, template: template?.trim(), effectiveType, impersonation }],
    omitEmpty,
  );
}

function omitEmpty(_: string, value: unknown): unknown {
  return value === '' || value === false || (Array.isArray(value) && value.length === 0) ? undefined : value;
}

export function* checkIdleActions({ weight, weightFrom }: Spec, actions: Action[]): Iterable<Finding> {
  if (!weight && !weightFrom && actions.every((action) => action.ignoredFor)) {
    yield noAction.at(Path.spec, 'has no action, yet competes with other Stages; add steps');
  }
  if (actions.some((action) => action.ignoredFor === 'steps')) {
    yield superseded.at(NEXT, 'is ignored, because steps is set; move its actions into steps');
  }
  for (const action of actions) {
    const { ignoredFor, path } = action;
    if (ignoredFor === 'patches') {
      yield superseded.at(fieldOf(action), 'is ignored, because patches is set; move it into patches');
    } else if (ignoredFor === 'delete') {
      const fix =
        path.segments()[1] === 'next'
          ? 'give it a Stage of its own, or use KWOK 0.8'
          : 'move it to an earlier step';
      yield afterDelete.at(fieldOf(action), `is skipped, because the object is deleted first; ${fix}`);
    }
  }
}
