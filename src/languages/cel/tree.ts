import type { Span } from '../../core/span.ts';

/** A name or an operator, and where it stands. */
export interface Word<Text extends string = string> extends Span {
  readonly text: Text;
}

export type Value =
  | { readonly scalar: 'null'; readonly value: null }
  | { readonly scalar: 'bool'; readonly value: boolean }
  | { readonly scalar: 'int' | 'uint'; readonly value: bigint }
  | { readonly scalar: 'double'; readonly value: number }
  | { readonly scalar: 'string'; readonly value: string }
  | { readonly scalar: 'bytes'; readonly value: Uint8Array };

export type Literal = Span & Value & { readonly type: 'literal' };

/** A variable or a type. It keeps a leading dot, if it was written with one. */
export interface Name extends Span {
  readonly type: 'name';
  readonly name: string;
}

/** `operand.field`, or `has(operand.field)`. */
export interface Select extends Span {
  readonly type: 'select' | 'has';
  readonly operand: Expression;
  readonly field: Word;
}

export interface Index extends Span {
  readonly type: 'index';
  readonly operand: Expression;
  readonly index: Expression;
}

/** `name(args)`, or `receiver.name(args)`. */
export interface Call extends Span {
  readonly type: 'call';
  readonly receiver: Expression | undefined;
  readonly name: Word;
  readonly args: readonly Expression[];
}

/** `range.macro(variable, ...)`. Only `map` has a transform, and only `map` may lack a predicate. */
export interface Comprehension extends Span {
  readonly type: 'comprehension';
  readonly macro: 'all' | 'exists' | 'exists_one' | 'filter' | 'map';
  readonly range: Expression;
  readonly variable: Name;
  readonly predicate: Expression | undefined;
  readonly transform: Expression | undefined;
}

export interface Unary extends Span {
  readonly type: 'unary';
  readonly operator: '!' | '-';
  readonly operand: Expression;
}

export const ORDERINGS = ['<', '<=', '>', '>='] as const;

export type BinaryOperator = (typeof ORDERINGS)[number] | '==' | '!=' | 'in' | '+' | '-' | '*' | '/' | '%';

export interface Binary extends Span {
  readonly type: 'binary';
  readonly operator: Word<BinaryOperator>;
  readonly left: Expression;
  readonly right: Expression;
}

/** A whole run of one operator, so that no length of run makes the tree deep. */
export interface Logical extends Span {
  readonly type: 'logical';
  readonly operator: '&&' | '||';
  readonly operands: readonly Expression[];
}

export interface Conditional extends Span {
  readonly type: 'conditional';
  readonly condition: Expression;
  readonly whenTrue: Expression;
  readonly whenFalse: Expression;
}

export interface ListLiteral extends Span {
  readonly type: 'list';
  readonly items: readonly Expression[];
}

export interface MapLiteral extends Span {
  readonly type: 'map';
  readonly entries: readonly { readonly key: Expression; readonly value: Expression }[];
}

/** `some.Type{field: value}`. */
export interface StructLiteral extends Span {
  readonly type: 'struct';
  readonly name: string;
  readonly entries: readonly { readonly field: Word; readonly value: Expression }[];
}

/** Parentheses make no node, and are not part of the span of the one inside them. */
export type Expression =
  | Literal
  | Name
  | Select
  | Index
  | Call
  | Comprehension
  | Unary
  | Binary
  | Logical
  | Conditional
  | ListLiteral
  | MapLiteral
  | StructLiteral;

/** The expressions directly inside a node, in the order of the text. */
export function childrenOf(node: Expression): readonly Expression[] {
  switch (node.type) {
    case 'literal':
    case 'name':
      return [];
    case 'select':
    case 'has':
    case 'unary':
      return [node.operand];
    case 'index':
      return [node.operand, node.index];
    case 'call':
      return node.receiver ? [node.receiver, ...node.args] : node.args;
    case 'comprehension':
      return [node.range, node.predicate, node.transform].filter((child) => child !== undefined);
    case 'binary':
      return [node.left, node.right];
    case 'logical':
      return node.operands;
    case 'conditional':
      return [node.condition, node.whenTrue, node.whenFalse];
    case 'list':
      return node.items;
    case 'map':
      return node.entries.flatMap(({ key, value }) => [key, value]);
    case 'struct':
      return node.entries.map(({ value }) => value);
  }
}

/** Every node of a tree, each before its children. */
export function nodesOf(tree: Expression, nodes: Expression[] = []): Expression[] {
  nodes.push(tree);
  for (const child of childrenOf(tree)) nodesOf(child, nodes);
  return nodes;
}

export function isOrdering(node: Expression): node is Binary {
  return node.type === 'binary' && ORDERINGS.some((ordering) => ordering === node.operator.text);
}
