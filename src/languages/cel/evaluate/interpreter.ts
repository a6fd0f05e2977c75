// Runs a checked CEL expression as cel-go 0.26 does, by walking its tree.
//
// No library does the job. Neither @marcbachmann/cel-js 8.0 nor @bufbuild/cel 0.6 can be stopped after so many steps,
// and of 121 selectors recorded from KWOK on plain objects they get 7 and 5 wrong, before its own types come into it.
import { spend } from '../../../core/budget.ts';
import type { Span } from '../../../core/span.ts';
import { printable, quote, series } from '../../../core/wording.ts';
import { type Problem, spanAt } from '../../problem.ts';
import { located, unsupported } from '../../run-errors.ts';
import type { Checked } from '../checker.ts';
import { withoutLeadingDot } from '../environment.ts';
import { childrenOf, type Comprehension, type Expression, type Select } from '../tree.ts';
import { parameter } from '../types.ts';
import { asKey, hasKey, itemsOf, member } from './collections.ts';
import { CONVERSIONS } from './conversions.ts';
import { OPERATORS } from './operators.ts';
import type { Functions } from './overloads.ts';
import { TIME_PARTS } from './time.ts';
import { allocateItems, CelError, Dictionary, Struct, typeOf, TypeValue, Uint, type Value } from './value.ts';

/** The values behind what the host declared to the checker. */
interface Host {
  readonly variables: ReadonlyMap<string, Value>;
  readonly functions: readonly Functions[];
}

type Outcome =
  { readonly ok: true; readonly value: Value } | { readonly ok: false; readonly problem: Problem };

export function evaluate(tree: Expression, checked: Checked, host: Host): Outcome {
  try {
    return { ok: true, value: new Interpreter(checked, host).run(tree) };
  } catch (error) {
    if (!(error instanceof CelError)) throw error;
    return { ok: false, problem: { span: spanAt(error.span ?? tree), message: error.message } };
  }
}

class Interpreter {
  private readonly variables: Map<string, Value | undefined>;
  private readonly functions: readonly Functions[];

  constructor(
    private readonly checked: Checked,
    host: Host,
  ) {
    this.variables = new Map(host.variables);
    this.functions = [OPERATORS, CONVERSIONS, TIME_PARTS, ...host.functions];
  }

  run(node: Expression): Value {
    spend(2);
    try {
      return this.checked.references.has(node) ? this.reference(node) : this.compute(node);
    } catch (error) {
      throw located(error, culpritOf(node));
    }
  }

  private compute(node: Expression): Value {
    switch (node.type) {
      case 'literal':
        return node.scalar === 'uint' ? new Uint(node.value) : node.value;
      case 'name':
        return this.reference(node);
      case 'select':
      case 'has':
        return this.select(node);
      case 'index':
        return member(this.run(node.operand), this.run(node.index));
      case 'unary':
        return this.call(node.operator, node);
      case 'binary':
        return this.call(node.operator.text, node);
      case 'call':
        return this.call(withoutLeadingDot(node.name.text), node);
      case 'logical':
        return decide(node.operator === '||', node.operands, (operand) => this.test(operand));
      case 'conditional':
        return this.run(this.test(node.condition) ? node.whenTrue : node.whenFalse);
      case 'comprehension':
        return this.comprehension(node);
      case 'list':
        allocateItems(node.items.length);
        return node.items.map((item) => this.run(item));
      case 'map':
        return new Dictionary(node.entries.map(({ key, value }) => [asKey(this.run(key)), this.run(value)]));
      case 'struct':
        return unsupported(`building a ${printable(node.name)} in CEL`);
    }
  }

  /** A variable, or the name of a type. */
  private reference(node: Expression): Value {
    const value = node.type === 'name' ? this.variables.get(withoutLeadingDot(node.name)) : undefined;
    if (value !== undefined) return value;
    const type = this.checked.types.get(node);
    if (type?.type !== 'type') unsupported('a protobuf constant in CEL');
    return new TypeValue(parameter(type, 0).name);
  }

  private select({ type, operand, field: { text: name } }: Select): Value {
    const owner = this.run(operand);
    if (this.checked.types.get(operand)?.type !== 'struct')
      return type === 'has' ? hasKey(owner, name) : member(owner, name);
    if (!(owner instanceof Struct))
      throw new CelError(`this is not set, so it has no ${quote(name)}; test it first with has()`);
    return type === 'has' ? owner.has(name) : owner.field(name);
  }

  private call(name: string, node: Expression): Value {
    const args = childrenOf(node).map((argument) => this.run(argument));
    for (const implementation of this.functions.flatMap((table) => table[name] ?? [])) {
      const result = implementation(args);
      if (result !== undefined) return result;
    }
    throw new CelError(`cannot apply ${quote(name)} to ${series(args.map(typeOf), 'and')}`);
  }

  private test(node: Expression): boolean {
    const value = this.run(node);
    if (typeof value !== 'boolean')
      throw located(new CelError(`expected a bool, found ${typeOf(value)}`), node);
    return value;
  }

  private comprehension({ macro, range, variable: { name }, predicate, transform }: Comprehension): Value {
    const items = itemsOf(this.run(range));
    const hidden = this.variables.get(name);
    const passes = (item: Value): boolean => {
      spend();
      this.variables.set(name, item);
      return !predicate || this.test(predicate);
    };
    try {
      if (macro === 'all' || macro === 'exists') return decide(macro === 'exists', items, passes);
      allocateItems(items.length);
      const results = items.flatMap((item) => (passes(item) ? [transform ? this.run(transform) : item] : []));
      return macro === 'exists_one' ? results.length === 1 : results;
    } finally {
      this.variables.set(name, hidden);
    }
  }
}

/** One `decisive` result settles a `&&`, `||`, `all` or `exists`, even after an error. */
function decide<Item>(decisive: boolean, items: readonly Item[], test: (item: Item) => boolean): boolean {
  let firstError: CelError | undefined;
  for (const item of items) {
    try {
      if (test(item) === decisive) return decisive;
    } catch (error) {
      if (!(error instanceof CelError)) throw error;
      firstError ??= error;
    }
  }
  if (firstError) throw firstError;
  return !decisive;
}

/** The part of a node that an error of its own points at. */
function culpritOf(node: Expression): Span {
  if (node.type === 'select' || node.type === 'has') return node.field;
  if (node.type === 'binary') return node.operator;
  if (node.type === 'call') return node.name;
  return node.type === 'index' ? node.index : node;
}
