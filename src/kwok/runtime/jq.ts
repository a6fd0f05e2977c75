// What KWOK makes of a jq program's results, as a selector, a weight or a delay.
import { remembered } from '../../core/remembered.ts';
import { printable, quote } from '../../core/wording.ts';
import { CodeCache } from '../../languages/cache.ts';
import { isInt64, toInt64 } from '../../languages/go/integers.ts';
import { parseInt64 } from '../../languages/go/numerals.ts';
import { fromMilliseconds, parseDuration, toMilliseconds } from '../../languages/go/time.ts';
import { parseRfc3339 } from '../../languages/go/time-layout.ts';
import { compile } from '../../languages/jq/checker.ts';
import { describe, NotIterable } from '../../languages/jq/evaluate/errors.ts';
import { evaluate, type Outcome } from '../../languages/jq/evaluate/interpreter.ts';
import { fromPlain, toJson } from '../../languages/jq/evaluate/json.ts';
import { numeric, type Value } from '../../languages/jq/evaluate/value.ts';
import type { Query } from '../../languages/jq/tree.ts';
import { type Computed, type Evaluated, type RunContext, visibleObject } from './context.ts';
import { failure, unusable, withinStack } from './running.ts';

interface JqRequirement {
  readonly key: string;
  readonly operator: string;
  readonly values?: readonly string[] | undefined;
}

interface JqMatch {
  readonly matches: boolean;
  /** What the key gave, for a person to read. */
  readonly found: () => string;
  /** The key gave nothing, or it walks a list that is not there. */
  readonly isAbsent: boolean;
}

const SHOWN_RESULTS = 3;
const SHOWN_LENGTH = 60;

const programs = new CodeCache<Evaluated<Query>>();

function compiled(text: string): Evaluated<Query> {
  return programs.get(text, () => {
    const result = compile(text);
    return result.ok ? { ok: true, value: result.tree.body } : { ok: false, problem: result.problems[0] };
  });
}

/** It fails only for a requirement that KWOK cannot compile. */
export function matchJq(
  { key, operator, values = [] }: JqRequirement,
  context: RunContext,
): Evaluated<JqMatch> {
  const program = compiled(key);
  if (!program.ok) return program;
  const comparesValues = operator === 'In' || operator === 'NotIn';
  if (!comparesValues && operator !== 'Exists' && operator !== 'DoesNotExist') {
    return failure(key, `KWOK has no operator ${quote(operator)}`);
  }
  if (comparesValues === (values.length === 0)) {
    return failure(key, `the operator ${operator} ${comparesValues ? 'needs' : 'takes no'} values`);
  }
  const outcome = run(program.value, context);
  const wanted = new Set<string | undefined>(values);
  const isFound = outcome.values.some((value) => !comparesValues || wanted.has(comparable(value)));
  const matches = isFound === (operator === 'In' || operator === 'Exists');
  const { error, values: results } = outcome;
  const isAbsent =
    error instanceof NotIterable ? error.operands.includes(null) : !error && results.length === 0;
  return { ok: true, value: { matches, found: () => summary(outcome, comparesValues), isAbsent } };
}

export function jqWeight(text: string, context: RunContext): Computed {
  return fromFirstResult(text, context, (first) => {
    if (typeof first === 'number') return { type: 'value', value: Number(toInt64(first)) };
    if (typeof first !== 'string') {
      const wanted =
        numeric(first) === undefined ? 'a string or a float' : 'a string or a float, so add | tostring';
      return ignored(first, wanted);
    }
    const weight = parseInt64(first);
    if (weight === undefined) return unusable(text, `${quote(first)} is not a whole number`);
    return { type: 'value', value: Number(weight) };
  });
}

export function jqDelay(text: string, context: RunContext): Computed {
  return fromFirstResult(text, context, (first) => {
    if (first === '') return unusable(text, 'an empty string cancels the delay');
    const delay = typeof first === 'string' ? delayOf(first, context.now) : undefined;
    if (delay === undefined) return ignored(first, 'a duration such as "30s", or an RFC 3339 time');
    return { type: 'value', value: toMilliseconds(delay) };
  });
}

/** Every result as plain JSON, nulls too. Here an error at run time is a problem. `now` is in milliseconds. */
export function runJq(text: string, object: unknown, now = 0): Evaluated<unknown[]> {
  const program = compiled(text);
  if (!program.ok) return program;
  return withinStack(() => {
    const { values, problem } = evaluate(program.value, fromPlain(object), now / 1000);
    return problem
      ? { ok: false, problem }
      : { ok: true, value: values.map((value): unknown => JSON.parse(toJson(value))) };
  });
}

/** The Stages of one match all read the same object, and many have a key in common. */
const known = new WeakMap<RunContext, { input: Value; outcomes: Map<Query, Outcome> }>();

function run(program: Query, context: RunContext): Outcome {
  return withinStack(() => {
    const { input, outcomes } = remembered(known, context, () => ({
      input: fromPlain(visibleObject(context)),
      outcomes: new Map<Query, Outcome>(),
    }));
    return remembered(outcomes, program, () => withoutNulls(evaluate(program, input, context.now / 1000)));
  });
}

/** KWOK drops them. */
function withoutNulls(outcome: Outcome): Outcome {
  return { ...outcome, values: outcome.values.filter((value) => value !== null) };
}

/** An error at run time leaves no results, and so the fixed value. */
function fromFirstResult(text: string, context: RunContext, use: (first: Value) => Computed): Computed {
  const program = compiled(text);
  if (!program.ok) return { type: 'unusable', problem: program.problem, isCompileError: true };
  const { values, problem, error } = run(program.value, context);
  // An error about a null only says that the object has no value to give.
  if (problem && !error?.operands.includes(null)) return { type: 'fixed', ignored: problem.message };
  return values[0] === undefined ? { type: 'fixed' } : use(values[0]);
}

function ignored(value: Value, wanted: string): Computed {
  return { type: 'fixed', ignored: `it gives ${printable(describe(value))}, and KWOK takes only ${wanted}` };
}

function delayOf(text: string, now: number): bigint | undefined {
  const time = parseRfc3339(text);
  return time ? time.nanoseconds - fromMilliseconds(now) : parseDuration(text);
}

/** `In` compares only strings, booleans and Go's own ints. Every number in an object is a float. */
function comparable(value: Value): string | undefined {
  if (typeof value === 'bigint') return isInt64(value) ? String(value) : undefined;
  return typeof value === 'string' || typeof value === 'boolean' ? String(value) : undefined;
}

function summary({ values, problem }: Outcome, comparesValues: boolean): string {
  if (problem) return `an error (${problem.message})`;
  if (values.length === 0) return 'nothing';
  const shown = values
    .slice(0, SHOWN_RESULTS)
    .map((value) => printable(toJson(value, SHOWN_LENGTH), SHOWN_LENGTH));
  const more = values.length > SHOWN_RESULTS ? ` and ${values.length - SHOWN_RESULTS} more` : '';
  const isNumberLost =
    comparesValues && values.some((value) => numeric(value) !== undefined && !comparable(value));
  return shown.join(', ') + more + (isNumberLost ? ' (a float never equals a value; add | tostring)' : '');
}
