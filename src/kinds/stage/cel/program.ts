import type { Scalar } from '../../../core/fix.ts';
import type { Schema } from '../../../kubernetes/schema/schema.ts';
import type { CelCode } from '../../../kwok/code.ts';
import type { Checked } from '../../../languages/cel/checker.ts';
import { type Expression, isOrdering } from '../../../languages/cel/tree.ts';
import { BOOL, type CelType, DOUBLE, DYN, INT, listOf, mapOf, STRING } from '../../../languages/cel/types.ts';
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

export function constantOf(node: Expression): Scalar | undefined {
  if (node.type !== 'literal' || node.scalar === 'null' || node.scalar === 'bytes') return undefined;
  return typeof node.value === 'bigint' ? Number(node.value) : node.value;
}

/** Such a comparison is typed int, but yields a bool. */
export function ordersQuantities(program: Program, node: Expression): boolean {
  return isOrdering(node) && typeIn(program, node) === INT;
}

const JSON_TYPES: Partial<Record<Schema['type'], CelType>> = {
  string: STRING,
  integer: INT,
  number: DOUBLE,
  boolean: BOOL,
  list: listOf(DYN),
  map: mapOf(STRING, DYN),
  object: mapOf(STRING, DYN),
};

/** The type of what a node gives when it runs. */
export function yieldedType(program: Program, node: Expression): CelType {
  if (ordersQuantities(program, node)) return BOOL;
  const checked = typeIn(program, node);
  // To the compiler, every field of a kind other than Pod and Node is `dyn`.
  return checked.type === 'dyn'
    ? (JSON_TYPES[program.paths.get(node)?.schema.type ?? 'unknown'] ?? checked)
    : checked;
}
