// The types of pipelines, commands and operands.
import { spend } from '../../../core/budget.ts';
import { certainIf } from '../../../core/finding.ts';
import { type Span, spanOf } from '../../../core/span.ts';
import { printable } from '../../../core/wording.ts';
import type { Command, FunctionName, NumberLiteral, Operand, Pipeline, Target } from '../tree.ts';
import { checkArguments } from './arguments.ts';
import type { Argument, Call } from './call.ts';
import { checkComparison } from './comparisons.ts';
import { typeOfField, typeOfFields } from './fields.ts';
import { literal, stringOf } from './printed.ts';
import { resultOf } from './results.ts';
import type { Scope } from './scope.ts';
import { formatted } from './times.ts';
import { ANY, OPAQUE, type Type } from './type.ts';

/** The value of a pipeline, which is also given to the variables that it sets. */
export function typeOfPipeline(pipeline: Pipeline, scope: Scope): Type {
  const reads = scope.analysis.itemReads;
  const { testing, tested } = scope;
  // A variable may hold the result of a test, for use in a later condition.
  scope.testing ||= pipeline.targets.length > 0;
  const type = typeOfCommands(pipeline, scope);
  const varies = scope.analysis.itemReads > reads;
  for (const target of pipeline.targets) {
    // `set` and its like are called for their effect, and give a map.
    bind(pipeline, target, type, varies, scope, type.type === 'map' ? undefined : target);
  }
  scope.testing = testing;
  if (!testing) scope.tested = tested;
  return type;
}

export function typeOfCommands({ commands }: Pipeline, scope: Scope): Type {
  let piped: Argument | undefined;
  for (const command of commands) {
    piped = { type: typeOfCommand(command, piped, scope), start: commands[0].start, end: command.end };
  }
  return piped?.type ?? ANY;
}

export function bind(
  { reassigns }: Pipeline,
  target: Target,
  type: Type,
  varies: boolean,
  scope: Scope,
  span?: Span,
): void {
  const { name } = target;
  if (reassigns && scope.assign(name, type)) return;
  if (reassigns) reportUndeclared(target, scope);
  const isTime = type.type === 'time' || (type.type === 'string' && type.sample !== undefined);
  scope.declare(name, isTime ? { ...type, variable: name } : type, varies, span);
}

function typeOfCommand({ head, args }: Command, piped: Argument | undefined, scope: Scope): Type {
  if (head.type === 'function') return typeOfCall(head, args, piped, scope);
  if (args.length === 0 && !piped) return typeOfOperand(head, scope);

  const given = args.map((arg) => typeOfOperand(arg, scope));
  const last = 'fields' in head ? head.fields.at(-1) : undefined;
  const owner =
    'fields' in head && last !== undefined
      ? typeOfOperand({ ...head, fields: head.fields.slice(0, -1), end: head.end - last.length - 1 }, scope)
      : undefined;
  if (owner?.type === 'time' && last === 'Format') return formatted(given[0] ?? piped?.type, head, scope);
  if (owner?.type === 'time' && last === 'Add' && given[0]?.type === 'string') {
    const message =
      'Add takes nanoseconds and not a string, so the template fails; write now | dateModify "+5s"';
    scope.report('wrong-type', { span: head, message });
  }
  // It may be a method.
  if (owner && last && owner.type !== 'map')
    return typeOfField(owner, last, { start: head.end - last.length - 1, end: head.end }, scope);
  const text = printable(scope.textAt(head));
  const isFunction = last !== undefined && scope.analysis.environment.signature(last);
  const advice = isFunction ? `write ${last} with no dot` : 'put the function first, as in eq .a "b"';
  const message = `${text} is not a function and takes no arguments, so the template fails; ${advice}`;
  scope.report('wrong-type', { span: head, certainty: certainIf(!owner?.optional), message });
  return ANY;
}

function typeOfOperand(node: Operand, scope: Scope): Type {
  spend();
  switch (node.type) {
    case 'field':
      return typeOfFields(scope.readDot(), node, scope);
    case 'variable': {
      const type = scope.read(node.name);
      if (!type) reportUndeclared(node, scope);
      return typeOfFields(type ?? ANY, node, scope);
    }
    case 'chain':
      return typeOfFields(typeOfOperand(node.operand, scope), node, scope);
    case 'function':
      return typeOfCall(node, [], undefined, scope);
    case 'pipeline':
      return typeOfPipeline(node, scope);
    case 'string':
      return stringOf(literal(node.value));
    case 'number':
      return typeOfNumber(node);
    case 'character':
      return { type: 'int', literal: String(node.codePoint) };
    case 'boolean':
      return { type: 'bool', literal: String(node.value) };
    case 'nil':
      return { type: 'nil' };
  }
}

/** Only the plain ways to write a number are followed. */
function typeOfNumber({ text }: NumberLiteral): Type {
  if (/^(?:0|-?[1-9]\d{0,14})$/.test(text)) return { type: 'int', literal: text };
  if (!/^-?\d+\.\d+$/.test(text)) return ANY;
  return { type: 'float64', literal: /^-?\d{1,6}\.\d{1,4}$/.test(text) ? String(Number(text)) : undefined };
}

function typeOfCall(
  name: FunctionName,
  operands: readonly Operand[],
  piped: Argument | undefined,
  scope: Scope,
): Type {
  const { inBranch, testing, tested } = scope;
  // These stop at the first argument that settles the result, so each argument guards the next.
  const shortCircuits = name.name === 'and' || name.name === 'or';
  scope.testing ||= shortCircuits;
  const args = operands.map((node): Argument => {
    const type = typeOfOperand(node, scope);
    scope.inBranch ||= shortCircuits;
    return { type, start: node.start, end: node.end, isLiteral: node.type === 'number' };
  });
  if (piped) args.push(piped);
  scope.inBranch = inBranch;
  scope.testing = testing;
  if (!testing) scope.tested = tested;

  const { environment } = scope.analysis;
  const types = args.map(({ type }) => type);
  const own = environment.call(name, types);
  const signature = environment.signature(name.name);
  // In `not eq a b`, the inner call is reported for its missing arguments, and the rest follows from that.
  const lacksParentheses = operands.some(
    (node) => node.type === 'function' && environment.signature(node.name)?.parameters.length,
  );
  if (!signature || lacksParentheses) return OPAQUE;
  const { start } = name;
  const { end } = operands.at(-1) ?? name;
  const call: Call = { name: name.name, start, end, args, types, piped: Boolean(piped), tested, scope };
  return checkArguments(call, signature) && checkComparison(call)
    ? (own ?? resultOf(call, signature))
    : OPAQUE;
}

/** Go's parser lets `=` declare a variable, and lets an `else` see those of the branch before it. */
function reportUndeclared({ name, start }: Target, scope: Scope): void {
  const variable = printable(name);
  const message = `${variable} is not declared when this runs, so the template fails; declare it first with ${variable} :=`;
  scope.report('undefined-variable', { span: spanOf(name, start), message });
}
