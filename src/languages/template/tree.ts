import { spend } from '../../core/budget.ts';
import type { Span } from '../../core/span.ts';

export interface Template extends Span {
  readonly type: 'root';
  readonly body: readonly Statement[];
  /** Every `define` and `block` in the tree, at any depth. Each is visible everywhere. */
  readonly definitions: readonly Definition[];
}

/** A statement spans its delimiters, and everything up to its `{{ end }}`. Comments are left out. */
export type Statement = Text | Action | Control | Jump | Definition | Invocation;

/** Copied to the output. White space that a trim marker removes is not part of it. */
export interface Text extends Span {
  readonly type: 'text';
  readonly value: string;
}

/** Prints the value of its pipeline, unless that sets a variable. */
export interface Action extends Span {
  readonly type: 'action';
  readonly pipeline: Pipeline;
}

export interface Control extends Span {
  readonly type: 'if' | 'with' | 'range';
  /** The opening clause, then one for each `else if` or `else with`: a chain is a list, and does not nest. */
  readonly branches: readonly [Branch, ...Branch[]];
  /** What follows a plain `{{ else }}`. */
  readonly otherwise: readonly Statement[] | undefined;
}

export interface Branch extends Span {
  readonly type: 'branch';
  readonly pipeline: Pipeline;
  readonly body: readonly Statement[];
}

export interface Jump extends Span {
  readonly type: 'break' | 'continue';
}

/** A named template. A `block` also runs it on the spot, with the value of `pipeline`. */
export interface Definition extends Span {
  readonly type: 'define' | 'block';
  readonly name: StringLiteral;
  readonly pipeline: Pipeline | undefined;
  readonly body: readonly Statement[];
}

/** `{{ template "name" pipeline }}`. */
export interface Invocation extends Span {
  readonly type: 'template';
  readonly name: StringLiteral;
  readonly pipeline: Pipeline | undefined;
}

/** `$a, $b := first | second`. As an operand it stands in parentheses, which its span includes. */
export interface Pipeline extends Span {
  readonly type: 'pipeline';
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
export interface Command extends Span {
  readonly type: 'command';
  readonly head: Operand;
  readonly args: readonly Operand[];
}

export type Operand = Constant | Field | Variable | FunctionName | Chain | Pipeline;

/** `.a.b`. A lone `.` is a field with no names. */
export interface Field extends Span {
  readonly type: 'field';
  readonly fields: readonly string[];
}

/** `$x.a.b`. The name includes its `$`. */
export interface Variable extends Span {
  readonly type: 'variable';
  readonly name: string;
  readonly fields: readonly string[];
}

/** Anywhere but at the head of a command, a function is called without arguments. */
export interface FunctionName extends Span {
  readonly type: 'function';
  readonly name: string;
}

/** Fields of a result: `(index . 0).name`, `now.Unix`. */
export interface Chain extends Span {
  readonly type: 'chain';
  readonly operand: FunctionName | Pipeline;
  readonly fields: readonly string[];
}

export type Constant = StringLiteral | CharacterLiteral | NumberLiteral | BooleanLiteral | NilLiteral;

export interface StringLiteral extends Span {
  readonly type: 'string';
  readonly value: string;
}

export interface CharacterLiteral extends Span {
  readonly type: 'character';
  readonly codePoint: number;
}

export interface NumberLiteral extends Span {
  readonly type: 'number';
  /** As written, since a JavaScript number holds neither 64 bits nor an imaginary part. */
  readonly text: string;
}

export interface BooleanLiteral extends Span {
  readonly type: 'boolean';
  readonly value: boolean;
}

export interface NilLiteral extends Span {
  readonly type: 'nil';
}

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
