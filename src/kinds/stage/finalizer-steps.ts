// Finalizer steps that are sound alone, and at odds with the selector or with each other.
import { spend } from '../../core/budget.ts';
import { defineRule, type Finding } from '../../core/finding.ts';
import { misspeltName } from '../../core/nearest.ts';
import { quote } from '../../core/wording.ts';
import type { Action } from '../../kwok/actions.ts';
import { type JqTest, jqTestOf } from '../../kwok/code.ts';
import type { Selector } from '../../kwok/stage.ts';
import type { StageContext } from './context.ts';
import { stageMatching } from './example.ts';
import { buildsOnEarlierStep } from './template/steps.ts';

const HELD = { key: '.metadata.finalizers[]', operator: 'In', values: ['example.com/cleanup'] };
const removing = (value: string): object =>
  stageMatching(HELD, { steps: [{ finalizers: { remove: [{ value }] } }] });

const atOddsWithSelector = defineRule({
  id: 'stage/finalizer-mismatch',
  severity: 'warn',
  summary: "A change of finalizers is at odds with the Stage's selector.",
  explanation:
    'The Stage selects on one finalizer and adds or removes a misspelling of it, so the first never changes. Or it ' +
    'selects objects that are being deleted, which cannot gain a finalizer.',
  bad: removing('example.com/clean-up'),
  good: removing('example.com/cleanup'),
});

/** The API server gives these a finalizer when they are created. */
const PROTECTED_KINDS = ['PersistentVolume', 'PersistentVolumeClaim'];

type Step = Action & { readonly type: 'finalizers' };

export function* checkFinalizerSteps(
  { matchExpressions = [] }: Selector = {},
  actions: readonly Action[],
  context: StageContext,
): Iterable<Finding> {
  const steps = actions.filter(
    (action): action is Step => action.type === 'finalizers' && !action.ignoredFor,
  );
  const terms = matchExpressions.map(jqTestOf);
  yield* checkNames(steps, 'remove', finalizersIn(terms, 'In'));
  yield* checkNames(steps, 'add', finalizersIn(terms, 'NotIn'));
  yield* checkAdditions(steps, terms, context);
}

function* checkNames(
  steps: readonly Step[],
  change: 'add' | 'remove',
  selected: Set<string>,
): Iterable<Finding> {
  const names = new Set(steps.flatMap(({ body }) => body[change] ?? []).map(({ value }) => value));
  const unchanged = [...selected].filter((name) => !names.has(name));
  for (const { body, path } of steps) {
    for (const [index, { value = '' }] of body[change]?.entries() ?? []) {
      const meant = selected.has(value) ? undefined : unchanged.find((name) => isSlipFor(value, name));
      if (meant === undefined) continue;
      const message = `the selector asks about ${quote(meant)}, which this Stage does not ${change}; write that name here too`;
      yield atOddsWithSelector.at(path.child(change).index(index).child('value'), message);
    }
  }
}

function* checkAdditions(
  steps: readonly Step[],
  terms: readonly JqTest[],
  { selection, target }: StageContext,
): Iterable<Finding> {
  const isTerminating = terms.some(
    ({ key, operator }) => key === '.metadata.deletionTimestamp' && operator === 'Exists',
  );
  const mayHaveNone = !selection.tests('finalizers') && !PROTECTED_KINDS.includes(target.kind);
  for (const [index, { path }] of steps.filter(({ body }) => body.add?.length).entries()) {
    if (isTerminating) {
      const message =
        'the API server refuses a new finalizer on an object that is being deleted; add it in an earlier Stage';
      yield atOddsWithSelector.at(path.child('add'), message);
    } else if (index > 0 && mayHaveNone) {
      const message =
        'on an object with no finalizers, this overwrites what an earlier step added; add them all in one step';
      yield buildsOnEarlierStep.at(path.child('add'), message);
    }
  }
}

function finalizersIn(terms: readonly JqTest[], wanted: string): Set<string> {
  const own = terms.filter(({ key, operator }) => operator === wanted && /\.finalizers\.?\[\]\??$/.test(key));
  return new Set(own.flatMap(({ values }) => values));
}

/** The two differ in the domain alone, or by one letter after it. Numbered names are meant to differ. */
function isSlipFor(written: string, name: string): boolean {
  spend(4 + ((written.length + name.length) >> 4));
  const [a, b] = [written.slice(written.indexOf('/') + 1), name.slice(name.indexOf('/') + 1)];
  if (a === b) return !written.includes('/') || misspeltName(written, [name]) !== undefined;
  return misspeltName(a, [b]) !== undefined && a.replace(/\d/g, '') !== b.replace(/\d/g, '');
}
