// What a Stage may need in order to play, though its selector does not say so in a plain form.
import { findCode } from '../../kwok/code.ts';
import { ANY_ITEM, oneOf, present, type Requirement } from '../requirements/condition.ts';
import { requirementsOf } from '../requirements/index.ts';
import type { Stage } from '../stage.ts';
import { readsOf } from './reads.ts';
import { isLabelOrAnnotation, isSettable } from './sample.ts';

export function hintsOf(stage: Stage): Requirement[] {
  return [...ofCode(stage), ...ofDeletion(stage)];
}

/** An opaque term may hold once the fields that it reads are there, and a weight may come from an annotation. */
function ofCode(stage: Stage): Requirement[] {
  const opaque = requirementsOf(stage).others.filter(({ isOpaque }) => isOpaque);
  const terms = new Set(opaque.map(({ term }) => term.segment));
  return [...findCode(stage.spec, [])].flatMap(({ code }) => {
    const [, field, , index = ''] = code.path.segments();
    if (field !== 'weightFrom' && !(field === 'selector' && terms.has(index))) return [];
    const paths = readsOf(code).map(({ path }) => path);
    if (field === 'selector') return paths.filter(isSettable).map(present);
    return paths.filter(isLabelOrAnnotation).map((path) => oneOf(path, ['1']));
  });
}

/** Only a finalizer keeps a deleted object for long enough to be matched. A Pod has its grace period. */
function ofDeletion(stage: Stage): Requirement[] {
  const awaitsDeletion = requirementsOf(stage).plain.some(
    ({ path, negated }) => path[1] === 'deletionTimestamp' && !negated,
  );
  if (!awaitsDeletion || stage.target.typed === 'Pod') return [];
  const removed = stage.actions.flatMap(({ type, body }) => {
    if (type !== 'finalizers') return [];
    return body.empty ? ['example.com/hold'] : (body.remove ?? []).flatMap(({ value }) => value ?? []);
  });
  return removed.slice(0, 1).map((name) => oneOf(['metadata', 'finalizers', ANY_ITEM], [name]));
}
