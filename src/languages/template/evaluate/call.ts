// Calls a function by its Go signature: which arguments fit, and what type its result has.
import { allocate } from '../../../core/budget.ts';
import { type GoType, nounFor, parameterType, type Signature, wrongCount } from '../signature.ts';
import { fail, refuse } from './errors.ts';
import { chargeText } from './text.ts';
import { CONTAINER_BYTES, Dict, goTypeOf, Integer, List, type Value } from './value.ts';

/**
 * It takes and returns an `int` as a number. It returns an `int64` as a bigint, a list as an array, and a nil list as
 * `null`. It is declared as a method so that each function may narrow its parameters to what its signature guarantees.
 */
export type Implementation = { call(...args: Value[]): Value | readonly Value[] }['call'];

export type Family = Readonly<Partial<Record<string, Implementation>>>;

export interface Callable {
  readonly signature: Signature;
  readonly implementation: Implementation;
}

export interface Argument {
  /** `undefined` for a missing key, which Go tells apart from a null. */
  readonly value: Value | undefined;
  /** A number in the template itself has no type yet, and takes the parameter's. */
  readonly isLiteral: boolean;
}

export function checkCount(name: string, signature: Signature, count: number): void {
  const problem = wrongCount(name, signature, count);
  if (problem) fail(problem);
}

export function call({ signature, implementation }: Callable, args: readonly Argument[]): Value {
  const values = args.map((argument, at) => convert(argument, parameterType(signature, at)));
  return typed(implementation(...values), signature.result);
}

function convert({ value, isLiteral }: Argument, type: GoType): Value {
  if (typeof value === 'string') chargeText(value.length);
  if (type === 'any') return value ?? null;
  if (value === undefined && type === 'map[string]any') return Object.assign(new Dict(), { isNil: true });
  if (value === undefined || value === null) return refuse(null, nounFor(type));
  if (isLiteral && (typeof value === 'bigint' || typeof value === 'number')) {
    if (type === 'float64' || (type === 'int' && Number.isInteger(Number(value)))) return Number(value);
    if (type === 'time.Duration' && Number.isInteger(Number(value))) return new Integer(BigInt(value));
  }
  if (goTypeOf(value) !== type) refuse(value, nounFor(type));
  return typeof value === 'bigint' ? Number(value) : value;
}

function typed(result: Value | readonly Value[], type: GoType): Value {
  if (typeof result === 'string') chargeText(result.length);
  else if (type.includes('[')) allocate(CONTAINER_BYTES);
  if (isArray(result)) return new List(result, type === 'any' ? '[]any' : type);
  if (result === null && type.startsWith('[]')) return new List([], type, true);
  if (typeof result === 'number' && type === 'int') return BigInt(result);
  return typeof result === 'bigint' && type === 'int64' ? new Integer(BigInt.asIntN(64, result)) : result;
}

function isArray(result: Value | readonly Value[]): result is readonly Value[] {
  return Array.isArray(result);
}
