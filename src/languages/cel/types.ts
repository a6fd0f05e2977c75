import { allocate } from '../../core/budget.ts';

const TYPE_BYTES = 120;

export interface CelType {
  /** A `variable` stands for a type that is not known yet, and is equal only to itself. */
  readonly type: 'scalar' | 'list' | 'map' | 'struct' | 'type' | 'dyn' | 'variable';
  readonly name: string;
  /** A list's item; a map's key and value; the type that a `type` stands for. */
  readonly parameters: readonly CelType[];
  /** Whether it goes together with `null`. Two types that differ only in this are the same type. */
  readonly nullable: boolean;
}

export const BOOL = simple('scalar', 'bool');
export const INT = simple('scalar', 'int');
export const UINT = simple('scalar', 'uint');
export const DOUBLE = simple('scalar', 'double');
export const STRING = simple('scalar', 'string');
export const BYTES = simple('scalar', 'bytes');
export const NULL = nullable(simple('scalar', 'null'));
export const TIMESTAMP = nullable(simple('scalar', 'timestamp'));
export const DURATION = nullable(simple('scalar', 'duration'));

/** Known only at run time, and so accepted everywhere. */
export const DYN = simple('dyn', 'dyn');

/** Like `dyn`, except that no macro can go through it. */
export const ANY = simple('dyn', 'any');

export function listOf(item: CelType): CelType {
  return { type: 'list', name: 'list', parameters: [item], nullable: false };
}

export function mapOf(key: CelType, value: CelType): CelType {
  return { type: 'map', name: 'map', parameters: [key, value], nullable: false };
}

/** The type of a type used as a value, as `int` is in `type(1) == int`. */
export function typeValue(type: CelType): CelType {
  return { type: 'type', name: 'type', parameters: [type], nullable: false };
}

export function struct(name: string): CelType {
  return nullable(simple('struct', name));
}

export function nullable(type: CelType): CelType {
  return { ...type, nullable: true };
}

export function typeVariable(): CelType {
  return simple('variable', 'dyn');
}

export function parameter(type: CelType, position: number): CelType {
  return type.parameters[position] ?? DYN;
}

/** Shares all that does not change, so that a type costs no memory for being used again. */
export function mapParameters(type: CelType, change: (parameter: CelType) => CelType): CelType {
  if (type.parameters.length === 0) return type;
  const parameters = type.parameters.map(change);
  if (parameters.every((inner, position) => inner === type.parameters[position])) return type;
  allocate(TYPE_BYTES);
  return { type: type.type, name: type.name, parameters, nullable: type.nullable };
}

/** `map(string, list(int))`. */
export function typeName({ name, parameters }: CelType): string {
  return parameters.length === 0 ? name : `${name}(${parameters.map(typeName).join(', ')})`;
}

function simple(type: CelType['type'], name: string): CelType {
  return { type, name, parameters: [], nullable: false };
}
