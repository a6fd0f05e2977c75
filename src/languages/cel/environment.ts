import { spend } from '../../core/budget.ts';
import type { Overload } from './overloads.ts';
import { PROTOBUF } from './protobuf.ts';
import { STANDARD_FUNCTIONS, STANDARD_TYPE_NAMES } from './standard-library.ts';
import type { Expression } from './tree.ts';
import { type CelType, typeValue } from './types.ts';

type Table<Entry> = Readonly<Record<string, Entry>>;

/** What a host adds to standard CEL. A name may have dots in it. */
export interface Declarations {
  readonly variables: Table<CelType>;
  /** A name that is there already gains overloads. */
  readonly functions: readonly Overload[];
  /** The types that can be named as values. */
  readonly typeNames: Table<CelType>;
  /** The types that can be built with `Name{...}`. The fields of a struct that is not here are out of reach. */
  readonly structs: Table<{ readonly type: CelType; readonly fields: Table<CelType> }>;
}

export interface Struct {
  readonly type: CelType;
  readonly fields: ReadonlyMap<string, CelType>;
}

/** All that is in scope for an expression. */
export interface Environment {
  /** Variables, and the names of types. */
  readonly names: ReadonlyMap<string, CelType>;
  /** How many parts the longest dotted name has. */
  readonly longestName: number;
  readonly functions: ReadonlyMap<string, readonly Overload[]>;
  readonly structs: ReadonlyMap<string, Struct>;
}

const STANDARD: Declarations = {
  variables: {},
  functions: STANDARD_FUNCTIONS,
  typeNames: STANDARD_TYPE_NAMES,
  structs: {},
};

export function environmentWith(host: Declarations): Environment {
  const names = new Map<string, CelType>();
  const functions = new Map<string, Overload[]>();
  const structs = new Map<string, Struct>();
  for (const declared of [STANDARD, PROTOBUF, host]) {
    for (const [name, type] of Object.entries(declared.variables)) names.set(name, type);
    for (const [name, type] of Object.entries(declared.typeNames)) names.set(name, typeValue(type));
    for (const overload of declared.functions) {
      functions.set(overload.name, [...(functions.get(overload.name) ?? []), overload]);
    }
    for (const [name, { type, fields }] of Object.entries(declared.structs)) {
      structs.set(name, { type, fields: new Map(Object.entries(fields)) });
    }
  }
  const longestName = Math.max(...[...names.keys()].map((name) => name.split('.').length));
  return { names, longestName, functions, structs };
}

/** The names that an expression can see: the environment's, behind the variables of the macros around it. */
export class Scope {
  private readonly locals: { name: string; type: CelType }[] = [];

  constructor(private readonly environment: Environment) {}

  push(name: string, type: CelType): void {
    this.locals.push({ name, type });
  }

  pop(): void {
    this.locals.pop();
  }

  /** What a node such as `x` or `google.protobuf.Timestamp` refers to, if it is a name in scope. */
  find(node: Expression): { name: string; type: CelType } | undefined {
    const name = dottedName(node, this.environment.longestName);
    if (name === undefined) return undefined;
    const type = this.environment.names.get(name);
    spend(this.locals.length >> 4);
    return this.locals.findLast((local) => local.name === name) ?? (type && { name, type });
  }

  /** The variables worth suggesting. */
  variables(): string[] {
    const globals = [...this.environment.names].filter(
      ([name, type]) => type.type !== 'type' && !name.includes('.'),
    );
    return [...new Set([...globals.map(([name]) => name), ...this.locals.map(({ name }) => name)])];
  }
}

/** A leading dot means "from the root", which changes nothing where there are no namespaces. */
export function withoutLeadingDot(name: string): string {
  return name.startsWith('.') ? name.slice(1) : name;
}

function dottedName(node: Expression, mostParts: number): string | undefined {
  if (node.type === 'name') return withoutLeadingDot(node.name);
  if (node.type !== 'select' || mostParts === 1) return undefined;
  const before = dottedName(node.operand, mostParts - 1);
  return before && `${before}.${node.field.text}`;
}
