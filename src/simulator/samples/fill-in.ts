// Gives a sample what a Stage reads, so that no Stage is blamed for what only the sample lacks.
import { isDeepStrictEqual } from 'node:util';
import { DELAY } from '../../kwok/stage.ts';
import { stagesPlayed } from '../lifecycle.ts';
import { type FieldPath, oneOf, present, valuesAt } from '../requirements/condition.ts';
import { failed, hotLoop, ignoredValue, placeholder } from '../rules.ts';
import type { Result } from '../simulation.ts';
import type { StageFinding } from '../stage.ts';
import { builtInSamples } from './built-in.ts';
import { readsAt } from './reads.ts';
import { assume, isSettable, type Sample, withDefaults } from './sample.ts';
import { ANY_TEXT } from './values.ts';

export interface PlayedSample {
  readonly sample: Sample;
  readonly result: Result;
}

type Play = (sample: Sample) => PlayedSample;

/** A schema cannot tell what a string stands for, so a count and a duration are tried too. */
const TEXTS = [ANY_TEXT, '1', '1s'];
/** Tried only where a selector asks for the field, so that the Stage is known to expect something there. */
const ADDRESS = '10.0.0.9';
const RULES = [failed, placeholder, ignoredValue, hotLoop];

/** Each costs up to one more play of the sample for each of `TEXTS`. */
const MAX_FINDINGS = 4;

/** A sample on which nothing goes wrong is played once, and gets nothing. */
export function playFilledIn(sample: Sample, play: Play): PlayedSample {
  let played = play(sample);
  const tried: StageFinding[] = [];
  while (tried.length < MAX_FINDINGS) {
    const found = played.result.findings.find(
      (one) => RULES.includes(one.finding.rule) && !tried.some((other) => isSame(one, other)),
    );
    if (!found) break;
    tried.push(found);
    played = without(found, played, play) ?? played;
  }
  return played;
}

function isInSameField(one: StageFinding, other: StageFinding): boolean {
  return one.stage === other.stage && one.finding.path.pointer() === other.finding.path.pointer();
}

function isSame(one: StageFinding, other: StageFinding): boolean {
  const [a, b] = [one.finding, other.finding];
  return isInSameField(one, other) && a.rule === b.rule && a.span?.start === b.span?.start;
}

/** The sample with values on which the finding goes away, and if possible all others in its field. */
function without(found: StageFinding, played: PlayedSample, play: Play): PlayedSample | undefined {
  const paths = suspects(found, played);
  const isInSelector = found.finding.path.segments()[1] === 'selector';
  const tried = [played.sample.object];
  let best;
  const isAskedFor = played.sample.assumed.some(
    ({ reason, value }) => reason === 'selected' && value === ANY_TEXT,
  );
  for (const text of isAskedFor ? [...TEXTS, ADDRESS] : TEXTS) {
    const sample = paths.reduce((filled, path) => withValue(filled, path, text), played.sample);
    if (tried.some((object) => isDeepStrictEqual(object, sample.object))) continue;
    tried.push(sample.object);
    const next = play(sample);
    const { findings, lifecycle } = next.result;
    // A finding also goes away if the Stage no longer matches, which proves nothing.
    const plays = stagesPlayed(lifecycle).has(found.stage);
    if (!(plays || isInSelector) || findings.some((one) => isSame(one, found))) continue;
    if (!findings.some((one) => isInSameField(one, found))) return next;
    best ??= next;
  }
  return best;
}

function withValue(sample: Sample, path: FieldPath, text: string): Sample {
  const typed = assume(sample, [present(path)], 'read') ?? sample;
  if (!valuesAt(typed.object, path).includes(ANY_TEXT)) return typed;
  // Where the schema gives no type, a count is a number.
  return assume(typed, [oneOf(path, [text === '1' ? 1 : text])], 'read') ?? typed;
}

/** What the code at fault reads, where the sample has only a made-up text, or lacks what a real object may always have. */
function suspects({ stage, finding }: StageFinding, { sample, result }: PlayedSample): FieldPath[] {
  const reads = readsAt(stage, finding.rule === hotLoop ? DELAY : finding.path);
  const lacks = (object: unknown, path: FieldPath): boolean => valuesAt(object, path).length === 0;
  const guards = reads.filter(({ path, isGuard }) => isGuard && lacks(result.object, path));
  const hasAssumedStatus = sample.assumed.some(({ reason }) => reason === 'status');
  // A field that another built-in sample has, or that a Stage writes, is known to be missing at times.
  const others = [
    ...builtInSamples(sample.storage).map(({ object }) => withDefaults(object, sample.storage)),
    ...result.lifecycle.states.map(({ object }) => object),
  ];
  const isWanting = (path: FieldPath): boolean =>
    !guards.some((guard) => startsWith(path, guard.path)) && others.every((object) => lacks(object, path));
  return reads
    .map(({ path }) => path)
    .filter((path) => isSettable(path) || (path[0] === 'status' && hasAssumedStatus))
    .filter(
      (path) =>
        !startsWith(path, ['metadata', 'name']) &&
        (valuesAt(sample.object, path).includes(ANY_TEXT) || isWanting(path)),
    )
    .sort((a, b) => b.length - a.length);
}

function startsWith(path: FieldPath, prefix: FieldPath): boolean {
  return prefix.every((step, index) => step === path[index]);
}
