// A Stage that is ready to be played, and the findings about one.
import type { Finding, Source } from '../core/finding.ts';
import type { Path } from '../core/path.ts';
import { remembered } from '../core/remembered.ts';
import { printable } from '../core/wording.ts';
import { type Action, actionsOf } from '../kwok/actions.ts';
import { FIELD_ADDED_IN, isAtLeast, type KwokVersion } from '../kwok/releases.ts';
import type { Spec, Stage as Written, ValueFrom } from '../kwok/stage.ts';
import { type Target, targetOf } from '../kwok/target.ts';
import { type Problem, Unsupported } from '../languages/problem.ts';
import { limitOf } from './limits.ts';
import { failed, unknown } from './rules.ts';
import { type Term, termsOf } from './terms.ts';

export interface Stage {
  readonly name: string;
  readonly spec: Spec;
  readonly target: Target;
  /** KWOK has one for each spelling of a `resourceRef`. Only the Stages of one controller compete. */
  readonly controller: string;
  /** Of its selector. */
  readonly terms: readonly Term[];
  /** Those that run, in order. */
  readonly actions: readonly Action[];
}

export function stageOf({ metadata, spec = {} }: Written, version: KwokVersion): Stage {
  const { apiGroup = 'v1', kind = '' } = spec.resourceRef ?? {};
  const read = asOfRelease(spec, version);
  return {
    name: metadata?.name ?? metadata?.generateName ?? '',
    spec: read,
    target: targetOf(spec.resourceRef),
    controller: `${apiGroup} ${kind}`,
    terms: termsOf(read),
    actions: actionsOf(spec, version).filter(({ ignoredFor }) => !ignoredFor),
  };
}

export interface Controller {
  readonly name: string;
  readonly target: Target;
  readonly stages: readonly Stage[];
}

export function controllersOf(stages: readonly Stage[]): Controller[] {
  const targets = new Map(stages.map(({ controller, target }) => [controller, target]));
  return [...targets].map(([name, target]) => ({
    name,
    target,
    stages: stages.filter(({ controller }) => controller === name),
  }));
}

/** An older KWOK does not see the forms of code that came after it. `actionsOf` knows the same of actions. */
function asOfRelease(spec: Spec, version: KwokVersion): Spec {
  if (isAtLeast(version, FIELD_ADDED_IN.cel)) return spec;
  const { selector, weightFrom, delay } = spec;
  const older = (from: ValueFrom | undefined): ValueFrom | undefined =>
    from && { expressionFrom: from.expressionFrom };
  const matchExpressions = selector?.matchExpressions?.map(({ key, operator, values }) => ({
    key,
    operator,
    values,
  }));
  return {
    ...spec,
    selector: selector && { ...selector, matchExpressions },
    weightFrom: isAtLeast(version, FIELD_ADDED_IN.weightFrom) ? older(weightFrom) : undefined,
    delay: {
      ...delay,
      durationFrom: older(delay?.durationFrom),
      jitterDurationFrom: older(delay?.jitterDurationFrom),
    },
  };
}

const words = new WeakMap<Stage, ReadonlySet<string>>();

/** The words in a Stage's actions, which are a guess at what it can write on objects that no sample is like. */
export function wordsWrittenBy(stage: Stage): ReadonlySet<string> {
  return remembered(words, stage, () => {
    const unescaped = JSON.stringify(stage.actions.map(({ body }) => body)).replace(/\\./g, ' ');
    return new Set(unescaped.match(/[\w./-]+/g));
  });
}

/** With no schema, a kind's Stages are the only sign: it has none if they send status only to the main resource. */
export function impliesStatusSubresource(stages: readonly Stage[]): boolean {
  const patches = stages.flatMap(({ actions }) =>
    actions.flatMap((one) => (one.type === 'patch' ? one.body : [])),
  );
  const mayWriteStatus = patches.some(({ root = '' }) => root === '' || root.startsWith('status'));
  return !mayWriteStatus || patches.some(({ subresource }) => subresource === 'status');
}

export interface StageFinding {
  readonly stage: Stage;
  readonly finding: Finding;
}

export type Report = (found: StageFinding) => void;

/** Ends a run: a match has failed, or the simulator cannot tell what KWOK would do. */
export class EndOfRun extends Error implements StageFinding {
  constructor(
    readonly end: 'failed' | 'unknown',
    readonly stage: Stage,
    readonly finding: Finding,
    cause = `${printable(stage.name)}: ${finding.message}`,
  ) {
    super(cause);
  }
}

/** An error that keeps KWOK from playing any Stage on the object. */
export function matchFailure(stage: Stage, source: Source, { span, message }: Problem): EndOfRun {
  const finding = failed.within(source, {
    span,
    message: `${message}; no Stage can play on an object while a match fails`,
  });
  return new EndOfRun('failed', stage, finding, `the match of ${printable(stage.name)}: ${message}`);
}

/** Runs `work`. If it reaches a limit or something that is not modelled, the run ends as unknown at `field`. */
export function attributeErrorsTo<Result>(stage: Stage, field: Source | Path, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    const path = 'text' in field ? field.path : field;
    const limit = limitOf(error);
    if (limit)
      throw new EndOfRun('unknown', stage, unknown.at(path, `stopped at ${limit}`, { subject: limit }));
    if (!(error instanceof Unsupported)) throw error;
    const finding =
      'text' in field
        ? unknown.within(field, error)
        : unknown.at(path, error.message, { subject: error.feature });
    throw new EndOfRun('unknown', stage, finding);
  }
}
