import type { Span } from '../../core/span.ts';
import type { Syntax } from '../syntax.ts';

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

/** Parentheses make no node, and are not part of the span of the one inside them. */
export type Expression =
  | Literal
  | Name
  | Select
  | Syntax<'index', { operand: Expression; index: Expression }>
  | Call
  | Comprehension
  | Syntax<'unary', { operator: '!' | '-'; operand: Expression }>
  | Binary
  | Logical
  | Syntax<'conditional', { condition: Expression; whenTrue: Expression; whenFalse: Expression }>
  | Syntax<'list', { items: readonly Expression[] }>
  | MapLiteral
  | StructLiteral;

export type Literal = Syntax<'literal'> & Value;

/** A variable or a type. It keeps a leading dot, if it was written with one. */
export type Name = Syntax<'name', { name: string }>;

/** `operand.field`, or `has(operand.field)`. */
export type Select = Syntax<'select' | 'has', { operand: Expression; field: Word }>;

/** `name(args)`, or `receiver.name(args)`. */
export type Call = Syntax<
  'call',
  { receiver: Expression | undefined; name: Word; args: readonly Expression[] }
>;

/** `range.macro(variable, ...)`. Only `map` has a transform, and only `map` may lack a predicate. */
export interface Comprehension extends Syntax<'comprehension'> {
  readonly macro: 'all' | 'exists' | 'exists_one' | 'filter' | 'map';
  readonly range: Expression;
  readonly variable: Name;
  readonly predicate: Expression | undefined;
  readonly transform: Expression | undefined;
}

export const ORDERINGS = ['<', '<=', '>', '>='] as const;

export type BinaryOperator = (typeof ORDERINGS)[number] | '==' | '!=' | 'in' | '+' | '-' | '*' | '/' | '%';

export type Binary = Syntax<
  'binary',
  { operator: Word<BinaryOperator>; left: Expression; right: Expression }
>;

/** A whole run of one operator, so that no length of run makes the tree deep. */
export type Logical = Syntax<'logical', { operator: '&&' | '||'; operands: readonly Expression[] }>;

export type MapLiteral = Syntax<'map', { entries: Entries<{ key: Expression }> }>;

/** `some.Type{field: value}`. */
export type StructLiteral = Syntax<'struct', { name: string; entries: Entries<{ field: Word }> }>;

type Entries<Key> = readonly Readonly<Key & { value: Expression }>[];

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
