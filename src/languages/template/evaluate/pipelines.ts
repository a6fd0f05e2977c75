// Evaluates what stands inside an action.
import { spend } from '../../../core/budget.ts';
import { pointAt, type Span } from '../../../core/span.ts';
import { printable } from '../../../core/wording.ts';
import { floatValue, integerValue } from '../../go/numerals.ts';
import { unsupported } from '../../run-errors.ts';
import type { Signature } from '../signature.ts';
import type {
  Chain,
  Command,
  Field,
  FunctionName,
  NumberLiteral,
  Operand,
  Pipeline,
  Variable,
} from '../tree.ts';
import { type Argument, call, type Callable, checkCount, type Implementation } from './call.ts';
import { fail, WrongArgument } from './errors.ts';
import { noSuchField, notAFunction, type Source, unwrapped, wrongArgument } from './explain.ts';
import { methodOf } from './functions/methods.ts';
import { Stack } from './stack.ts';
import { Dict, isTrue, type Result, type Value } from './value.ts';

/** What the program that runs a template gives it. */
export interface Environment extends Source {
  /** The name under which the template itself is defined. */
  readonly name: string;
  signatureOf(name: string): Signature | undefined;
  implementationOf(name: string): Implementation | undefined;
}

/** An argument as written, or the result of the command before the pipe. */
type Input = Operand | { readonly type: 'piped'; readonly from: Command; readonly value: Result };

/** JavaScript passes arguments on its stack. */
const MAX_ARGUMENTS = 10_000;

export class Evaluator {
  /** The node that is running, to which an error belongs. */
  running: Span = pointAt(0);
  readonly stack = new Stack();

  constructor(private readonly environment: Environment) {}

  pipeline({ commands, targets, reassigns }: Pipeline, dot: Result): Result {
    let value: Result;
    let from: Command | undefined;
    for (const command of commands) {
      const inputs: readonly Input[] = from
        ? [...command.args, { type: 'piped', from, value }]
        : command.args;
      this.running = command;
      if (command.head.type === 'nil')
        fail('nil can only be an argument; to print a null, write null without braces');
      // A null comes out of a command as a missing value.
      value = this.operand(command.head, dot, inputs) ?? undefined;
      from = command;
    }
    for (const { name } of targets) {
      if (reassigns) this.stack.assign(name, value);
      else this.stack.declare(name, value);
    }
    return value;
  }

  private operand(node: Input, dot: Result, inputs: readonly Input[] = []): Result {
    if (node.type === 'piped') return node.value;
    spend();
    this.running = node;
    if (node.type === 'function') return this.callFunction(node, dot, inputs);
    if ('fields' in node && node.fields.length > 0) return this.path(node, dot, inputs);
    if (inputs.length > 0) fail(notAFunction(this.environment, node));
    switch (node.type) {
      case 'pipeline':
        return this.pipeline(node, dot);
      case 'number':
        return constant(node);
      case 'character':
        return BigInt(node.codePoint);
      case 'string':
      case 'boolean':
        return node.value;
      case 'nil':
        return undefined;
      default:
        return this.startOf(node, dot);
    }
  }

  private startOf(node: Field | Variable | Chain, dot: Result): Result {
    if (node.type === 'chain') return this.operand(node.operand, dot);
    return node.type === 'variable' ? this.stack.read(node.name) : dot;
  }

  private path(node: Field | Variable | Chain, dot: Result, inputs: readonly Input[]): Result {
    let value = this.startOf(node, dot);
    this.running = node;
    spend(node.fields.length);
    for (const [at, name] of node.fields.entries()) {
      if (value === undefined) break;
      const given = at === node.fields.length - 1 ? inputs : [];
      const method = methodOf(value, name);
      if (method) value = this.call({ name, start: node.start, end: node.end }, method, dot, given);
      else if (!(value instanceof Dict)) fail(noSuchField(this.environment, node, at, value));
      else if (given.length > 0) fail(notAFunction(this.environment, node));
      else value = value.get(name);
    }
    return value;
  }

  private callFunction(node: FunctionName, dot: Result, inputs: readonly Input[]): Result {
    const { name } = node;
    const signature = this.environment.signatureOf(name);
    if (signature && (name === 'and' || name === 'or')) {
      checkCount(name, signature, inputs.length);
      let value: Result;
      for (const input of inputs) {
        value = this.operand(input, dot);
        if (isTrue(value ?? null) === (name === 'or')) break;
      }
      return value;
    }
    const implementation = this.environment.implementationOf(name);
    if (!signature || !implementation) return unsupported(`the template function ${printable(name)}`);
    return this.call(node, { signature, implementation }, dot, inputs);
  }

  private call(
    callee: Span & { readonly name: string },
    callable: Callable,
    dot: Result,
    inputs: readonly Input[],
  ): Value {
    const { name } = callee;
    checkCount(name, callable.signature, inputs.length);
    if (inputs.length > MAX_ARGUMENTS) unsupported(`a call past the limit of ${MAX_ARGUMENTS} arguments`);
    const args = inputs.map((input): Argument => ({
      value: this.operand(input, dot),
      isLiteral: input.type === 'number' || input.type === 'character',
    }));
    this.running = callee;
    try {
      return call(callable, args);
    } catch (error) {
      if (!(error instanceof WrongArgument)) throw error;
      const culprit = inputs[args.findIndex(({ value }) => (value ?? null) === error.value)];
      return this.refuse(name, error, culprit?.type === 'piped' ? culprit.from : culprit, dot);
    }
  }

  /** Says why `name` cannot take a value, and where that came from. */
  refuse(name: string, wrong: WrongArgument, written: Operand | Command | undefined, dot: Result): never {
    const node = written && unwrapped(written);
    const start = node?.type === 'field' || node?.type === 'variable' ? this.startOf(node, dot) : undefined;
    return fail(wrongArgument(this.environment, name, wrong, node, start));
  }
}

function constant({ text }: NumberLiteral): Value {
  spend(text.length);
  const value = integerValue(text) ?? floatValue(text) ?? unsupported('a complex number');
  return typeof value === 'bigint' && value >= 2n ** 63n ? fail(`${text} overflows an int`) : value;
}
