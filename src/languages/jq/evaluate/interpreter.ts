// Runs a checked jq program as gojq 0.12.19 does, by walking its tree.
import { spend } from '../../../core/budget.ts';
import { printable } from '../../../core/wording.ts';
import { type Problem, spanAt } from '../../problem.ts';
import { located, THROW_STEPS } from '../../run-errors.ts';
import type { Binding, Branch, Definition, Loop, Path, Query, Step } from '../tree.ts';
import { findBuiltin } from './builtins/index.ts';
import { construct } from './constructions.ts';
import { isCatchable, JqError } from './errors.ts';
import { argumentsOf, computed, type Filter, type Item, member, members, valuesOf } from './filter.ts';
import { runOperation } from './operations.ts';
import { sliceKey } from './paths.ts';
import { destructure, withNulls } from './patterns.ts';
import { lookUp, type Scope, withFunction, withValue } from './scope.ts';
import { isTruthy, listOf, type Value } from './value.ts';

/** If an error ended the program, there are no values. */
export interface Outcome {
  readonly values: readonly Value[];
  readonly problem?: Problem;
  readonly error?: JqError;
}

const LONGEST_MESSAGE = 200;

/** `now` is in seconds since 1970. */
export function evaluate(program: Query, input: Value, now: number): Outcome {
  const scope = withValue(withValue(undefined, '$ENV', new Map()), 'now', now);
  try {
    return { values: listOf(valuesOf(filterOf(program, scope), input)) };
  } catch (error) {
    if (!(error instanceof JqError)) throw error;
    const message = printable(error.message, LONGEST_MESSAGE);
    return { values: [], error, problem: { span: spanAt(error.span ?? program), message } };
  }
}

function filterOf(query: Query, scope: Scope): Filter {
  return (input) => run(query, input, scope);
}

/** Runs lazily. An output costs one step for each query that it passes through. */
function* run(query: Query, input: Item, scope: Scope): Iterable<Item> {
  spend(2);
  try {
    for (const output of outputsOf(query, input, scope)) {
      spend();
      yield output;
    }
  } catch (error) {
    throw located(error, query);
  }
}

function outputsOf(query: Query, input: Item, scope: Scope): Iterable<Item> {
  switch (query.type) {
    case 'identity':
      return [input];
    case 'group':
      return run(query.body, input, scope);
    case 'path':
      return runPath(query, query.steps.length, input, scope);
    case 'recurse':
      return call('recurse', [], input, scope);
    case 'variable':
      return call(query.name, [], input, scope);
    case 'call':
      return call(query.name, query.args, input, scope);
    case 'operation':
      return runOperation(query, input, (operand) => filterOf(operand, scope));
    case 'if':
      return runIf(query.branches, query.otherwise, input, scope);
    case 'try':
      return attempt(run(query.body, input, scope), input, query.handler && filterOf(query.handler, scope));
    case 'reduce':
    case 'foreach':
      return runLoop(query, input, scope);
    case 'binding':
      return runBinding(query, input, scope);
    case 'definitions':
      return run(query.body, input, query.definitions.reduce(define, scope));
    case 'label':
      return runLabel(query.name, query.body, input, scope);
    case 'break':
      return call(`break ${query.name}`, [], input, scope);
    default:
      return construct(query, input, (part) => valuesOf(filterOf(part, scope), input.value));
  }
}

function call(name: string, args: readonly Query[], input: Item, scope: Scope): Iterable<Item> {
  const callable = lookUp(scope, name, args.length) ?? findBuiltin(name, args.length);
  const filters = args.map((argument) => filterOf(argument, scope));
  return callable(input, filters, name);
}

function* runIf(
  branches: readonly Branch[],
  otherwise: Query | undefined,
  input: Item,
  scope: Scope,
  position = 0,
): Iterable<Item> {
  const branch = branches[position];
  if (!branch) {
    yield* otherwise ? run(otherwise, input, scope) : [input];
    return;
  }
  for (const condition of valuesOf(filterOf(branch.condition, scope), input.value)) {
    yield* isTruthy(condition)
      ? run(branch.result, input, scope)
      : runIf(branches, otherwise, input, scope, position + 1);
  }
}

/** The outputs up to the first error, and then the handler's. */
function* attempt(outputs: Iterable<Item>, input: Item, handler?: Filter): Iterable<Item> {
  try {
    yield* outputs;
  } catch (error) {
    if (!isCatchable(error)) throw error;
    if (handler) yield* handler(computed(input, error.value));
  }
}

/** The name in `.name` or in `["name"]`. */
function nameOf(step: Step | undefined): string | undefined {
  if (step?.type === 'field') return step.name;
  return step?.type === 'index' && step.key.type === 'string' ? step.key.value : undefined;
}

function field(from: Item, step: Step): Item {
  spend();
  try {
    return member(from, nameOf(step) ?? null);
  } catch (error) {
    throw located(error, step);
  }
}

/** A path up to its first `length` steps. */
function* runPath(path: Path, length: number, input: Item, scope: Scope): Iterable<Item> {
  const [step, previous] = [path.steps[length - 1], path.steps[length - 2]];
  const upTo = (shorter: number): Iterable<Item> =>
    shorter > 0 ? runPath(path, shorter, input, scope) : path.base ? run(path.base, input, scope) : [input];
  if (!step || nameOf(step) !== undefined) {
    // Most steps are names, which have one output each and so need no generator.
    let first = length;
    while (nameOf(path.steps[first - 1]) !== undefined) first--;
    for (const from of upTo(first)) yield path.steps.slice(first, length).reduce(field, from);
  } else if (step.type !== 'optional') {
    yield* runStep(step, () => upTo(length - 1), input, scope);
  } else if (!previous || previous.type === 'optional') {
    yield* attempt(upTo(length - 1), input);
  } else {
    // A `?` covers only the step before it. That step then computes its key from `from`, not from the path's input.
    for (const from of upTo(length - 2)) {
      const outputs = runStep(previous, () => [from], from, scope);
      yield* attempt(outputs, from);
    }
  }
}

function* runStep(step: Step, sources: () => Iterable<Item>, input: Item, scope: Scope): Iterable<Item> {
  try {
    for (const key of keysOf(step, input.value, scope)) {
      for (const from of sources()) {
        spend();
        yield* key === undefined ? members(from) : [member(from, key)];
      }
    }
  } catch (error) {
    throw located(error, step);
  }
}

/** `undefined` stands for all keys. */
function* keysOf(step: Step, input: Value, scope: Scope): Iterable<Value | undefined> {
  if (step.type === 'index') {
    yield* valuesOf(filterOf(step.key, scope), input);
  } else if (step.type === 'slice') {
    const bounds = [step.from, step.to].map((bound) =>
      bound ? filterOf(bound, scope) : () => [{ value: null }],
    );
    for (const [from = null, to = null] of argumentsOf(bounds, input)) yield sliceKey(from, to);
  } else {
    yield nameOf(step);
  }
}

/** A parameter `$x` is both the filter `x` and, in turn, each of its outputs. */
function define(outer: Scope, { name, parameters, body }: Definition): Scope {
  spend();
  const scope = withFunction(outer, name, parameters.length, function* (input, args) {
    const isValue = (_: unknown, position: number): boolean => parameters[position]?.startsWith('$') ?? false;
    const withFilters = args.reduce(
      (inner, filter, position) =>
        withFunction(inner, parameters[position]?.replace('$', '') ?? '', 0, filter),
      scope,
    );
    for (const values of argumentsOf(args.filter(isValue), input.value)) {
      spend(args.length);
      const inner = parameters
        .filter(isValue)
        .reduce(
          (bound, parameter, position) => withValue(bound, parameter, values[position] ?? null),
          withFilters,
        );
      yield* run(body, input, inner);
    }
  });
  return scope;
}

/** With `?//`, an error moves on to the next pattern, and the variables that a pattern lacks are null. */
function* runBinding({ source, patterns, body }: Binding, input: Item, scope: Scope): Iterable<Item> {
  const start = patterns.length > 1 ? patterns.reduce(withNulls, scope) : scope;
  for (const value of valuesOf(filterOf(source, scope), input.value)) {
    for (const pattern of patterns) {
      try {
        for (const inner of destructure(pattern, value, start, filterOf)) yield* run(body, input, inner);
        break;
      } catch (error) {
        if (!isCatchable(error) || pattern === patterns.at(-1)) throw error;
      }
    }
  }
}

/** The state becomes the update's last output, and stays as it is if there is none. */
function* runLoop(loop: Loop, input: Item, scope: Scope): Iterable<Item> {
  for (let state of valuesOf(filterOf(loop.initial, scope), input.value)) {
    for (const item of run(loop.source, input, scope)) {
      for (const inner of destructure(loop.pattern, item.value, scope, filterOf)) {
        for (const output of run(loop.update, computed(item, state), inner)) {
          state = output.value;
          yield* emitted(loop, output, inner);
        }
      }
    }
    if (loop.type === 'reduce') yield computed(input, state);
  }
}

function emitted({ type, extract }: Loop, state: Item, scope: Scope): Iterable<Item> {
  if (type === 'reduce') return [];
  return extract ? run(extract, state, scope) : [state];
}

function* runLabel(name: string, body: Query, input: Item, scope: Scope): Iterable<Item> {
  spend(THROW_STEPS);
  const signal = new Error(`break ${name}`);
  const leave = (): never => {
    throw signal;
  };
  try {
    yield* run(body, input, withFunction(scope, signal.message, 0, leave));
  } catch (error) {
    if (error !== signal) throw error;
  }
}
