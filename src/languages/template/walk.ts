import type { Node } from './tree.ts';

/** `parents` runs from the root to the node's own parent, and is only valid during the call. */
export interface Visitor {
  enter(node: Node, parents: readonly Node[]): void;
  /** Called after the children of the node. */
  leave?(node: Node, parents: readonly Node[]): void;
}

/** Visits `root` and every node below it, in the order of the text. */
export function walk(root: Node, visitor: Visitor): void {
  const parents: Node[] = [];

  function visit(node: Node): void {
    visitor.enter(node, parents);
    parents.push(node);
    switch (node.type) {
      case 'root':
        visitAll(node.body);
        break;
      case 'if':
      case 'with':
      case 'range':
        visitAll(node.branches);
        if (node.otherwise) visitAll(node.otherwise);
        break;
      case 'branch':
      case 'define':
      case 'block':
        if (node.pipeline) visit(node.pipeline);
        visitAll(node.body);
        break;
      case 'action':
      case 'template':
        if (node.pipeline) visit(node.pipeline);
        break;
      case 'pipeline':
        visitAll(node.commands);
        break;
      case 'command':
        visit(node.head);
        visitAll(node.args);
        break;
      case 'chain':
        visit(node.operand);
        break;
    }
    parents.pop();
    visitor.leave?.(node, parents);
  }

  function visitAll(nodes: readonly Node[]): void {
    for (const node of nodes) visit(node);
  }

  visit(root);
}
