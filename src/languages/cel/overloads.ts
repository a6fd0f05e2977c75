import { remembered } from '../../core/remembered.ts';
import { type CelType, DYN, mapParameters, typeVariable } from './types.ts';
import type { Unifier } from './unifier.ts';

/** One way to call a function or an operator. A type variable in it stands for a new one at each call. */
export interface Overload {
  readonly name: string;
  /** A method's receiver is its first parameter. */
  readonly isMethod: boolean;
  readonly parameters: readonly CelType[];
  readonly result: CelType;
  readonly isGeneric: boolean;
  /** Set where it orders numbers of two types, such as `1 < 1.5`. */
  readonly mixesNumbers?: boolean;
}

export function fn(name: string, parameters: readonly CelType[], result: CelType): Overload {
  return { name, isMethod: false, parameters, result, isGeneric: parameters.some(hasVariables) };
}

export function method(name: string, parameters: readonly CelType[], result: CelType): Overload {
  return { ...fn(name, parameters, result), isMethod: true };
}

/** Callable as both `name(a, b)` and `a.name(b)`. */
export function fnAndMethod(name: string, parameters: readonly CelType[], result: CelType): Overload[] {
  return [fn(name, parameters, result), method(name, parameters, result)];
}

/** The type of a call, if any overload takes its arguments. With `dyn` several may, and their results differ. */
export function resultOfCall(
  overloads: readonly Overload[],
  args: readonly CelType[],
  unifier: Unifier,
): CelType | undefined {
  let common: CelType | undefined;
  for (const overload of overloads) {
    const { parameters, result: declared } = overload.isGeneric ? instantiate(overload) : overload;
    if (!unifier.unify(args, parameters)) continue;
    const result = unifier.resolve(declared);
    if (!common) common = result;
    else if (common.type !== 'dyn' && !unifier.same(common, result)) common = DYN;
  }
  return common;
}

function instantiate({ parameters, result }: Overload): Pick<Overload, 'parameters' | 'result'> {
  const variables = new Map<CelType, CelType>();
  const renew = (type: CelType): CelType =>
    type.type === 'variable' ? remembered(variables, type, typeVariable) : mapParameters(type, renew);
  return { parameters: parameters.map(renew), result: renew(result) };
}

function hasVariables({ type, parameters }: CelType): boolean {
  return type === 'variable' || parameters.some(hasVariables);
}
