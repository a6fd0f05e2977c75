// Which Stages match an object, and with what chance and delay each of them plays.
import { spend } from '../budget/budget.ts';
import { Path } from '../findings/path.ts';
import type { Source } from '../findings/rule.ts';
import { isLoneCel } from '../kwok/code.ts';
import { celDelay, celWeight, matchCel } from '../kwok/runtime/cel.ts';
import type { Computed, RunContext } from '../kwok/runtime/context.ts';
import { jqDelay, jqWeight, matchJq } from '../kwok/runtime/jq.ts';
import type { MatchExpression, ValueFrom } from '../kwok/stage.ts';
import type { Problem } from '../languages/problem.ts';
import { series } from '../text/phrases.ts';
import { printable, quote } from '../text/printable.ts';
import { at } from './json.ts';
import { failed, ignoredValue } from './rules.ts';
import { blaming, type Report, type Stage, type StageFinding } from './stage.ts';

/** What a Stage's code runs in, whichever Stage it is. */
export type Scene = Omit<RunContext, 'target'>;

export interface Mismatch {
  readonly stage: Stage;
  /** How many terms of its selector held. */
  readonly held: number;
  /** The first term that did not, and what it found. */
  readonly why: () => string;
}

export interface Candidate {
  readonly stage: Stage;
  /** Null where KWOK cannot use it. */
  readonly weight: number | null;
  readonly chance: number;
}

/** In milliseconds. */
export interface Delay {
  readonly min: number;
  readonly max: number;
  /** The longer delay that a jitter replaced. */
  readonly replaced?: number;
}

/** An error that keeps KWOK from playing any Stage on the object. */
export class MatchFailure extends Error implements StageFinding {
  readonly finding;

  constructor(
    readonly stage: Stage,
    source: Source,
    problem: Problem,
  ) {
    super(`the match of ${printable(stage.name)}: ${problem.message}`);
    const message = `${problem.message}; no Stage can play on an object while a match fails`;
    this.finding = failed.within(source, { offset: problem.offset, message });
  }
}

const SELECTOR = Path.spec.child('selector');
const DELAY = Path.spec.child('delay');

const MAPS = [
  ['matchLabels', 'labels', 'label'],
  ['matchAnnotations', 'annotations', 'annotation'],
] as const;

/** Nothing if the Stage matches. KWOK tests labels, annotations, all jq and then all CEL, whatever the order. */
export function mismatchOf(stage: Stage, scene: Scene): Mismatch | undefined {
  const { selector } = stage.spec;
  spend();
  if (!selector) return { stage, held: 0, why: () => 'it has no selector' };
  let held = 0;
  for (const [field, map, noun] of MAPS) {
    for (const [key, wanted] of Object.entries(selector[field] ?? {})) {
      const found = at(scene.object, 'metadata', map, key);
      const state = (): string =>
        typeof found === 'string' ? `is ${quote(found)}, not` : 'is missing, and must be';
      if (found !== wanted)
        return { stage, held, why: () => `the ${noun} ${printable(key)} ${state()} ${quote(wanted)}` };
      held++;
    }
  }
  const context = { ...scene, target: stage.target };
  for (const test of [testJq, testCel]) {
    for (const [index, term] of selector.matchExpressions?.entries() ?? []) {
      if (Boolean(term.jq ?? (term.key || !term.cel)) !== (test === testJq)) continue;
      const why = test(stage, term, SELECTOR.child('matchExpressions').index(index), context);
      if (why) return { stage, held, why };
      held++;
    }
  }
  return undefined;
}

type Why = Mismatch['why'] | undefined;

function testJq(stage: Stage, term: MatchExpression, path: Path, context: RunContext): Why {
  const { key = '', operator = '', values = [] } = term.jq ?? term;
  const source = { text: key, path: (term.jq ? path.child('jq') : path).child('key') };
  const result = blaming(stage, source, () => matchJq({ key, operator, values }, context));
  if (!result.ok) throw new MatchFailure(stage, source, result.problem);
  const { matches, found } = result.value;
  if (matches) return undefined;
  return () => {
    const wanted = series(values.slice(0, 5).map(quote), 'or');
    const endings: Record<string, string> = {
      In: `, not ${wanted}`,
      NotIn: ', which NotIn rules out',
      DoesNotExist: ', and must not exist',
    };
    if (operator === 'Exists' && found === 'nothing') return `${oneLine(key)} does not exist`;
    return `${oneLine(key)} gives ${found}${endings[operator] ?? ''}`;
  };
}

function testCel(stage: Stage, term: MatchExpression, path: Path, context: RunContext): Why {
  const source = { text: term.cel?.expression ?? '', path: path.child('cel').child('expression') };
  const result = blaming(stage, source, () => matchCel(source.text, context));
  if (!result.ok) throw new MatchFailure(stage, source, result.problem);
  return result.value ? undefined : () => `${oneLine(source.text)} is false`;
}

function oneLine(code: string): string {
  return printable(code.trim().replace(/\s+/g, ' '), 120);
}

/** The Stages that match, each with its chance of winning the draw. */
export function candidatesOf(stages: readonly Stage[], scene: Scene, report: Report): Candidate[] {
  const weights = stages.map((stage) => {
    const { weight = 0, weightFrom } = stage.spec;
    const computed = compute(stage, 'weight', weightFrom, Path.spec.child('weightFrom'), scene);
    if (computed?.type === 'unusable' && weightFrom?.cel && stages.length > 1)
      throw new MatchFailure(stage, computed.source, computed.problem);
    return valueOf(stage, computed, weight, 'the Stage has no usable weight', report) ?? null;
  });
  // With no positive weight the draw is even, among those whose weight is usable if any is.
  const shares = [
    weights.map((weight) => Math.max(weight ?? 0, 0)),
    weights.map((weight) => Number(weight === 0)),
    weights.map(() => 1),
  ].find((candidate) => candidate.some(Boolean));
  const total = shares?.reduce((sum, share) => sum + share) ?? 1;
  return stages.map((stage, index) => ({
    stage,
    weight: weights[index] ?? null,
    chance: (shares?.[index] ?? 0) / total,
  }));
}

export function delayOf(stage: Stage, scene: Scene, report: Report): Delay {
  const { delay = {} } = stage.spec;
  const [from, jitterFrom] = [DELAY.child('durationFrom'), DELAY.child('jitterDurationFrom')];
  const computed = compute(stage, 'delay', delay.durationFrom, from, scene);
  const duration = valueOf(
    stage,
    computed,
    delay.durationMilliseconds ?? 0,
    'there is no delay at all',
    report,
  );
  if (duration === undefined) return { min: 0, max: 0 };

  const isIgnored = delay.jitterDurationFrom && isLoneCel(delay.jitterDurationFrom);
  if (isIgnored) report({ stage, finding: ignoredValue.at(jitterFrom, 'KWOK ignores it unless it has jq') });
  const bound = compute(stage, 'delay', isIgnored ? undefined : delay.jitterDurationFrom, jitterFrom, scene);
  const jitter =
    valueOf(stage, bound, delay.jitterDurationMilliseconds, 'there is no jitter', report) ?? duration;
  // The jitter is the upper bound, and wins where it is the smaller.
  const [min, max] = [Math.max(Math.min(duration, jitter), 0), Math.max(jitter, 0)];
  return duration > max ? { min, max, replaced: duration } : { min, max };
}

const EVALUATORS = { weight: { cel: celWeight, jq: jqWeight }, delay: { cel: celDelay, jq: jqDelay } };

type Result = (Computed & { readonly source: Source }) | undefined;

function compute(
  stage: Stage,
  use: 'weight' | 'delay',
  from: ValueFrom | undefined,
  path: Path,
  scene: Scene,
): Result {
  const language = from?.cel ? 'cel' : 'jq';
  const written = from?.[language];
  if (!written && !from?.expressionFrom) return undefined;
  const source = written
    ? { text: written.expression ?? '', path: path.child(language).child('expression') }
    : { text: from.expressionFrom ?? '', path: path.child('expressionFrom') };
  const context = { ...scene, target: stage.target };
  const computed = blaming(stage, source, () => EVALUATORS[use][language](source.text, context));
  if (computed.type === 'unusable' && computed.isCompileError)
    throw new MatchFailure(stage, source, computed.problem);
  return { ...computed, source };
}

/** Nothing where KWOK uses neither the result nor the fixed value, which `otherwise` puts into words. */
function valueOf(
  stage: Stage,
  result: Result,
  fixed: number | undefined,
  otherwise: string,
  report: Report,
): number | undefined {
  if (result?.type === 'value') return result.value;
  if (result?.type === 'unusable') {
    const { offset, message } = result.problem;
    report({
      stage,
      finding: ignoredValue.within(result.source, { offset, message: `${message}; ${otherwise}` }),
    });
    return undefined;
  }
  if (result?.ignored) {
    const message = `${result.ignored}; ${fixed === undefined ? otherwise : 'KWOK uses the fixed value'}`;
    report({ stage, finding: ignoredValue.within(result.source, { offset: 0, message }) });
  }
  return fixed;
}
