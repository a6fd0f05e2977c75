import type { CelCode } from '../../../kwok/code.ts';
import type { Checked } from '../../../languages/cel/checker.ts';
import { type Expression, isOrdering } from '../../../languages/cel/tree.ts';
import { type CelType, DYN, INT } from '../../../languages/cel/types.ts';
import type { TypedPath } from '../typed-path.ts';

/** A Stage's expression, parsed and checked. */
export interface Program extends Checked {
  readonly code: CelCode;
  readonly tree: Expression;
  /** Where in the object the values of a node come from, where that is known. */
  readonly paths: ReadonlyMap<Expression, TypedPath>;
}

export function typeIn({ types }: Program, node: Expression): CelType {
  return types.get(node) ?? DYN;
}

/** Such a comparison is typed int, but yields a bool. */
export function ordersQuantities(program: Program, node: Expression): boolean {
  return isOrdering(node) && typeIn(program, node) === INT;
}
