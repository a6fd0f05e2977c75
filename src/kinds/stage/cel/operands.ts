// Operators and methods on the fields of a kind that CEL's compiler takes for a plain map.
import type { Finding } from '../../../core/finding.ts';
import { type Binary, type Call, type Expression, isOrdering, nodesOf } from '../../../languages/cel/tree.ts';
import type { Problem } from '../../../languages/problem.ts';
import { type Program, typeIn, yieldedType } from './program.ts';
import { wrongOperand } from './rules.ts';

const ARITHMETIC = ['+', '-', '*', '/', '%'];
const STRING_METHODS = ['contains', 'startsWith', 'endsWith', 'matches'];

/** How to make a string go with each other type. A time in the object is a string. */
const CONVERSIONS = new Map([
  ['int', 'int(...) or string(...)'],
  ['double', 'double(...) or string(...)'],
  ['timestamp', 'timestamp(...)'],
  ['duration', 'timestamp(...) or duration(...)'],
]);

export function checkOperands(program: Program): Finding[] {
  return nodesOf(program.tree)
    .flatMap((node) => problemOf(node, program) ?? [])
    .map((problem) => wrongOperand.within(program.code, problem));
}

function problemOf(node: Expression, program: Program): Problem | undefined {
  if (node.type === 'call') return methodProblem(node, program);
  return node.type === 'binary' ? operatorProblem(node, program) : undefined;
}

function operatorProblem(node: Binary, program: Program): Problem | undefined {
  const { operator, left, right } = node;
  const computes = ARITHMETIC.includes(operator.text);
  if (!computes && !isOrdering(node)) return undefined;
  // What has a declared type, the compiler has checked.
  const fields = [left, right].filter(
    (side) => typeIn(program, side).type === 'dyn' && program.paths.has(side),
  );
  if (fields.length === 0) return undefined;
  const [a = '', b = ''] = [left, right].map((side) => yieldedType(program, side).name);
  // A field that is declared a number is an int whenever it is whole.
  const mixesNumbers =
    computes &&
    [a, b].sort().join() === 'double,int' &&
    fields.every((side) => yieldedType(program, side).name === 'int');
  const convert = mixesNumbers
    ? 'double(...)'
    : CONVERSIONS.get(a === 'string' ? b : b === 'string' ? a : '');
  if (convert === undefined) return undefined;
  return {
    span: operator,
    subject: `${a} ${operator.text} ${b}`,
    message: `"${operator.text}" does not take ${a} and ${b}, so this fails; convert one with ${convert}`,
  };
}

function methodProblem({ name, receiver }: Call, program: Program): Problem | undefined {
  if (!receiver || !STRING_METHODS.includes(name.text)) return undefined;
  const type = yieldedType(program, receiver).name;
  if (type !== 'list' && type !== 'map') return undefined;
  return {
    span: name,
    subject: `${type}.${name.text}`,
    message: `${name.text} is for strings, and fails on a ${type}; use in, or .exists(x, ...)`,
  };
}
