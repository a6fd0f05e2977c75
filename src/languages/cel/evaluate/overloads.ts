// How a function is written down: a list of overloads, of which the first that takes the arguments is run.
import { spend } from '../../../core/budget.ts';
import { Dictionary, Duration, isList, Timestamp, Uint, type Value } from './value.ts';

/** It returns nothing if the arguments are not its own. */
export type Implementation = (args: readonly Value[]) => Value | undefined;

/** By name or operator. A method's receiver is its first argument. */
export type Functions = Readonly<Record<string, readonly Implementation[]>>;

type Parameter<Type extends Value> = (value: Value) => value is Type;
type Parameters<Args extends readonly Value[]> = {
  readonly [Position in keyof Args]: Parameter<Args[Position]>;
};

export function overload<Args extends readonly Value[] | []>(
  parameters: Parameters<Args>,
  run: (...args: Args) => Value | undefined,
): Implementation {
  const fits = (args: readonly Value[]): args is Args =>
    args.length === parameters.length && args.every((value, position) => parameters[position]?.(value));
  return (args) => (fits(args) ? run(...args) : undefined);
}

export function instanceOf<Type extends Value>(
  type: abstract new (...args: never[]) => Type,
): Parameter<Type> {
  return (value): value is Type => value instanceof type;
}

export const dyn = (value: Value | undefined): value is Value => value !== undefined;
export const bool = (value: Value): value is boolean => typeof value === 'boolean';
export const int = (value: Value): value is bigint => typeof value === 'bigint';
export const double = (value: Value): value is number => typeof value === 'number';
export const list = isList;
export const uint = instanceOf(Uint);
export const map = instanceOf(Dictionary);
export const duration = instanceOf(Duration);
export const timestamp = instanceOf(Timestamp);

// These two charge the budget for one pass over the value, which the function is about to make.

export function string(value: Value): value is string {
  if (typeof value === 'string') spend(value.length >> 4);
  return typeof value === 'string';
}

export function bytes(value: Value): value is Uint8Array {
  if (value instanceof Uint8Array) spend(value.length >> 4);
  return value instanceof Uint8Array;
}
