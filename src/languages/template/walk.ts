import { spend } from '../../core/budget.ts';
import type { Control, Definition, FunctionName, Operand, Pipeline, Statement, Variable } from './tree.ts';

/** What a walk reports, in the order of the text. */
export interface Visitor {
  /** Called before the first condition of a block, and after its end. */
  enterControl?(node: Control): void;
  leaveControl?(node: Control): void;
  /** Called around the body of a definition; the argument of a `block` comes before. */
  enterDefinition?(node: Definition): void;
  leaveDefinition?(node: Definition): void;
  pipeline?(node: Pipeline): void;
  function?(node: FunctionName): void;
  variable?(node: Variable): void;
}

export function walk({ body }: { readonly body: readonly Statement[] }, visitor: Visitor): void {
  for (const statement of body) walkStatement(statement, visitor);
}

function walkStatement(node: Statement, visitor: Visitor): void {
  spend();
  switch (node.type) {
    case 'action':
    case 'template':
      if (node.pipeline) walkOperand(node.pipeline, visitor);
      break;
    case 'if':
    case 'with':
    case 'range':
      visitor.enterControl?.(node);
      for (const branch of node.branches) {
        walkOperand(branch.pipeline, visitor);
        walk(branch, visitor);
      }
      if (node.otherwise) walk({ body: node.otherwise }, visitor);
      visitor.leaveControl?.(node);
      break;
    case 'define':
    case 'block':
      if (node.pipeline) walkOperand(node.pipeline, visitor);
      visitor.enterDefinition?.(node);
      walk(node, visitor);
      visitor.leaveDefinition?.(node);
      break;
  }
}

function walkOperand(node: Operand, visitor: Visitor): void {
  spend();
  switch (node.type) {
    case 'pipeline':
      visitor.pipeline?.(node);
      for (const { head, args } of node.commands) {
        walkOperand(head, visitor);
        for (const argument of args) walkOperand(argument, visitor);
      }
      break;
    case 'function':
      visitor.function?.(node);
      break;
    case 'variable':
      visitor.variable?.(node);
      break;
    case 'chain':
      walkOperand(node.operand, visitor);
      break;
  }
}
