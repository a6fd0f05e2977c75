// Sets of Stages such as people write: a kind's lifecycle in any of KWOK's forms, with slips, rivals and clean-up.
import fc from 'fast-check';
import { stage } from '../simulator/simulating.ts';
import { type Kind, KINDS, type Step } from './kinds.ts';

const FINALIZER = [{ value: 'example.com/cleanup' }];
const DELETED = { key: '.metadata.deletionTimestamp', operator: 'Exists' };
const ALIVE = { ...DELETED, operator: 'DoesNotExist' };

/** Without a delay KWOK races with the watch events of its own writes, and no result is the right one. */
const DELAY = { durationMilliseconds: 400 };

const sometimes = <T>(arbitrary: fc.Arbitrary<T>, oneIn: number) =>
  fc.oneof({ arbitrary, weight: 1 }, { arbitrary: fc.constant(undefined), weight: oneIn - 1 });
const rarely = (oneIn: number) => sometimes(fc.constant(true), oneIn);

function choicesFor({ writes }: Step, { extras }: Kind) {
  return fc.record({
    slip: sometimes(fc.constantFrom(...writes.slice(1)), 2),
    form: fc.constantFrom('statusTemplate', 'patches', 'steps'),
    type: sometimes(fc.constantFrom('merge', 'strategic'), 3),
    extra: sometimes(fc.constantFrom(...extras), 4),
    weight: sometimes(fc.constantFrom(1, 10), 4),
    usesJqForm: fc.boolean(),
    forgetsSubresource: rarely(15),
    forgetsTerm: rarely(10),
    forgetsDeletion: rarely(4),
    addsFinalizer: rarely(6),
    immediateNextStage: rarely(8),
  });
}

function selectorOf({ when }: Step, { forgetsTerm, forgetsDeletion, usesJqForm }) {
  const terms = when
    .slice(forgetsTerm ? 1 : 0)
    .map(([key, value]) =>
      value ? { key, operator: 'In', values: [value] } : { key, operator: 'DoesNotExist' },
    );
  const all = forgetsDeletion ? terms : [...terms, ALIVE];
  return { matchExpressions: usesJqForm ? all.map((jq) => ({ jq })) : all };
}

function actionsOf({ writes }: Step, { slip, form, type, extra, forgetsSubresource, addsFinalizer }) {
  const template = slip ?? writes[0];
  const finalizers = addsFinalizer && { add: FINALIZER };
  if (form === 'statusTemplate') return { next: { finalizers, statusTemplate: template } };
  const status = { subresource: forgetsSubresource ? undefined : 'status', root: 'status', type, template };
  const patches = extra ? [{ template: extra }, status] : [status];
  if (form === 'patches') return { next: { finalizers, patches } };
  return { steps: [...(finalizers ? [{ finalizers }] : []), ...patches.map((patch) => ({ patch }))] };
}

/** What a Stage does to an object that is being deleted. */
const CLEAN_UPS = [
  { delete: true },
  { finalizers: { remove: FINALIZER } },
  { finalizers: { remove: FINALIZER }, delete: true },
  { finalizers: { empty: true }, delete: true },
];

function setsOf(kind: Kind) {
  const { object, crd, steps } = kind;
  const stageOf = (step: Step, name = step.name) =>
    choicesFor(step, kind).map((choices) => {
      const { weight, immediateNextStage } = choices;
      const spec = { selector: selectorOf(step, choices), ...actionsOf(step, choices) };
      return stage(name, { ...spec, delay: DELAY, weight, immediateNextStage }, object);
    });
  const cleanUp = (next: object) =>
    stage('clean-up', { selector: { matchExpressions: [DELETED] }, delay: DELAY, next }, object);
  return fc
    .record({
      chain: fc.tuple(...steps.map((step) => stageOf(step))),
      rival: sometimes(fc.oneof(...steps.map((step) => stageOf(step, `${step.name}-too`))), 4),
      last: sometimes(fc.constantFrom(...CLEAN_UPS).map(cleanUp), 2),
      deletes: rarely(3),
    })
    .map(({ chain, rival, last, deletes }) => ({
      stages: [...chain, rival, last].filter(Boolean),
      crd,
      object,
      delete: deletes,
    }));
}

/** The same seed gives the same rows. */
export function generatedRows(count: number, seed: number) {
  const sets = fc.sample(fc.oneof(...KINDS.map(setsOf)), { numRuns: count, seed, unbiased: true });
  return sets.map((set, index) => ({
    name: `${set.object.kind} ${seed}-${String(index).padStart(3, '0')}`,
    ...set,
  }));
}
