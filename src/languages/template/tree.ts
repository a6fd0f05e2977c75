import { spend } from '../../core/budget.ts';
import type { Span } from '../../core/span.ts';
import { trimSpace } from '../go/strings.ts';
import type { Syntax } from '../syntax.ts';

export interface Template extends Syntax<'root'> {
  readonly body: readonly Statement[];
  /** Every `define` and `block` in the tree, at any depth. Each is visible everywhere. */
  readonly definitions: readonly Definition[];
}

/** A statement spans its delimiters, and everything up to its `{{ end }}`. Comments are left out. */
export type Statement = Text | Action | Control | Jump | Definition | Invocation;

/** Copied to the output. White space that a trim marker removes is not part of it. */
type Text = Syntax<'text', { value: string }>;

/** Prints the value of its pipeline, unless that sets a variable. */
export type Action = Syntax<'action', { pipeline: Pipeline }>;

export interface Control extends Syntax<'if' | 'with' | 'range'> {
  /** The opening clause, then one for each `else if` or `else with`: a chain is a list, and does not nest. */
  readonly branches: readonly [Branch, ...Branch[]];
  /** What follows a plain `{{ else }}`. */
  readonly otherwise: readonly Statement[] | undefined;
}

export type Branch = Syntax<'branch', { pipeline: Pipeline; body: readonly Statement[] }>;

export type Jump = Syntax<'break' | 'continue'>;

/** A named template. A `block` also runs it on the spot, with the value of `pipeline`. */
export type Definition = Syntax<
  'define' | 'block',
  { name: StringLiteral; pipeline: Pipeline | undefined; body: readonly Statement[] }
>;

/** `{{ template "name" pipeline }}`. */
export type Invocation = Syntax<'template', { name: StringLiteral; pipeline: Pipeline | undefined }>;

/** `$a, $b := first | second`. As an operand it stands in parentheses, which its span includes. */
export interface Pipeline extends Syntax<'pipeline'> {
  /** The variables that it sets. */
  readonly targets: readonly Target[];
  /** Whether they are set with `=`, not declared with `:=`. */
  readonly reassigns: boolean;
  /** Each command's value is the last argument of the next. */
  readonly commands: readonly [Command, ...Command[]];
}

export interface Target extends Span {
  readonly name: string;
}

/** A value, or a function and its arguments. */
export type Command = Syntax<'command', { head: Operand; args: readonly Operand[] }>;

export type Operand = Constant | Field | Variable | FunctionName | Chain | Pipeline;

/** `.a.b`. A lone `.` is a field with no names. */
export type Field = Syntax<'field', { fields: readonly string[] }>;

/** `$x.a.b`. The name includes its `$`. */
export type Variable = Syntax<'variable', { name: string; fields: readonly string[] }>;

/** Anywhere but at the head of a command, a function is called without arguments. */
export type FunctionName = Syntax<'function', { name: string }>;

/** Fields of a result: `(index . 0).name`, `now.Unix`. */
export type Chain = Syntax<'chain', { operand: FunctionName | Pipeline; fields: readonly string[] }>;

type Constant =
  | StringLiteral
  | NumberLiteral
  | Syntax<'character', { codePoint: number }>
  | Syntax<'boolean', { value: boolean }>
  | Syntax<'nil'>;

export type StringLiteral = Syntax<'string', { value: string }>;

/** It is kept as written, since a JavaScript number holds neither 64 bits nor an imaginary part. */
export type NumberLiteral = Syntax<'number', { text: string }>;

export type Node = Statement | Operand;

/** Visits the statements and operands directly inside a node, in the order of the text. */
export function forEachChild(node: Node, visit: (child: Node) => void): void {
  spend();
  switch (node.type) {
    case 'action':
    case 'template':
    case 'define':
    case 'block':
      if (node.pipeline) visit(node.pipeline);
      if ('body' in node) node.body.forEach(visit);
      break;
    case 'if':
    case 'with':
    case 'range':
      for (const { pipeline, body } of node.branches) [pipeline, ...body].forEach(visit);
      node.otherwise?.forEach(visit);
      break;
    case 'pipeline':
      for (const { head, args } of node.commands) [head, ...args].forEach(visit);
      break;
    case 'chain':
      visit(node.operand);
      break;
  }
}

/** Every statement and operand in a body, at any depth. */
export function nodesIn(body: readonly Statement[]): Node[] {
  const nodes: Node[] = [...body];
  // The loop also reaches the nodes that it appends.
  for (const node of nodes) forEachChild(node, (child) => nodes.push(child));
  return nodes;
}

/** Whether a body holds nothing but white space and comments, and so replaces no other. */
export function isEmpty(body: readonly Statement[]): boolean {
  return body.every((node) => (node.type === 'text' ? trimSpace(node.value) === '' : node.type === 'define'));
}

/** The definition that each name stands for. */
export function definitionsByName({ definitions }: Template): Map<string, Definition> {
  const byName = new Map<string, Definition>();
  for (const definition of definitions) {
    const { name, body } = definition;
    if (!byName.has(name.value) || !isEmpty(body)) byName.set(name.value, definition);
  }
  return byName;
}
