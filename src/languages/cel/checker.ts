import { MAX_PROBLEMS } from '../problem.ts';
import type { Environment } from './environment.ts';
import type { Fault } from './faults.ts';
import { Inference } from './inference.ts';
import { planningFaults } from './planning.ts';
import type { Expression } from './tree.ts';
import type { CelType } from './types.ts';
import { TypesTooLarge, Unifier } from './unifier.ts';

export interface Checked {
  /** Empty when cel-go would compile the expression. */
  readonly faults: readonly Fault[];
  /** Each node's type. A node at fault is `dyn`, so that one slip is reported once. */
  readonly types: ReadonlyMap<Expression, CelType>;
}

/** Keeps the time linear in the text. Ordinary code takes far fewer, however dense. */
const STEPS_PER_CHARACTER = 100;

export function check(tree: Expression, environment: Environment): Checked {
  const unifier = new Unifier(tree.end * STEPS_PER_CHARACTER);
  const inference = new Inference(environment, unifier);
  const { types, references } = inference;
  try {
    inference.visit(tree);
    for (const [node, type] of types) types.set(node, unifier.resolve(type));
  } catch (error) {
    if (!(error instanceof TypesTooLarge)) throw error;
    return { faults: [typesTooLarge(tree)], types: new Map() };
  }
  const faults = [...inference.faults, ...planningFaults(types, references, environment)];
  return { faults: faults.slice(0, MAX_PROBLEMS).sort((a, b) => a.offset - b.offset), types };
}

function typesTooLarge(tree: Expression): Fault {
  const message = 'the types in this expression grow too large to check';
  return { cause: 'type', node: tree, offset: tree.start, message, fix: 'nest fewer lists and maps' };
}
