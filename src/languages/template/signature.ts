// The Go signatures of functions, for the type checker and the evaluator alike.
import { counted } from '../../core/wording.ts';

/** The types that functions take and give, as Go writes them. */
const GO_TYPES = [
  'any',
  'bool',
  'string',
  'int',
  'int64',
  'uint32',
  'float64',
  '[]any',
  '[]string',
  '[]int',
  '[][]any',
  'map[string]any',
  'map[string]string',
  'time.Time',
  'time.Duration',
  '*semver.Version',
  'certificate',
] as const;

export type GoType = (typeof GO_TYPES)[number];

interface Parameter {
  readonly type: GoType;
  readonly name: string | undefined;
}

export interface Signature {
  /** The arguments that a call needs. */
  readonly parameters: readonly Parameter[];
  /** The type of any number of further arguments, if it takes them. */
  readonly variadic: GoType | undefined;
  readonly result: GoType;
}

const NOUNS: Partial<Record<string, string>> = {
  int: 'an int',
  int64: 'an int64',
  float64: 'a float',
  'map[string]any': 'a map',
  'map[string]string': 'a map of strings',
  '[]any': 'a list',
  '[]string': 'a list of strings',
  '[]int': 'a list of ints',
  '[][]any': 'a list of lists',
  'time.Time': 'a time',
  'time.Duration': 'a duration',
  '*semver.Version': 'a version',
};

/** What a message calls a value of this Go type. */
export function nounFor(type: string): string {
  return NOUNS[type] ?? `a ${type}`;
}

export function parameterType({ parameters, variadic }: Signature, position: number): GoType {
  return parameters[position]?.type ?? variadic ?? 'any';
}

/** Says so if the function does not take `count` arguments. */
export function wrongCount(
  name: string,
  { parameters, variadic }: Omit<Signature, 'result'>,
  count: number,
): string | undefined {
  if (count === parameters.length || (variadic && count > parameters.length)) return undefined;
  return `${name} takes ${variadic ? 'at least ' : ''}${counted(parameters.length, 'argument')} and gets ${count}`;
}

/** `first` for `mustFirst`, and `date_modify` for `must_date_modify`. Sprig gives the two the same arguments and result. */
export function withoutMust(name: string): string {
  return name.replace(/^must_?(.)/, (_, first: string) => first.toLowerCase());
}

/** Reads entries such as `(format string, ...any) string: printf`, each with any number of names. */
export function readSignatures(table: string): [string, Signature][] {
  return [...table.matchAll(/\((.*)\) (\S+):([^(]+)/g)].flatMap(([, list = '', result = '', names = '']) => {
    const written = list === '' ? [] : list.split(', ');
    const rest = written.at(-1)?.split('...')[1];
    const signature = {
      parameters: (rest === undefined ? written : written.slice(0, -1)).map(readParameter),
      variadic: rest === undefined ? undefined : goType(rest),
      result: goType(result),
    };
    return names
      .trim()
      .split(/\s+/)
      .map((name): [string, Signature] => [name, signature]);
  });
}

function readParameter(text: string): Parameter {
  const [type = '', name] = text.split(' ').reverse();
  return { type: goType(type), name };
}

function goType(text: string): GoType {
  const type = GO_TYPES.find((known) => known === text);
  if (!type) throw new Error(`a signature has the unknown type ${text}`);
  return type;
}
