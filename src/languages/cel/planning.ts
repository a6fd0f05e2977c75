import { quote } from '../../text/printable.ts';
import type { Environment } from './environment.ts';
import type { Fault } from './faults.ts';
import { withoutLeadingDot } from './scope.ts';
import type { Expression } from './tree.ts';
import type { CelType } from './types.ts';

/** What cel-go refuses after the types have passed, when it turns the tree into a program. */
export function* planningFaults(
  types: ReadonlyMap<Expression, CelType>,
  references: ReadonlySet<Expression>,
  { names }: Environment,
): Iterable<Fault> {
  const isTypeName = (node: Expression): boolean => references.has(node) && types.get(node)?.kind === 'type';

  for (const node of types.keys()) {
    // Any name whose value is a type is looked up as the name of a type.
    if (
      node.kind === 'name' &&
      isTypeName(node) &&
      names.get(withoutLeadingDot(node.name))?.kind !== 'type'
    ) {
      const message = `the variable ${quote(node.name)} holds a type, which no variable may`;
      yield { cause: 'type', node, offset: node.start, message, fix: 'name the type itself' };
    }
    if (node.kind === 'index' && (isTypeName(node.index) || isUnfitKey(node.index))) {
      const fix = 'use a string, a number or a bool';
      yield { cause: 'type', node, offset: node.index.start, message: 'this cannot be an index', fix };
    }
  }
}

function isUnfitKey(key: Expression): boolean {
  return key.kind === 'literal' && (key.type === 'null' || key.type === 'bytes');
}
