import { spend } from '../../../core/budget.ts';
import { type Callable, computed } from './filter.ts';
import type { Value } from './value.ts';

/** What a running program has declared, innermost first. A variable `$x` is a function that yields its value. */
export interface Scope {
  readonly name: string;
  readonly arity: number;
  readonly callable: Callable;
  readonly outer: Scope | undefined;
}

export function withFunction(
  outer: Scope | undefined,
  name: string,
  arity: number,
  callable: Callable,
): Scope {
  return { name, arity, callable, outer };
}

export function withValue(outer: Scope | undefined, name: string, value: Value): Scope {
  return withFunction(outer, name, 0, (input) => [computed(input, value)]);
}

export function lookUp(scope: Scope, name: string, arity: number): Callable | undefined {
  let entry: Scope | undefined = scope;
  let passed = 0;
  for (; entry && (entry.name !== name || entry.arity !== arity); entry = entry.outer) passed++;
  spend(passed >> 4);
  return entry?.callable;
}
