import { type Advice, suggestFrom } from '../../core/advice.ts';
import { nearest } from '../../core/nearest.ts';
import { printable, quote, series } from '../../core/wording.ts';
import type { Problem } from '../problem.ts';
import type { Environment, Struct } from './environment.ts';
import { MACRO_USAGE } from './macros.ts';
import type { Overload } from './overloads.ts';
import type { Call, Expression, Name, Select, StructLiteral, Word } from './tree.ts';
import { type CelType, DOUBLE, INT, NULL, STRING, typeName, UINT } from './types.ts';

/** A problem that the checker found. The advice stands apart, so that a host that knows better can replace it. */
export interface TypeProblem extends Problem {
  readonly cause: 'unknown-name' | 'unknown-function' | 'unknown-field' | 'hidden-field' | 'type';
  readonly node: Expression;
  readonly subject: string;
  readonly advice?: Advice | undefined;
  /** The known field that an unknown one is closest to. */
  readonly nearest?: string | undefined;
}

/** More fields than this make too long a message. */
const MOST_LISTED = 8;

const NUMBERS = new Set([INT.name, UINT.name, DOUBLE.name]);

export function unknownName(node: Name, variables: string[]): TypeProblem {
  const message = `unknown variable ${quote(node.name)}`;
  const listed = variables.slice(0, MOST_LISTED).map((name) => printable(name, 16));
  const advice =
    suggestFrom([...variables, 'true', 'false', 'null'], node.name, node) ??
    `use ${series(listed, 'or')}, or put text in quotes`;
  return { cause: 'unknown-name', node, span: node, subject: node.name, message, advice };
}

export function unknownFunction(node: Call, { functions }: Environment): TypeProblem {
  const { text } = node.name;
  const found = { node, span: node.name, subject: `${text}()` };
  const usage = MACRO_USAGE.get(text);
  if (usage) {
    const message = `the macro ${text} is not written like this`;
    return { cause: 'type', ...found, message, advice: `write ${usage}` };
  }
  // Operators are functions too, and no misspelling of a name.
  const names = [...functions.keys(), ...MACRO_USAGE.keys()].filter((name) => /^\w{3}/.test(name));
  const message = `unknown function ${quote(text)}`;
  return { cause: 'unknown-function', ...found, message, advice: suggestFrom(names, text, node.name) };
}

export function unknownStruct(node: StructLiteral, { structs }: Environment): TypeProblem {
  const message = `${quote(node.name)} is no type that can be built with {}`;
  const advice = suggestFrom([...structs.keys()], node.name, undefined);
  return { cause: 'type', node, span: node, subject: `${node.name}{}`, message, advice };
}

export function unknownField(node: Expression, field: Word, { type, fields }: Struct): TypeProblem {
  const names = [...fields.keys()];
  const isListable = names.length > 0 && names.length <= MOST_LISTED;
  const message = `${shown(type)} has no field ${quote(field.text)}`;
  const near = nearest(field.text, names);
  const advice = near ? `did you mean ${near}?` : isListable ? `it has ${series(names, 'and')}` : undefined;
  const subject = `${type.name}.${field.text}`;
  return { cause: 'unknown-field', node, span: field, subject, message, advice, nearest: near };
}

/** The struct may well have the field, but the environment does not say. */
export function hiddenField(node: Select, type: CelType): TypeProblem {
  const message = `the fields of ${type.name} are not declared`;
  return { cause: 'hidden-field', node, span: node.field, subject: type.name, message };
}

export function noFields(node: Select, type: CelType): TypeProblem {
  const { text } = node.field;
  const message = `${shown(type)} has no fields, so no ${quote(text)}`;
  const subject = `${shown(type)}.${text}`;
  return { cause: 'type', node, span: node.field, subject, message, advice: fieldAdvice(text, type) };
}

export function wrongType(node: Expression, found: CelType, wanted: string): TypeProblem {
  const message = `expected ${wanted}, found ${shown(found)}`;
  return { cause: 'type', node, span: node, subject: `${shown(found)} as ${wanted}`, message };
}

export function noOperator(node: Expression, operator: Word, args: CelType[]): TypeProblem {
  const { text } = operator;
  // A conditional's first argument is its condition, which has passed already.
  const operands = text === '?:' ? args.slice(1) : args;
  const message = misfit(text, operands.map(shown));
  const subject = signature(text, false, operands);
  return { cause: 'type', node, span: operator, subject, message, advice: operandAdvice(text, operands) };
}

export function noOverload(node: Call, args: CelType[], overloads: readonly Overload[]): TypeProblem {
  const isMethod = node.receiver !== undefined;
  const subject = signature(node.name.text, isMethod, args);
  const alike = overloads.filter((overload) => overload.isMethod === isMethod);
  const ways = (alike.length > 0 ? alike : overloads).map((way) =>
    signature(way.name, way.isMethod, way.parameters),
  );
  const message = `cannot call ${printable(subject)}`;
  const advice = `call ${printable(series(ways, 'or'), 140)}`;
  return { cause: 'type', node, span: node.name, subject, message, advice };
}

export function typesTooLarge(tree: Expression): TypeProblem {
  const message = 'the types in this expression grow too large to check';
  const advice = 'nest fewer lists and maps';
  return { cause: 'type', node: tree, span: tree, subject: 'size', message, advice };
}

export function typeInVariable(node: Name): TypeProblem {
  const message = `the variable ${quote(node.name)} holds a type, which no variable may`;
  return { cause: 'type', node, span: node, subject: node.name, message, advice: 'name the type itself' };
}

export function unfitIndex(node: Expression, index: Expression): TypeProblem {
  const advice = 'use a string, a number or a bool';
  return { cause: 'type', node, span: index, subject: 'index', message: 'this cannot be an index', advice };
}

function fieldAdvice(field: string, { type }: CelType): string | undefined {
  if (field === 'length' || field === 'size') return 'write .size()';
  return type === 'list' ? 'pick an item with [0], or go through them with .exists(x, ...)' : undefined;
}

function misfit(operator: string, types: string[]): string {
  if (operator === '[]') return `cannot index ${types.join(' with ')}`;
  if (operator === '?:') return `the branches are of different types, ${types.join(' and ')}`;
  return `cannot apply "${operator}" to ${types.join(' and ')}`;
}

function operandAdvice(operator: string, [left, right]: CelType[]): string | undefined {
  if (!left || !right || operator === '[]') return undefined;
  if (operator === 'in')
    return right.name === STRING.name ? 'write text.contains(part), or list the choices in [...]' : undefined;
  if (left === NULL || right === NULL)
    return 'only some types can be null, so test a field with has(a.field), and a key with "key" in map';
  if (left.name === right.name) return undefined;
  const numbers = [left, right].filter(({ name }) => NUMBERS.has(name));
  if (numbers.length === 2)
    return 'make both one type: 1 is an int and 1.0 a double, and int() and double() convert';
  const hasText = left.name === STRING.name || right.name === STRING.name;
  const other = left.name === STRING.name ? right : left;
  return hasText && other.type === 'scalar' ? `convert one side with ${other.name}() or string()` : undefined;
}

function signature(name: string, isMethod: boolean, parameters: readonly CelType[]): string {
  const types = parameters.slice(0, MOST_LISTED).map(shown);
  return `${isMethod ? `${types.shift() ?? ''}.` : ''}${name}(${types.join(', ')})`;
}

function shown(type: CelType): string {
  return printable(typeName(type));
}
