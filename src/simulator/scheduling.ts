// Of the Stages that match: which can win the draw, and how long each waits before it plays.
import type { Source } from '../core/finding.ts';
import { Path } from '../core/path.ts';
import { spanOf } from '../core/span.ts';
import { isLoneCel } from '../kwok/code.ts';
import { celDelay, celWeight } from '../kwok/runtime/cel.ts';
import type { Computed, RunContext } from '../kwok/runtime/context.ts';
import { jqDelay, jqWeight } from '../kwok/runtime/jq.ts';
import { DELAY, type ValueFrom, WEIGHT_FROM } from '../kwok/stage.ts';
import { failed, ignoredValue } from './rules.ts';
import { attributeErrorsTo, EndOfRun, matchFailure, type Report, type Stage } from './stage.ts';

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
  /** The duration, where a shorter jitter replaced it. */
  readonly replaced?: number;
}

/** A value that code may compute in place of the fixed one. */
interface Setting {
  readonly path: Path;
  readonly evaluators: { readonly cel: typeof celWeight; readonly jq: typeof jqWeight };
  /** What happens when there is no value, for a message. */
  readonly without: string;
}

const WEIGHT: Setting = {
  path: WEIGHT_FROM,
  evaluators: { cel: celWeight, jq: jqWeight },
  without: 'the Stage loses to any that has a weight',
};
const DURATION: Setting = {
  path: DELAY.child('durationFrom'),
  evaluators: { cel: celDelay, jq: jqDelay },
  without: 'there is no delay at all',
};
const JITTER: Setting = {
  ...DURATION,
  path: DELAY.child('jitterDurationFrom'),
  without: 'there is no jitter',
};

const NANOSECONDS =
  'this delay is under a millisecond, since KWOK takes a number for nanoseconds; give a duration, such as duration(string(n) + "s")';

/** Each Stage with its chance, the likeliest first. */
export function candidatesOf(stages: readonly Stage[], context: RunContext, report: Report): Candidate[] {
  const weights = stages.map((stage) => {
    const { weight = 0, weightFrom } = stage.spec;
    const result = compute(stage, WEIGHT, weightFrom, context);
    if (result?.type === 'unusable' && weightFrom?.cel) {
      // KWOK never asks for the weight of a Stage that matches alone.
      if (stages.length === 1) return null;
      throw matchFailure(stage, result.source, result.problem);
    }
    return valueOf(stage, WEIGHT, result, weight, report) ?? null;
  });
  const sum = weights.reduce<number>((total, weight) => total + (weight ?? 0), 0);
  const lowest =
    stages[weights.indexOf(weights.reduce<number>((min, weight) => Math.min(min, weight ?? 0), 0))];
  if (sum < 0 && stages.length > 1 && lowest) throw crash(lowest, sum);
  const shares = sharesOf(weights, sum);
  const total = shares.reduce((all, share) => all + share, 0);
  return stages
    .map((stage, index) => ({
      stage,
      weight: weights[index] ?? null,
      chance: (shares[index] ?? 0) / total,
    }))
    .sort((a, b) => b.chance - a.chance);
}

function sharesOf(weights: readonly (number | null)[], sum: number): number[] {
  if (sum > 0) {
    // A negative weight shortens the range that is drawn from, at the cost of the last Stages.
    let left = sum;
    return weights.map((weight) => {
      const share = Math.min(Math.max(weight ?? 0, 0), left);
      left -= share;
      return share;
    });
  }
  // The draw is even. If only some weights are unusable, those and the negative ones are left out.
  const isMixed = weights.includes(null) && weights.some((weight) => weight !== null);
  return weights.map((weight) => Number(!isMixed || (weight !== null && weight >= 0)));
}

function crash(stage: Stage, sum: number): EndOfRun {
  const path = stage.spec.weightFrom ? WEIGHT.path : Path.spec.child('weight');
  const problem = `the weights of the Stages that match add up to ${sum}, which crashes KWOK`;
  return new EndOfRun('failed', stage, failed.at(path, `${problem}; keep this weight at 0 or above`));
}

export function delayOf(stage: Stage, context: RunContext, report: Report): Delay {
  const { delay = {} } = stage.spec;
  const value = (setting: Setting, from: ValueFrom | undefined, fixed?: number): number | undefined =>
    valueOf(stage, setting, compute(stage, setting, from, context), fixed, report);
  const duration = value(DURATION, delay.durationFrom, delay.durationMilliseconds ?? 0);
  if (duration === undefined) return { min: 0, max: 0 };
  if (delay.durationFrom?.cel && duration > 0 && duration < 1)
    report({ stage, finding: ignoredValue.at(DURATION.path, NANOSECONDS) });

  let from = delay.jitterDurationFrom;
  if (from && isLoneCel(from)) {
    report({ stage, finding: ignoredValue.at(JITTER.path, 'KWOK ignores a jitter in CEL; write it in jq') });
    from = undefined;
  }
  // The jitter is the upper bound. If it is below the duration, it is the whole delay.
  const max = Math.max(value(JITTER, from, delay.jitterDurationMilliseconds) ?? duration, 0);
  return duration > max ? { min: max, max, replaced: duration } : { min: Math.max(duration, 0), max };
}

type Result = (Computed & { readonly source: Source }) | undefined;

/** Where both are written, CEL is the one that runs. */
function compute(
  stage: Stage,
  { path, evaluators }: Setting,
  from: ValueFrom | undefined,
  context: RunContext,
): Result {
  const language = from?.cel ? 'cel' : 'jq';
  const written = from?.[language];
  if (!written && !from?.expressionFrom) return undefined;
  const source = written
    ? { text: written.expression ?? '', path: path.child(language).child('expression') }
    : { text: from.expressionFrom ?? '', path: path.child('expressionFrom') };
  const result = attributeErrorsTo(stage, source, () => evaluators[language](source.text, context));
  if (result.type === 'unusable' && result.isCompileError) throw matchFailure(stage, source, result.problem);
  return { source, ...result };
}

/** Nothing where KWOK uses neither the result nor the fixed value. */
function valueOf(
  stage: Stage,
  setting: Setting,
  result: Result,
  fixed: number | undefined,
  report: Report,
): number | undefined {
  if (!result) return fixed;
  if (result.type === 'value') return result.value;
  const value = result.type === 'fixed' ? fixed : undefined;
  const { span, message } =
    result.type === 'fixed' ? { span: spanOf(result.source.text), message: result.ignored } : result.problem;
  const outcome = value === undefined ? setting.without : 'it uses the fixed value instead';
  if (message)
    report({
      stage,
      finding: ignoredValue.within(result.source, { span, message: `${message}; ${outcome}` }),
    });
  return value;
}
