// A call as the type checker sees it, and how a message speaks of its arguments.
import { type Advice, advisedLater, write } from '../../../core/advice.ts';
import type { Certainty } from '../../../core/finding.ts';
import type { Span } from '../../../core/span.ts';
import { printable } from '../../../core/wording.ts';
import { asOperand } from '../action-text.ts';
import type { Scope } from './scope.ts';
import { describeType, type Type } from './type.ts';

export interface Argument extends Span {
  readonly type: Type;
  /** A number written in place, which takes on the type of its parameter. */
  readonly isLiteral?: boolean;
}

/** Its span runs from the function's name to its last written argument. */
export interface Call extends Span {
  readonly name: string;
  /** The piped value is the last. */
  readonly args: readonly Argument[];
  readonly types: readonly Type[];
  readonly piped: boolean;
  /** The sparse fields that were tested before the call. */
  readonly tested: readonly string[];
  readonly scope: Scope;
}

export function textOf({ scope }: Call, span: Span): string {
  return printable(scope.textAt(span));
}

/** Whether the argument is just this string, so that a fix can replace it. */
export function isWrittenAs(call: Call, arg: Argument, value: string): boolean {
  return textOf(call, arg) === `"${value}"`;
}

/** The argument's whole text, in parentheses if it needs them. */
export function operandOf({ scope, piped, args }: Call, arg: Argument): string {
  const text = scope.textAt(arg);
  return piped && arg === args.at(-1) ? asOperand(text) : text;
}

/** `(function argument)`, for a message. */
export function applied(call: Call, convert: string, arg: Argument): string {
  return `(${convert} ${printable(operandOf(call, arg))})`;
}

/** The advice to pass the argument through a function, with a fix if the conversion loses nothing. */
export function converted(call: Call, convert: string, arg: Argument, isSafe: boolean): Advice {
  return write(`(${convert} ${operandOf(call, arg)})`, isSafe ? arg : undefined);
}

/** The call and the value that is piped into it. */
export function wholeCall({ start, end, args }: Call): Span {
  return { start: Math.min(start, args.at(-1)?.start ?? start), end };
}

/** Reports an argument that is not what the function wants. */
export function refuse(
  call: Call,
  arg: Argument,
  wanted: string,
  advise: () => Advice,
  certainty?: Certainty,
): false {
  const given = `${textOf(call, arg)} is ${describeType(arg.type)}`;
  const problem = `${call.name} needs ${wanted} here, and ${given}, so the template fails`;
  const subject = [call.name, textOf(call, arg)];
  call.scope.report('wrong-type', { span: arg, certainty, subject, ...advisedLater(problem, advise) });
  return false;
}
