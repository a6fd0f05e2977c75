// The syntax tree of a jq program. Runs of operators, path steps, definitions and `elif`s are lists, so a
// tree is only as deep as its text is nested, and code that walks it may recurse.
import { spend } from '../../core/budget.ts';
import type { Span } from '../../core/span.ts';
import type { Syntax } from '../syntax.ts';

export type Node = Program | Import | Query | Step | Entry | Branch | Definition | Pattern | PatternEntry;

export type Program = Syntax<'program', { imports: readonly Import[]; body: Query }>;

/** `import "path" as alias;` or `include "path";`. No module can be loaded, so only the path is kept. */
export type Import = Syntax<'import', { path: string }>;

/** Anything that takes an input and yields values. */
export type Query =
  | Syntax<'identity'>
  | Syntax<'recurse'>
  | Syntax<'literal', { value: null | boolean | number; text: string }>
  | StringQuery
  | Syntax<'format', { name: string; string: StringQuery | undefined }>
  | Variable
  | Call
  | Path
  | Syntax<'array', { items: Query | undefined }>
  | ObjectQuery
  | Group
  | Syntax<'sign', { symbol: '+' | '-'; operand: Query }>
  | Operation
  | Syntax<'if', { branches: readonly Branch[]; otherwise: Query | undefined }>
  | Syntax<'try', { body: Query; handler: Query | undefined }>
  | Loop
  | Binding
  | Syntax<'definitions', { definitions: readonly Definition[]; body: Query }>
  | Syntax<'label', { name: string; body: Query }>
  | Syntax<'break', { name: string }>;

/** A string with its escapes decoded, or one with `\(...)` in it, whose parts are joined. */
export type StringQuery = PlainString | Syntax<'interpolation', { parts: readonly Query[] }>;
export type PlainString = Syntax<'string', { value: string }>;

/** The names of variables, labels and value parameters keep their `$`. */
export type Variable = Syntax<'variable', { name: string }>;
export type Call = Syntax<'call', { name: string; args: readonly Query[] }>;

/** A query in parentheses. */
export type Group = Syntax<'group', { body: Query }>;

/** Steps from `base`, or from the input when the path starts with its own dot. */
export type Path = Syntax<'path', { base: Query | undefined; steps: readonly Step[] }>;

/** `.name`; `[key]` or `."key"`; `[from:to]`; `[]`; `?`. */
export type Step =
  | Syntax<'field', { name: string }>
  | Syntax<'index', { key: Query }>
  | Syntax<'slice', { from: Query | undefined; to: Query | undefined }>
  | Syntax<'iterate'>
  | Syntax<'optional'>;

export type ObjectQuery = Syntax<'object', { entries: readonly Entry[] }>;

/** A bare word as a key is a string. Without a value, `{a}` means `{a: .a}` and `{$a}` means `{a: $a}`. */
export type Entry = Syntax<'entry', { key: StringQuery | Group | Variable; value: Query | undefined }>;

/** Two or more operands joined by operators of one family: `operators[i]` follows `operands[i]`. */
export type Operation = Syntax<
  'operation',
  { family: Family; operands: readonly [Query, Query, ...Query[]]; operators: readonly Operator[] }
>;
export type Operator = Span & { readonly symbol: string };

/** `|` and `//` group to the right; an assignment or comparison has two operands; the rest group to the left. */
export type Family =
  'pipe' | 'comma' | 'alternative' | 'assignment' | 'or' | 'and' | 'comparison' | 'sum' | 'product';

/** `if` or `elif`, with its `then`. */
export type Branch = Syntax<'branch', { condition: Query; result: Query }>;

/** `reduce source as pattern (initial; update)`. Only `foreach` can have `extract` as a third part. */
export type Loop = Syntax<
  'reduce' | 'foreach',
  { source: Query; pattern: Pattern; initial: Query; update: Query; extract: Query | undefined }
>;

/** `source as pattern ?// pattern | body`. */
export type Binding = Syntax<'binding', { source: Query; patterns: readonly Pattern[]; body: Query }>;

export type Definition = Syntax<'definition', { name: string; parameters: readonly string[]; body: Query }>;

export type Pattern =
  | Capture
  | Syntax<'array pattern', { items: readonly Pattern[] }>
  | Syntax<'object pattern', { entries: readonly PatternEntry[] }>;

/** A variable where it is declared. */
export type Capture = Syntax<'capture', { name: string }>;

/** Only a key that captures, as in `{$name}`, can do without a value. */
export type PatternEntry = Syntax<
  'pattern entry',
  { key: StringQuery | Group | Capture; value: Pattern | undefined }
>;

/** Visits `node` and all below it, parents first and in the order of the text. */
export function walk(node: Node, visit: (node: Node) => void): void {
  spend();
  visit(node);
  for (const child of childrenOf(node)) walk(child, visit);
}

/** The nodes directly below `node`, in the order of the text. */
export function childrenOf(node: Node): readonly Node[] {
  switch (node.type) {
    case 'identity':
    case 'recurse':
    case 'literal':
    case 'string':
    case 'variable':
    case 'break':
    case 'field':
    case 'iterate':
    case 'optional':
    case 'capture':
    case 'import':
      return [];
    case 'program':
      return [...node.imports, node.body];
    case 'interpolation':
      return node.parts;
    case 'format':
      return present([node.string]);
    case 'call':
      return node.args;
    case 'path':
      return node.base ? [node.base, ...node.steps] : node.steps;
    case 'index':
      return [node.key];
    case 'slice':
      return present([node.from, node.to]);
    case 'array':
      return present([node.items]);
    case 'array pattern':
      return node.items;
    case 'object':
    case 'object pattern':
      return node.entries;
    case 'entry':
    case 'pattern entry':
      return present([node.key, node.value]);
    case 'group':
    case 'label':
    case 'definition':
      return [node.body];
    case 'sign':
      return [node.operand];
    case 'operation':
      return node.operands;
    case 'if':
      return present([...node.branches, node.otherwise]);
    case 'branch':
      return [node.condition, node.result];
    case 'try':
      return present([node.body, node.handler]);
    case 'reduce':
    case 'foreach':
      return present([node.source, node.pattern, node.initial, node.update, node.extract]);
    case 'binding':
      return [node.source, ...node.patterns, node.body];
    case 'definitions':
      return [...node.definitions, node.body];
  }
}

function present(nodes: readonly (Node | undefined)[]): Node[] {
  return nodes.filter((node) => node !== undefined);
}
