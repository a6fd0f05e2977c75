export interface CelType {
  /** A `variable` stands for a type that is not known yet, and is equal only to itself. */
  readonly kind: 'scalar' | 'list' | 'map' | 'struct' | 'type' | 'dyn' | 'variable';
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
  return { kind: 'list', name: 'list', parameters: [item], nullable: false };
}

export function mapOf(key: CelType, value: CelType): CelType {
  return { kind: 'map', name: 'map', parameters: [key, value], nullable: false };
}

/** The type of a type used as a value, as `int` is in `type(1) == int`. */
export function typeValue(type: CelType): CelType {
  return { kind: 'type', name: 'type', parameters: [type], nullable: false };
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

export function mapParameters(type: CelType, change: (parameter: CelType) => CelType): CelType {
  const { kind, name, parameters, nullable } = type;
  return parameters.length === 0 ? type : { kind, name, parameters: parameters.map(change), nullable };
}

/** `map(string, list(int))`. */
export function typeName({ name, parameters }: CelType): string {
  return parameters.length === 0 ? name : `${name}(${parameters.map(typeName).join(', ')})`;
}

function simple(kind: CelType['kind'], name: string): CelType {
  return { kind, name, parameters: [], nullable: false };
}
