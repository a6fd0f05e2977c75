import { type Environment, withoutLeadingDot } from './environment.ts';
import { Inference } from './inference.ts';
import { typeInVariable, type TypeProblem, typesTooLarge, unfitIndex } from './problems.ts';
import type { Expression } from './tree.ts';
import type { CelType } from './types.ts';
import { TypesTooLarge, Unifier } from './unifier.ts';

export interface Checked {
  /** Empty when cel-go would compile the expression. */
  readonly problems: readonly TypeProblem[];
  /** Each node's type. A node with a problem is `dyn`, so that one mistake is reported once. */
  readonly types: ReadonlyMap<Expression, CelType>;
  /** The nodes that name a variable or a type. */
  readonly references: ReadonlySet<Expression>;
}

export function check(tree: Expression, environment: Environment): Checked {
  const unifier = new Unifier();
  const inference = new Inference(environment, unifier);
  const { types, references } = inference;
  try {
    inference.visit(tree);
    for (const [node, type] of types) types.set(node, unifier.resolve(type));
  } catch (error) {
    if (!(error instanceof TypesTooLarge)) throw error;
    return { problems: [typesTooLarge(tree)], types: new Map(), references };
  }
  const problems = [...inference.problems, ...planningProblems(types, references, environment)];
  return { problems: problems.sort((a, b) => a.span.start - b.span.start), types, references };
}

/** What cel-go refuses after the types have passed, when it turns the tree into a program. */
function* planningProblems(
  types: ReadonlyMap<Expression, CelType>,
  references: ReadonlySet<Expression>,
  { names }: Environment,
): Iterable<TypeProblem> {
  const isTypeName = (node: Expression): boolean => references.has(node) && types.get(node)?.type === 'type';

  for (const node of types.keys()) {
    // Any name whose value is a type is looked up as the name of a type.
    if (node.type === 'name' && isTypeName(node) && names.get(withoutLeadingDot(node.name))?.type !== 'type')
      yield typeInVariable(node);
    if (node.type === 'index' && (isTypeName(node.index) || isUnfitKey(node.index)))
      yield unfitIndex(node, node.index);
  }
}

function isUnfitKey(key: Expression): boolean {
  return key.type === 'literal' && (key.scalar === 'null' || key.scalar === 'bytes');
}
