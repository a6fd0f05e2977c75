import { spend } from '../../budget/budget.ts';
import type {
  Chain,
  Command,
  Control,
  Definition,
  Field,
  FunctionName,
  Invocation,
  Node,
  Operand,
  Pipeline,
  Statement,
  StringLiteral,
  Template,
  Variable,
} from './tree.ts';

/** From the root down to a node's own parent. It changes as the walk goes on. */
export type Parents = readonly Node[];

/** What a walk reports, in the order of the text. */
export interface Visitor {
  /** Called before the first condition of a block, and after its end. */
  enterControl?(node: Control): void;
  leaveControl?(node: Control): void;
  /** Called around the body of a definition; the argument of a `block` comes before. */
  enterDefinition?(node: Definition): void;
  leaveDefinition?(node: Definition): void;
  invocation?(node: Invocation, parents: Parents): void;
  pipeline?(node: Pipeline, parents: Parents): void;
  function?(node: FunctionName, parents: Parents): void;
  variable?(node: Variable, parents: Parents): void;
  field?(node: Field, parents: Parents): void;
  string?(node: StringLiteral, parents: Parents): void;
}

export function walk(template: Template, visitor: Visitor): void {
  new Walker(visitor).body(template, template.body);
}

class Walker {
  private readonly parents: Node[] = [];

  constructor(private readonly visitor: Visitor) {}

  body(parent: Node, body: readonly Statement[]): void {
    this.parents.push(parent);
    for (const statement of body) this.statement(statement);
    this.parents.pop();
  }

  private statement(node: Statement): void {
    spend();
    switch (node.type) {
      case 'text':
        break;
      case 'action':
        this.pipeline(node, node.pipeline);
        break;
      case 'if':
      case 'with':
      case 'range':
        this.control(node);
        break;
      case 'template':
        this.visitor.invocation?.(node, this.parents);
        if (node.pipeline) this.pipeline(node, node.pipeline);
        break;
      case 'define':
      case 'block':
        if (node.pipeline) this.pipeline(node, node.pipeline);
        this.visitor.enterDefinition?.(node);
        this.body(node, node.body);
        this.visitor.leaveDefinition?.(node);
        break;
    }
  }

  private control(node: Control): void {
    this.visitor.enterControl?.(node);
    this.parents.push(node);
    for (const branch of node.branches) {
      this.pipeline(branch, branch.pipeline);
      this.body(branch, branch.body);
    }
    this.parents.pop();
    if (node.otherwise) this.body(node, node.otherwise);
    this.visitor.leaveControl?.(node);
  }

  private pipeline(parent: Node, node: Pipeline): void {
    const { parents } = this;
    parents.push(parent);
    this.visitor.pipeline?.(node, parents);
    parents.push(node);
    for (const command of node.commands) {
      this.operand(command, command.head);
      for (const argument of command.args) this.operand(command, argument);
    }
    parents.pop();
    parents.pop();
  }

  private operand(parent: Command | Chain, node: Operand): void {
    const { visitor, parents } = this;
    spend();
    if (node.type === 'pipeline') {
      this.pipeline(parent, node);
      return;
    }
    parents.push(parent);
    switch (node.type) {
      case 'function':
        visitor.function?.(node, parents);
        break;
      case 'field':
        visitor.field?.(node, parents);
        break;
      case 'variable':
        visitor.variable?.(node, parents);
        break;
      case 'string':
        visitor.string?.(node, parents);
        break;
      case 'chain':
        this.operand(node, node.operand);
        break;
    }
    parents.pop();
  }
}
