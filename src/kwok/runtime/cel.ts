// What KWOK makes of a CEL expression's result, as a selector, a weight or a delay.
import { advised } from '../../core/advice.ts';
import { quote } from '../../core/wording.ts';
import { CodeCache } from '../../languages/cache.ts';
import { check, type Checked } from '../../languages/cel/checker.ts';
import { evaluate } from '../../languages/cel/evaluate/interpreter.ts';
import { type Functions, instanceOf, overload, timestamp } from '../../languages/cel/evaluate/overloads.ts';
import { Duration, Timestamp, typeOf, Uint, type Value } from '../../languages/cel/evaluate/value.ts';
import { parse } from '../../languages/cel/parser.ts';
import type { Expression } from '../../languages/cel/tree.ts';
import { toInt64 } from '../../languages/go/integers.ts';
import { fromMilliseconds, parseDuration, toMilliseconds } from '../../languages/go/time.ts';
import { environmentFor } from '../cel-environment.ts';
import type { Target } from '../target.ts';
import { QUANTITY_FUNCTIONS } from './cel-quantities.ts';
import { GoStruct, selfOf } from './cel-self.ts';
import type { Computed, Evaluated, RunContext } from './context.ts';
import { failure, unusable, withinStack } from './running.ts';

interface Program {
  readonly tree: Expression;
  readonly checked: Checked;
}

const programs = new CodeCache<Evaluated<Program>>();

export function matchCel(text: string, context: RunContext): Evaluated<boolean> {
  const program = compiled(text, context);
  const result = program.ok ? run(program.value, context) : program;
  if (!result.ok) return result;
  const { value } = result;
  return typeof value === 'boolean'
    ? { ok: true, value }
    : failure(text, `a selector must give a bool, not ${typeOf(value)}`);
}

export function celWeight(text: string, context: RunContext): Computed {
  return fromResult(text, context, (value) => {
    const weight = typeof value === 'boolean' ? BigInt(value) : asInt64(value);
    if (weight === undefined) return unusable(text, `a weight must be a number, not ${typeOf(value)}`);
    return { type: 'value', value: Number(weight) };
  });
}

/** A number counts nanoseconds. Unlike jq, CEL cannot give a time to wait for. */
export function celDelay(text: string, context: RunContext): Computed {
  return fromResult(text, context, (value) => {
    const delay = typeof value === 'string' ? parseDuration(value) : asInt64(value);
    if (delay !== undefined) return { type: 'value', value: toMilliseconds(delay) };
    const found = typeof value === 'string' ? quote(value) : typeOf(value);
    return unusable(
      text,
      `a delay must be a duration, not ${found}${value instanceof Timestamp ? '; subtract Now()' : ''}`,
    );
  });
}

/** Unlike jq, CEL never falls back on the fixed value. */
function fromResult(text: string, context: RunContext, use: (value: Value) => Computed): Computed {
  const program = compiled(text, context);
  if (!program.ok) return { type: 'unusable', problem: program.problem, isCompileError: true };
  const result = run(program.value, context);
  return result.ok ? use(result.value) : { type: 'unusable', problem: result.problem };
}

function asInt64(value: Value): bigint | undefined {
  if (value instanceof Duration) return value.nanoseconds;
  if (value instanceof Uint) return BigInt.asIntN(64, value.value);
  if (typeof value === 'number') return toInt64(value);
  return typeof value === 'bigint' ? value : undefined;
}

function run({ tree, checked }: Program, context: RunContext): Evaluated<Value> {
  return withinStack(() =>
    evaluate(tree, checked, {
      variables: new Map([['self', selfOf(context)]]),
      functions: [QUANTITY_FUNCTIONS, kwokFunctions(context)],
    }),
  );
}

function compiled(text: string, { target: { typed } }: RunContext): Evaluated<Program> {
  return programs.get(`${typed ?? ''} ${text}`, () => compile(text, typed));
}

function compile(text: string, typed: Target['typed']): Evaluated<Program> {
  const parsed = parse(text);
  if (!parsed.ok) return parsed;
  const checked = check(parsed.tree, environmentFor(typed));
  const [problem] = checked.problems;
  if (!problem) return { ok: true, value: { tree: parsed.tree, checked } };
  const { span, message, advice } = problem;
  return { ok: false, problem: { span, message: advice ? advised(message, advice).message : message } };
}

function kwokFunctions({ now, random }: RunContext): Functions {
  const clock = fromMilliseconds(now);
  return {
    Now: [overload([], () => new Timestamp(clock))],
    Rand: [overload([], random)],
    // Go counts a time's nanoseconds in an int64, which wraps around outside the years 1678 to 2262.
    UnixSecond: [overload([timestamp], ({ nanoseconds }) => Number(BigInt.asIntN(64, nanoseconds)) / 1e9)],
    SinceSecond: [
      overload([instanceOf(GoStruct)], (object) => {
        const metadata = ['v1.Pod', 'v1.Node'].includes(object.type) ? object.field('metadata') : null;
        const created = metadata instanceof GoStruct ? metadata.field('creationTimestamp') : null;
        return created instanceof Timestamp ? Number(clock - created.nanoseconds) / 1e9 : undefined;
      }),
    ],
  };
}
