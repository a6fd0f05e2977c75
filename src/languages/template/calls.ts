// What a node's parents say about how it runs.

import type { FunctionName, Node } from './tree.ts';
import type { Parents } from './walk.ts';

export interface ArgumentCount {
  readonly written: number;
  /** Whether a pipe hands it one more. */
  readonly piped: boolean;
}

export function argumentsOf(name: FunctionName, parents: Parents): ArgumentCount {
  const command = parents.at(-1);
  const pipeline = parents.at(-2);
  if (command?.type !== 'command' || command.head !== name) return { written: 0, piped: false };
  const piped = pipeline?.type === 'pipeline' && pipeline.commands[0] !== command;
  return { written: command.args.length, piped };
}

/** Whether a run of the template can finish without reaching `node`. */
export function isInBranch(node: Node, parents: Parents): boolean {
  return parents.some((parent, index) => maySkip(parent, parents[index + 1] ?? node));
}

/** Whether `node` is an `and` or an `or`, which stop at the first argument that settles the result. */
export function shortCircuits(node: Node): boolean {
  if (node.type !== 'command' || node.head.type !== 'function') return false;
  return node.head.name === 'and' || node.head.name === 'or';
}

function maySkip(parent: Node, child: Node): boolean {
  switch (parent.type) {
    case 'if':
    case 'with':
    case 'range':
      return child !== parent.branches[0];
    case 'branch':
    case 'define':
    case 'block':
      return child !== parent.pipeline;
    case 'command':
      return shortCircuits(parent) && child !== parent.head && child !== parent.args[0];
    default:
      return false;
  }
}
