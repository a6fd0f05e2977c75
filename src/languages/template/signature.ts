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

export interface Parameter {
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
