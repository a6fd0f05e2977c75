// A Stage that waits for nearly what another writes.
import { spend } from '../../core/budget.ts';
import { misspeltName } from '../../core/nearest.ts';
import { printable, quote } from '../../core/wording.ts';
import { recordAt } from '../../kubernetes/json.ts';
import { holds, type Requirement, valuesAt } from '../requirements/condition.ts';
import { requirementsOf } from '../requirements/index.ts';
import { isLabelOrAnnotation } from '../samples/sample.ts';
import { type Stage, wordsWrittenBy } from '../stage.ts';
import type { Conflict } from './conflict.ts';
import { type Edge, type Graph, satisfies } from './graph.ts';
import { nearMiss } from './rules.ts';
import { awaitedBy, keyOf } from './selectors.ts';

/** A requirement with one word changed. */
interface Variant {
  readonly requirement: Requirement;
  readonly awaited: string;
  readonly written: string;
}

const OTHER_MAP = new Map([
  ['labels', 'annotations'],
  ['annotations', 'labels'],
]);

/** If nothing like it is written, a Stage waits for someone outside the set, or for a Stage that is yet to come. */
export function* nearMisses(
  graphs: readonly Graph[],
  stages: readonly Stage[],
  isJudged: (stage: Stage) => boolean,
): Iterable<Conflict> {
  const edges = graphs.filter((graph) => !graph.hasAssumedStatus).flatMap((graph) => graph.edges);
  const awaited = new Set(stages.flatMap(awaitedBy).map(keyOf));
  for (const stage of stages) {
    const ofOthers = edges.filter((edge) => edge.stage !== stage && [stage, edge.stage].some(isJudged));
    if (ofOthers.length === 0) continue;
    for (const requirement of requirementsOf(stage).plain) {
      if (requirement.negated || edges.some((edge) => satisfies(edge, requirement))) continue;
      for (const edge of ofOthers) {
        const variant = variantWritten(edge, requirement, awaited);
        if (variant && !isMeant(variant, stage, stages))
          yield { ...described(variant, stage, edge.stage), path: requirement.term };
      }
    }
  }
}

/** It passes over a variant that some Stage waits for, since that one is meant. */
function variantWritten(
  edge: Edge,
  requirement: Requirement,
  awaited: ReadonlySet<string>,
): Variant | undefined {
  if (holds(requirement, edge.before) || holds(requirement, edge.after)) return undefined;
  return [...variantsOf(requirement, edge.after)].find(
    (one) => satisfies(edge, one.requirement) && !awaited.has(keyOf(one.requirement)),
  );
}

/** A Stage that did not play may write the awaited word, and one that writes the other word knows both. */
function isMeant({ awaited, written }: Variant, stage: Stage, all: readonly Stage[]): boolean {
  if (OTHER_MAP.has(awaited)) return false;
  return (
    (wordsWrittenBy(stage).has(written) && !areSynonyms(awaited, written)) ||
    all.some((other) => other !== stage && wordsWrittenBy(other).has(awaited))
  );
}

function described(
  { requirement, awaited, written }: Variant,
  stage: Stage,
  writer: Stage,
): Omit<Conflict, 'path'> {
  const [, , key] = requirement.path;
  const isOtherMap = OTHER_MAP.has(awaited) && typeof key === 'string';
  const [wanted, found] = isOtherMap
    ? [`${printable(key)} in ${awaited}`, `it in ${written}`]
    : [quote(awaited), quote(written)];
  return {
    rule: nearMiss,
    stage,
    others: [writer],
    problem: (name) => `${name(stage)} waits for ${wanted}, but ${name(writer)} writes ${found}`,
    advice: isOtherMap ? `select on ${written}` : 'write the same word in both',
  };
}

function* variantsOf(
  requirement: Requirement,
  object: unknown,
  top = requirement.path[0],
): Iterable<Variant> {
  const { path, values } = requirement;
  for (const written of valuesAt(object, path).filter((value) => typeof value === 'string')) {
    const isNear = (awaited: string): boolean =>
      isMisspelt(awaited, written) || (top === 'status' && isOtherForm(awaited, written));
    const awaited = values.map(String).find(isNear);
    if (awaited !== undefined) yield { requirement: { ...requirement, values: [written] }, awaited, written };
  }
  for (const [index, step] of path.entries()) {
    const holders = valuesAt(object, path.slice(0, index));
    const withStep = (other: typeof step): Requirement => ({ ...requirement, path: path.with(index, other) });
    if (typeof step === 'string') {
      const otherMap = index === 1 && isLabelOrAnnotation(path) ? OTHER_MAP.get(step) : undefined;
      for (const written of holders.flatMap((holder) => Object.keys(recordAt(holder))))
        if (
          written === otherMap ||
          isMisspelt(step, written) ||
          (values.length > 0 && areSynonyms(step, written))
        )
          yield { requirement: withStep(written), awaited: step, written };
    } else if (typeof step === 'object' && step.where.type === 'requirement') {
      for (const item of holders.flat())
        for (const variant of variantsOf(step.where, item, top))
          yield { ...variant, requirement: withStep({ where: variant.requirement }) };
    }
  }
}

/** Words that differ in a number or in a last letter of their own, as `step-1` and `zone-a` do, are meant to. */
function isMisspelt(awaited: string, written: string): boolean {
  spend();
  if (awaited === written) return false;
  const [a, b] = [awaited, written].map((word) => word.toLowerCase().replace(/[-_ ]/g, ''));
  // Another first letter makes another word, as in Locked and Blocked.
  if (a?.[0] !== b?.[0]) return false;
  const [stemA, stemB] = [awaited, written].map((word) => word.replace(/\d+|[-_.][a-z]$|[A-Z]$/g, ''));
  return a === b || (stemA !== stemB && misspeltName(awaited, [written]) !== undefined);
}

/** The usual names of the field that says how far an object has come. */
function areSynonyms(awaited: string, written: string): boolean {
  return awaited !== written && [awaited, written].every((key) => ['phase', 'state'].includes(key));
}

/** Such as `Uploading` for `Uploaded`. The other way round, the Stage that finishes the upload may be yet to come. */
function isOtherForm(awaited: string, written: string): boolean {
  const [a, b] = [awaited, written].map((word) =>
    word
      .toLowerCase()
      .replace(/ied$/, 'y')
      .replace(/(ing|ed|ure|e)$/, ''),
  );
  return awaited !== written && a === b && !written.endsWith('ing');
}
