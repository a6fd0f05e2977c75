import type { Level } from './limits.ts';
import { ORDERINGS, type BinaryOperator, type Logical } from './tree.ts';

export type Infix = { readonly precedence: number } & (
  | { readonly level: 'logical'; readonly text: Logical['operator'] }
  | { readonly level: Level; readonly text: BinaryOperator }
);

/** A higher precedence binds tighter, and equals group to the left. Only `? :` is looser than these. */
const TABLE: readonly Infix[] = [
  { precedence: 1, level: 'logical', text: '||' },
  { precedence: 2, level: 'logical', text: '&&' },
  ...row(3, 'comparison', ['==', '!=', 'in', ...ORDERINGS]),
  ...row(4, 'arithmetic', ['+', '-']),
  ...row(5, 'arithmetic', ['*', '/', '%']),
];

export const INFIX: ReadonlyMap<string, Infix> = new Map(TABLE.map((infix) => [infix.text, infix]));

function row(precedence: number, level: Level, operators: readonly BinaryOperator[]): Infix[] {
  return operators.map((text) => ({ precedence, level, text }));
}
