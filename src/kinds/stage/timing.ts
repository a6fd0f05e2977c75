// Weight and delay: when a Stage that matches gets to run.
import { defineRule, type Finding } from '../../core/finding.ts';
import { Path } from '../../core/path.ts';
import { series } from '../../core/wording.ts';
import { isLoneCel } from '../../kwok/code.ts';
import { DELAY, type Delay, type Spec, type ValueFrom, WEIGHT_FROM } from '../../kwok/stage.ts';
import { parseDuration } from '../../languages/go/time.ts';
import { namesOfSet } from '../common/choices.ts';
import { stage } from './example.ts';

const PRIORITY = { expression: '.spec.priority' };

const negative = defineRule({
  id: 'stage/negative',
  severity: 'deny',
  summary: 'A weight or a delay is negative.',
  explanation:
    'A negative weight skews the draw among all Stages that match, and no wait is shorter than none.',
  bad: stage({ weight: -1 }),
  good: stage({ weight: 1 }),
});

const severalSources = defineRule({
  id: 'stage/value-from',
  severity: 'deny',
  summary:
    'A `weightFrom`, `durationFrom` or `jitterDurationFrom` has several of `cel`, `jq` and `expressionFrom`.',
  explanation:
    'KWOK silently drops all but one. `expressionFrom` may repeat `jq`, and in `jitterDurationFrom`, `cel` needs `jq` beside it.',
  bad: stage({ weightFrom: { jq: PRIORITY, cel: { expression: '1' } } }),
  good: stage({ weightFrom: { jq: PRIORITY } }),
});

const noSource = defineRule({
  id: 'stage/value-from-empty',
  severity: 'warn',
  summary: 'A `weightFrom`, `durationFrom` or `jitterDurationFrom` is empty.',
  explanation: 'KWOK uses the fixed value.',
  bad: stage({ weightFrom: {} }),
  good: stage({ weightFrom: { jq: PRIORITY } }),
});

const jitterBelowDuration = defineRule({
  id: 'stage/jitter-below-duration',
  severity: 'warn',
  summary: 'The jitter is less than the duration.',
  explanation:
    'Jitter is the upper bound of the wait, not an addition to it: 600 s with a jitter of 30 s waits 30 s.',
  bad: stage({ delay: { durationMilliseconds: 600_000, jitterDurationMilliseconds: 30_000 } }),
  good: stage({ delay: { durationMilliseconds: 600_000, jitterDurationMilliseconds: 630_000 } }),
});

const loneJitterCel = defineRule({
  id: 'stage/jitter-cel',
  severity: 'warn',
  summary: '`jitterDurationFrom` has only `cel`.',
  explanation:
    'KWOK 0.8 looks at `jitterDurationFrom` only when it has a jq expression. If it has both, CEL wins.',
  bad: stage({ delay: { jitterDurationFrom: { cel: { expression: 'duration("5s")' } } } }),
  good: stage({
    delay: { jitterDurationFrom: { cel: { expression: 'duration("5s")' }, jq: { expression: 'empty' } } },
  }),
});

export function* checkTiming({ weight, weightFrom, delay }: Spec): Iterable<Finding> {
  yield* checkSign(weight, Path.spec.child('weight'));
  if (weightFrom) yield* checkSources(weightFrom, WEIGHT_FROM);
  if (delay) yield* checkDelay(delay);
}

function* checkDelay(delay: Delay): Iterable<Finding> {
  const { durationMilliseconds: duration = 0, jitterDurationMilliseconds: jitter } = delay;
  yield* checkSign(duration, DELAY.child('durationMilliseconds'));
  yield* checkSign(jitter, DELAY.child('jitterDurationMilliseconds'));
  if (jitter !== undefined && jitter >= 0 && jitter < duration) {
    const message = `jitter is an upper bound, so this waits ${jitter} ms, not ${duration}; to add it, write ${duration + jitter}`;
    yield jitterBelowDuration.at(DELAY.child('jitterDurationMilliseconds'), message);
  }
  if (delay.durationFrom) yield* checkSources(delay.durationFrom, DELAY.child('durationFrom'));
  if (delay.jitterDurationFrom)
    yield* checkJitterFrom(delay.jitterDurationFrom, DELAY.child('jitterDurationFrom'));
}

function checkJitterFrom(from: ValueFrom, path: Path): Finding[] {
  if (!isLoneCel(from)) return checkSources({ ...from, cel: undefined }, path);
  const fix = 'add jq: {expression: empty} beside it, and CEL is used';
  return [loneJitterCel.at(path, `KWOK ignores cel here unless jq is set too; ${fix}`)];
}

function checkSources({ cel, jq, expressionFrom }: ValueFrom, path: Path): Finding[] {
  const sources = namesOfSet({
    cel,
    jq,
    expressionFrom: expressionFrom !== jq?.expression && expressionFrom,
  });
  if (sources.length === 1) return [];
  if (sources.length === 0)
    return [noSource.at(path, 'is empty, so the fixed value is used; set cel or jq, or remove it')];
  const message = `has ${series(sources, 'and')}, and KWOK uses only one; keep one`;
  return [severalSources.at(path, message, { subject: sources })];
}

function checkSign(value: number | undefined, path: Path): Finding[] {
  return value !== undefined && value < 0 ? [negative.at(path, `${value} is negative; write 0 or more`)] : [];
}

export const DURATION_FIX = 'give each number one of the units h, m, s, ms, us or ns, as in "1h30m"';

export function isDuration(text: string): boolean {
  return parseDuration(text) !== undefined;
}
