// What a Stage's selector says of its author's intent.
import type { Requirement } from '../requirements/condition.ts';
import { requirementsOf } from '../requirements/index.ts';
import { isLabelOrAnnotation, isSettable } from '../samples/sample.ts';
import type { Stage } from '../stage.ts';

/** Equal for two requirements that ask the same, whichever form each is written in. */
export function keyOf({ path, test, values, negated }: Requirement): string {
  return JSON.stringify([path, test, values.map(String).sort(), negated]);
}

function isOfDeletion({ path }: Requirement): boolean {
  return path[0] === 'metadata' && path[1] === 'deletionTimestamp';
}

export function selectsOnDeletion(stage: Stage): boolean {
  return requirementsOf(stage).plain.some((one) => isOfDeletion(one) && !one.negated);
}

/** What an object must have for the Stage to match. */
export function awaitedBy(stage: Stage): Requirement[] {
  return requirementsOf(stage).plain.filter(({ negated }) => !negated);
}

/** What an object must lack. A Stage's own write often fails one of these, so that it plays once. */
export function guardsOf(stage: Stage): Requirement[] {
  return requirementsOf(stage).plain.filter((one) => one.negated && !isOfDeletion(one));
}

/** What the creator of an object must give it for the Stage to match. */
function optInsOf(stage: Stage): Requirement[] {
  return awaitedBy(stage).filter(({ path }) => isSettable(path));
}

/** Someone can take an object out of the Stage's reach, as by giving it an annotation. */
export function hasOptOut(stage: Stage): boolean {
  return guardsOf(stage).some(({ path }) => isSettable(path));
}

/** A term that is not plain may be an opt-in too. */
export function selectsEveryObject(stage: Stage): boolean {
  return optInsOf(stage).length + requirementsOf(stage).others.length === 0;
}

/** The opt-ins of `stage` that `other` does not have. */
export function optInsBeyond(stage: Stage, other: Stage): Requirement[] {
  const shared = new Set(optInsOf(other).map(keyOf));
  return optInsOf(stage).filter((one) => !shared.has(keyOf(one)));
}

/** Some objects that `other` selects lack what `stage` asks for. */
export function asksMoreThan(stage: Stage, other: Stage): boolean {
  return (
    optInsBeyond(stage, other).length > 0 ||
    requirementsOf(stage).others.length > requirementsOf(other).others.length
  );
}

/** Each has a label or an annotation of its own, and nobody may mean to give one object both. */
export function areAlternatives(a: Stage, b: Stage): boolean {
  return [optInsBeyond(a, b), optInsBeyond(b, a)].every((own) =>
    own.some(({ path }) => isLabelOrAnnotation(path)),
  );
}

/** The usual guard against deletion does not count. */
export function haveEqualSelectors(a: Stage, b: Stage): boolean {
  const termsOf = (stage: Stage): string => {
    const { plain, others } = requirementsOf(stage);
    const terms = plain.filter((one) => !(isOfDeletion(one) && one.negated)).map(keyOf);
    const code = others.map(({ term }) => JSON.stringify(term.valueIn(stage)).replaceAll(' ', ''));
    return [...new Set([...terms, ...code])].sort().join();
  };
  return termsOf(a) === termsOf(b);
}

/** It asks only that something be missing from `status`, which is true of most of a status that was made up. */
export function matchesMissingStatus(stage: Stage): boolean {
  const isOfStatus = ({ path }: Requirement): boolean => path[0] === 'status';
  const { plain, others } = requirementsOf(stage);
  return (plain.some(isOfStatus) || others.length > 0) && !awaitedBy(stage).some(isOfStatus);
}
