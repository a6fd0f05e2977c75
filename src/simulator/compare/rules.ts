// The rules that only the comparison has. `serve` loads this file for the ids, so it imports nothing that plays.
import { defineRule } from '../../core/finding.ts';
import type { MatchExpression, Spec } from '../../kwok/stage.ts';
import { beside, inPhase } from '../rules.ts';

const needs = 'other-stages';

const OPT_IN = { matchLabels: { 'bad-image': 'true' }, matchExpressions: [inPhase('Pending')] };
const badImage: Spec = { selector: OPT_IN, next: { statusTemplate: 'phase: Failed' } };

export const tie = defineRule({
  id: 'simulate/tie',
  severity: 'warn',
  needs,
  summary: 'Two Stages with no weight match at once, and it matters which wins.',
  explanation:
    'KWOK does not prefer the narrower selector: it draws lots. Equal selectors, written weights, and Stages that both play in either order are left alone.',
  bad: beside({}, 'bad-image', badImage),
  good: beside({}, 'bad-image', { ...badImage, weight: 1 }),
});

function announcing(...terms: MatchExpression[]): object {
  const mark = { root: 'metadata', template: 'annotations: {pulled: "true"}' };
  return beside({}, 'announce', {
    selector: { matchExpressions: [inPhase('Pending'), ...terms] },
    weight: 1,
    next: { event: { type: 'Normal', reason: 'Pulled' }, ...(terms.length > 0 && { patches: [mark] }) },
  });
}

export const hold = defineRule({
  id: 'simulate/hold',
  severity: 'warn',
  needs,
  summary: 'A Stage wins and changes nothing, so another never plays, or the object is never deleted.',
  explanation:
    'KWOK matches an object again only when it changes. A weighted hold that objects opt into is left alone, unless it also blocks their deletion.',
  bad: announcing(),
  good: announcing({ key: '.metadata.annotations.pulled', operator: 'DoesNotExist' }),
});

function evicting(...terms: MatchExpression[]): object {
  const after = { durationMilliseconds: 1000 };
  const start = { selector: { matchExpressions: terms }, delay: after };
  return beside(start, 'evict', {
    selector: { matchExpressions: [inPhase('Running')] },
    next: { statusTemplate: 'phase: Failed' },
  });
}

export const revived = defineRule({
  id: 'simulate/revived',
  severity: 'warn',
  needs,
  summary: 'A Pod leaves the phase `Succeeded` or `Failed`.',
  explanation:
    'Both are final, and controllers rely on that. A Stage that waits for the Pod to end, as in a crash loop, is left alone.',
  bad: evicting({ key: '.status.phase', operator: 'NotIn', values: ['Running'] }),
  good: evicting(inPhase('Pending')),
});

function tainting(key: string, keeps: boolean): Spec {
  const kept = keeps ? '{{- range .spec.taints }}\n- {{ toJson . }}\n{{- end }}\n' : '';
  return {
    resourceRef: { apiGroup: 'v1', kind: 'Node' },
    selector: { matchExpressions: [{ key: '.spec.taints[].key', operator: 'NotIn', values: [key] }] },
    delay: { durationMilliseconds: 1000 },
    next: { patches: [{ root: 'spec', template: `taints:\n${kept}- {key: ${key}, effect: NoSchedule}\n` }] },
  };
}

export const overwrite = defineRule({
  id: 'simulate/overwrite',
  severity: 'warn',
  needs,
  summary: 'Two Stages replace one list or field in turn, and so bring each other back.',
  explanation:
    'Each undoes what keeps the other from matching. A cycle in which one Stage waits for what the other writes is left alone.',
  bad: beside(tainting('spot', false), 'gpu', tainting('gpu', false)),
  good: beside(tainting('spot', true), 'gpu', tainting('gpu', true)),
});

function awaiting(reason: string): object {
  return beside({ next: { statusTemplate: 'phase: Running\nreason: Uploaded' } }, 'finish', {
    selector: {
      matchExpressions: [inPhase('Running'), { key: '.status.reason', operator: 'In', values: [reason] }],
    },
    next: { statusTemplate: 'phase: Succeeded' },
  });
}

export const nearMiss = defineRule({
  id: 'simulate/near-miss',
  severity: 'warn',
  needs,
  summary: 'A Stage waits for nearly what another writes.',
  explanation:
    'It is another spelling or form of the word, or a label for an annotation. A Stage that waits for something that no Stage comes near is left alone, since someone else may write it.',
  bad: awaiting('Uploading'),
  good: awaiting('Uploaded'),
});

const printing = (count: number): Spec => ({
  next: { statusTemplate: `phase: Running\nmessage: {{ repeat ${count} "x" | trunc 3 }}` },
});

export const notCompared = defineRule({
  id: 'simulate/not-compared',
  severity: 'warn',
  needs: 'cluster',
  summary: 'The webhook admitted a Stage without playing it among the others.',
  explanation:
    'The Stages could not be read, one of them is broken or costly, or the play did not finish within 2 s. `stagedoor audit` allows more, and says which.',
  bad: beside(printing(1_000_000_000), 'bad-image', { ...badImage, weight: 1 }),
  good: beside(printing(3), 'bad-image', { ...badImage, weight: 1 }),
});
