import { spend } from '../../core/budget.ts';
import { type Span, spanOf } from '../../core/span.ts';
import { quote } from '../../core/wording.ts';
import { chargeForProblem, type Problem, spanAt } from '../problem.ts';
import { isFolded, isFoldedTarget } from './folding.ts';
import { parse } from './parser/program.ts';
import { type Declaration, Scope, unknownName } from './scope.ts';
import {
  type Call,
  childrenOf,
  type Definition,
  type Loop,
  type Node,
  type Operation,
  type PatternEntry,
  type Program,
} from './tree.ts';

type Compiled =
  | { readonly ok: true; readonly tree: Program }
  | { readonly ok: false; readonly problems: readonly [Problem, ...Problem[]] };

/**
 * Parses and checks, and evaluates nothing. It succeeds where gojq's Parse and Compile do, with two exceptions:
 * nesting and length have limits, and a `def` or `label` in the argument of `debug(...)` ends there, while gojq lets it leak.
 */
export function compile(text: string): Compiled {
  const parsed = parse(text);
  if (!parsed.ok) return { ok: false, problems: [parsed.problem] };
  const [first, ...rest] = check(parsed.tree);
  return first ? { ok: false, problems: [first, ...rest] } : parsed;
}

/** What gojq would refuse to compile in a program that parses: names that are not in scope, and imports. */
function check(program: Program): Problem[] {
  const checker = new Checker();
  for (const imported of program.imports) {
    const message = `cannot load the module ${quote(imported.path)}; define its functions here with def`;
    checker.report(imported, imported.path, { message });
  }
  checker.visit(program.body);
  return checker.problems.sort((a, b) => a.span.start - b.span.start);
}

class Checker {
  readonly problems: Problem[] = [];
  private readonly scope = new Scope();

  /** Checks `node`. What it declares stays in scope until the block around it ends. */
  visit(node: Node): void {
    spend();
    if (isFolded(node)) return;
    switch (node.type) {
      case 'variable':
        this.need(node, { type: 'variable', name: node.name });
        break;
      case 'break':
        this.need(node, { type: 'label', name: node.name });
        break;
      case 'call':
        this.visitCall(node);
        break;
      case 'capture':
        this.scope.declare({ type: 'variable', name: node.name });
        break;
      case 'label':
        this.scope.declare({ type: 'label', name: node.name });
        this.visit(node.body);
        break;
      case 'definition':
        this.visitDefinition(node);
        break;
      case 'operation':
        this.visitOperation(node);
        break;
      case 'reduce':
      case 'foreach':
        this.visitLoop(node);
        break;
      case 'pattern entry':
        this.visitPatternEntry(node);
        break;
      case 'binding':
        this.block(childrenOf(node));
        break;
      case 'definitions':
      case 'array pattern':
      case 'object pattern':
        this.visitAll(childrenOf(node));
        break;
      default:
        this.blocks(childrenOf(node));
    }
  }

  report(where: Span, subject: string, explanation: Pick<Problem, 'message' | 'fix'>): void {
    chargeForProblem();
    this.problems.push({ span: spanAt(where), subject, ...explanation });
  }

  private visitCall(call: Call): void {
    const { name, args } = call;
    this.blocks(args);
    // gojq's debug(f) calls the plain debug, so it compiles where the program has defined that.
    if (name === 'debug' && args.length === 1 && this.scope.has({ type: 'function', name, arity: 0 })) return;
    this.need(spanOf(name, call.start), { type: 'function', name, arity: args.length });
  }

  /** A function can call itself, and a parameter `$x` is also the function `x`. */
  private visitDefinition({ name, parameters, body }: Definition): void {
    this.scope.declare({ type: 'function', name, arity: parameters.length });
    this.scope.block(() => {
      for (const parameter of parameters) {
        const isValue = parameter.startsWith('$');
        if (isValue) this.scope.declare({ type: 'variable', name: parameter });
        this.scope.declare({ type: 'function', name: isValue ? parameter.slice(1) : parameter, arity: 0 });
      }
      this.visit(body);
    });
  }

  private visitOperation({ operands, operators }: Operation): void {
    const skipsTarget = operators[0]?.symbol === '=' && isFoldedTarget(operands[0]);
    this.visitAll(skipsTarget ? operands.slice(1) : operands);
  }

  /** The initial value is computed before the first item, so it cannot see the pattern's variables. */
  private visitLoop({ source, pattern, initial, update, extract }: Loop): void {
    this.blocks([source, initial]);
    this.scope.block(() => {
      this.visit(pattern);
      this.blocks(extract ? [update, extract] : [update]);
    });
  }

  /** The parentheses of a computed key are no block to gojq: a `def` in them outlives them. */
  private visitPatternEntry({ key, value }: PatternEntry): void {
    this.visit(key.type === 'group' ? key.body : key);
    if (value) this.visit(value);
  }

  private need(span: Span, wanted: Declaration): void {
    if (!this.scope.has(wanted))
      this.report(span, JSON.stringify(wanted), unknownName(wanted, this.scope, span));
  }

  private visitAll(nodes: readonly Node[]): void {
    for (const node of nodes) this.visit(node);
  }

  /** Checks the nodes as one block: each sees what those before it declare, and nothing after them does. */
  private block(nodes: readonly Node[]): void {
    this.scope.block(() => this.visitAll(nodes));
  }

  /** Checks each node as a block of its own. */
  private blocks(nodes: readonly Node[]): void {
    for (const node of nodes) this.block([node]);
  }
}
