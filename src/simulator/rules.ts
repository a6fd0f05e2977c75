// What only shows when Stages are played. `serve` loads this file for the ids, so it imports nothing that plays.
import { defineRule } from '../core/finding.ts';
import type { MatchExpression, Spec } from '../kwok/stage.ts';

const needs = 'simulate';

export function inPhase(phase: string): MatchExpression {
  return { key: '.status.phase', operator: 'In', values: [phase] };
}

/** By default, it starts a Pending Pod. */
function stage(spec: Spec, name = 'pod-start'): object {
  return {
    apiVersion: 'kwok.x-k8s.io/v1alpha1',
    kind: 'Stage',
    metadata: { name },
    spec: {
      resourceRef: { apiGroup: 'v1', kind: 'Pod' },
      selector: { matchExpressions: [inPhase('Pending')] },
      next: { statusTemplate: 'phase: Running' },
      ...spec,
    },
  };
}

function writing(lines: string): object {
  return stage({ next: { statusTemplate: `phase: Running\n${lines}\n` } });
}

/** The Stage that starts a Pod, and another. */
export function beside(first: Spec, name: string, second: Spec): object {
  return { apiVersion: 'v1', kind: 'List', items: [stage(first), stage(second, name)] };
}

export const failed = defineRule({
  id: 'simulate/failed',
  severity: 'deny',
  needs: 'any-play',
  summary: 'A match or a play ends in an error.',
  explanation:
    'KWOK logs the error and does not try again. A failed play keeps its earlier steps; a failed match stops every Stage of the kind.',
  bad: writing('message: {{ (index .status.containerStatuses 0).name }}'),
  good: writing('message: {{ (index .spec.containers 0).name }}'),
});

const restart: Spec = {
  selector: { matchExpressions: [inPhase('Running')] },
  next: { statusTemplate: 'phase: Pending' },
};

export const hotLoop = defineRule({
  id: 'simulate/hot-loop',
  severity: 'deny',
  needs: 'any-play',
  summary: 'Stages play in a cycle with no delay, or over 20 times in a row with none.',
  explanation:
    'KWOK writes as fast as the API server answers, for every object that matches. It is only a warning if the run can still end.',
  bad: beside({}, 'pod-restart', restart),
  good: beside({}, 'pod-restart', { ...restart, delay: { durationMilliseconds: 60_000 } }),
});

export const placeholder = defineRule({
  id: 'simulate/placeholder',
  severity: 'warn',
  needs,
  summary: 'A template writes `<no value>`, `<nil>`, or the `%!` of a failed `printf`.',
  explanation: 'Go prints these in place of a missing or mistyped value, and the object stores them as text.',
  bad: writing('message: started by {{ .metadata.labels.team }}'),
  good: writing('message: started by {{ .metadata.labels.team | default "nobody" }}'),
});

export const droppedField = defineRule({
  id: 'simulate/dropped-field',
  severity: 'warn',
  needs,
  summary: 'A patch writes a field that is not stored.',
  explanation:
    'The API server drops an unknown field, and any that belongs to another subresource, and the patch still succeeds.',
  bad: writing('podIp: {{ PodIP }}'),
  good: writing('podIP: {{ PodIP }}'),
});

function delayed(expressionFrom: string): object {
  return stage({ delay: { durationMilliseconds: 1000, durationFrom: { expressionFrom } } });
}

export const ignoredValue = defineRule({
  id: 'simulate/ignored-value',
  severity: 'warn',
  needs,
  summary: 'A delay or a weight is computed, and KWOK does not use the result.',
  explanation: 'KWOK falls back to the fixed value, or to none at all, and carries on.',
  bad: delayed('.spec.terminationGracePeriodSeconds'),
  good: delayed('"\\(.spec.terminationGracePeriodSeconds)s"'),
});

function addingCondition(type: string): object {
  const template = (condition: string): string => `conditions:\n- {type: ${condition}, status: "True"}\n`;
  const patch = {
    subresource: 'status',
    root: 'status',
    type,
    template: `phase: Succeeded\n${template('Done')}`,
  };
  return beside({ next: { statusTemplate: `phase: Running\n${template('Ready')}` } }, 'pod-done', {
    selector: { matchExpressions: [inPhase('Running')] },
    next: { patches: [patch] },
  });
}

export const lostConditions = defineRule({
  id: 'simulate/lost-conditions',
  severity: 'warn',
  needs,
  summary: 'A merge patch replaces the list of conditions, and loses some.',
  explanation:
    'A merge patch replaces every list whole. Only a strategic patch merges conditions by their type.',
  bad: addingCondition('merge'),
  good: addingCondition('strategic'),
});

const fail: Spec = { weight: 1, next: { statusTemplate: 'phase: Failed' } };

export const starved = defineRule({
  id: 'simulate/starved',
  severity: 'warn',
  needs: 'other-stages',
  summary: 'A Stage matches but wins on no sample, because its weight is 0.',
  explanation:
    'The default weight is 0, which has no chance beside any Stage with a weight. A general Stage that a narrower one overrides is not starved.',
  bad: beside({}, 'pod-fail', fail),
  good: beside({ weight: 9 }, 'pod-fail', fail),
});

const hold = [{ value: 'example.com/hold' }];

function deleting(remove: typeof hold): object {
  return beside({ next: { finalizers: { add: hold }, statusTemplate: 'phase: Running' } }, 'pod-reap', {
    selector: { matchExpressions: [inPhase('Running')] },
    next: { ...(remove.length > 0 && { finalizers: { remove } }), delete: true },
  });
}

export const terminating = defineRule({
  id: 'simulate/terminating',
  severity: 'warn',
  needs: 'any-play',
  summary: 'An object is deleted, and stays.',
  explanation:
    'A finalizer holds an object until something removes it. A Pod also waits for a Stage to delete it, since no kubelet will.',
  bad: deleting([]),
  good: deleting(hold),
});

export const unknown = defineRule({
  id: 'simulate/unknown',
  severity: 'warn',
  needs,
  summary: 'A run reaches a limit, or uses something that is not modelled.',
  explanation:
    'The Stage may well work, but nothing is guessed: the run ends as `unknown`, and the exit status is 2 at any level of this rule.',
  bad: writing('message: {{ repeat 1000000000 "x" | trunc 3 }}'),
  good: writing('message: {{ repeat 3 "x" }}'),
});
