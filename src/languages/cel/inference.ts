import { spend } from '../../core/budget.ts';
import { chargeForProblem } from '../problem.ts';
import { type Environment, Scope, type Struct, withoutLeadingDot } from './environment.ts';
import { resultOfCall } from './overloads.ts';
import * as problems from './problems.ts';
import type { TypeProblem } from './problems.ts';
import {
  type Call,
  childrenOf,
  type Comprehension,
  type Expression,
  type MapLiteral,
  type Select,
  type StructLiteral,
  type Word,
} from './tree.ts';
import {
  BOOL,
  BYTES,
  type CelType,
  DOUBLE,
  DYN,
  INT,
  listOf,
  mapOf,
  NULL,
  parameter,
  STRING,
  typeName,
  typeVariable,
  UINT,
} from './types.ts';
import type { Unifier } from './unifier.ts';

const LITERAL_TYPES = {
  null: NULL,
  bool: BOOL,
  int: INT,
  uint: UINT,
  double: DOUBLE,
  string: STRING,
  bytes: BYTES,
};

/** One walk of a tree, which gives each node a type. Those may still hold variables when it ends. */
export class Inference {
  readonly problems: TypeProblem[] = [];
  readonly types = new Map<Expression, CelType>();
  readonly references = new Set<Expression>();
  private readonly scope: Scope;
  /** cel-go forgets to forbid `1 < 1.5` once it has entered a macro's body, and also after it has left. */
  private mayMixNumbers = false;

  constructor(
    private readonly environment: Environment,
    private readonly unifier: Unifier,
  ) {
    this.scope = new Scope(environment);
  }

  visit(node: Expression): CelType {
    spend();
    const reference = this.scope.find(node);
    if (reference) this.references.add(node);
    const type = reference?.type ?? this.infer(node);
    this.types.set(node, type);
    return type;
  }

  private visitAll(nodes: readonly Expression[]): CelType[] {
    return nodes.map((node) => this.visit(node));
  }

  private infer(node: Expression): CelType {
    switch (node.type) {
      case 'literal':
        return LITERAL_TYPES[node.scalar];
      case 'name':
        return this.report(problems.unknownName(node, this.scope.variables()));
      case 'select':
        return this.field(node);
      case 'has':
        this.field(node);
        return BOOL;
      case 'index':
        return this.operator(node, { text: '[]', start: node.index.start, end: node.index.end });
      case 'unary':
        return this.operator(node, { text: node.operator, start: node.start, end: node.start + 1 });
      case 'binary':
        return this.operator(node, node.operator);
      case 'conditional':
        return this.operator(node, { text: '?:', start: node.whenFalse.start, end: node.end });
      case 'logical':
        for (const pair of pairsOf(node.operands)) {
          this.visitAll(pair);
          for (const operand of pair) this.requireBool(operand);
        }
        return BOOL;
      case 'call':
        return this.call(node);
      case 'comprehension':
        return this.comprehension(node);
      case 'list':
        return listOf(node.items.reduce<CelType | undefined>(this.widen, undefined) ?? typeVariable());
      case 'map':
        return this.map(node);
      case 'struct':
        return this.struct(node);
    }
  }

  private field(node: Select): CelType {
    const owner = this.settle(this.visit(node.operand));
    if (owner.type === 'dyn') return DYN;
    if (owner.type === 'map') return parameter(owner, 1);
    if (owner.type !== 'struct') return this.report(problems.noFields(node, owner));
    const struct = this.environment.structs.get(owner.name);
    return struct ? this.fieldOf(struct, node.field, node) : this.report(problems.hiddenField(node, owner));
  }

  private fieldOf(struct: Struct, field: Word, node: Expression): CelType {
    return struct.fields.get(field.text) ?? this.report(problems.unknownField(node, field, struct));
  }

  private operator(node: Expression, operator: Word): CelType {
    const args = this.visitAll(childrenOf(node));
    if (node.type === 'conditional' && !this.requireBool(node.condition)) return DYN;
    return (
      this.apply(operator.text, false, args) ??
      this.report(problems.noOperator(node, operator, this.resolveAll(args)))
    );
  }

  private call(node: Call): CelType {
    // The receiver comes after the arguments, as in cel-go.
    const args = this.visitAll(node.args);
    if (node.receiver) args.unshift(this.visit(node.receiver));
    const name = withoutLeadingDot(node.name.text);
    const overloads = this.environment.functions.get(name);
    if (!overloads) return this.report(problems.unknownFunction(node, this.environment));
    return (
      this.apply(name, node.receiver !== undefined, args) ??
      this.report(problems.noOverload(node, this.resolveAll(args), overloads))
    );
  }

  private apply(name: string, isMethod: boolean, args: CelType[]): CelType | undefined {
    const overloads = (this.environment.functions.get(name) ?? []).filter(
      (overload) => overload.isMethod === isMethod && (this.mayMixNumbers || !overload.mixesNumbers),
    );
    return resultOfCall(overloads, args, this.unifier);
  }

  private comprehension({ macro, range, variable, predicate, transform }: Comprehension): CelType {
    this.scope.push(variable.name, this.itemOf(range));
    this.mayMixNumbers = true;
    if (predicate) this.visit(predicate);
    const output = macro === 'filter' ? variable : transform;
    const item = output && this.visit(output);
    if (predicate) this.requireBool(predicate);
    this.scope.pop();
    return item ? listOf(this.unifier.resolve(item)) : BOOL;
  }

  /** A macro goes through a list's items, or a map's keys. */
  private itemOf(range: Expression): CelType {
    const type = this.settle(this.visit(range));
    if (type.type === 'list' || type.type === 'map') return parameter(type, 0);
    return type === DYN ? DYN : this.report(problems.wrongType(range, type, 'a list or a map'));
  }

  private map({ entries }: MapLiteral): CelType {
    let keys: CelType | undefined;
    let values: CelType | undefined;
    for (const { key, value } of entries) {
      keys = this.widen(keys, key);
      values = this.widen(values, value);
    }
    return mapOf(keys ?? typeVariable(), values ?? typeVariable());
  }

  /** The type of a collection's members, once it has one more. */
  private readonly widen = (members: CelType | undefined, member: Expression): CelType => {
    const type = this.visit(member);
    return members ? this.unifier.join(members, type) : type;
  };

  private struct(node: StructLiteral): CelType {
    const struct = this.environment.structs.get(withoutLeadingDot(node.name));
    if (!struct) return this.report(problems.unknownStruct(node, this.environment));
    for (const { field, value } of node.entries) {
      const found = this.visit(value);
      const wanted = this.fieldOf(struct, field, node);
      if (!this.unifier.unify([wanted], [found])) {
        this.report(problems.wrongType(value, this.unifier.resolve(found), typeName(wanted)));
      }
    }
    return struct.type;
  }

  private requireBool(visited: Expression): boolean {
    const type = this.types.get(visited) ?? DYN;
    if (this.unifier.unify([type], [BOOL])) return true;
    this.report(problems.wrongType(visited, this.unifier.resolve(type), 'a bool'));
    return false;
  }

  /** A type to look into. If it is still unknown, it is `dyn` from here on. */
  private settle(type: CelType): CelType {
    const resolved = this.unifier.resolve(type);
    if (resolved.type !== 'variable') return resolved;
    this.unifier.unify([DYN], [resolved]);
    return DYN;
  }

  private resolveAll(types: CelType[]): CelType[] {
    return types.map((type) => this.unifier.resolve(type));
  }

  private report(problem: TypeProblem): CelType {
    chargeForProblem();
    this.problems.push(problem);
    return DYN;
  }
}

/** cel-go halves a run of `&&` or `||` down to pairs, and learns that a pair are bools before it goes on. */
function pairsOf(operands: readonly Expression[]): (readonly Expression[])[] {
  if (operands.length <= 2) return [operands];
  const half = Math.ceil(operands.length / 2);
  return pairsOf(operands.slice(0, half)).concat(pairsOf(operands.slice(half)));
}
