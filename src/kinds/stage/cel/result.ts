import { certainIf, type Finding, type Rule } from '../../../core/finding.ts';
import { printable, quote } from '../../../core/wording.ts';
import type { CelCode } from '../../../kwok/code.ts';
import { type Call, type Expression, nodesOf } from '../../../languages/cel/tree.ts';
import { typeName } from '../../../languages/cel/types.ts';
import type { Problem } from '../../../languages/problem.ts';
import { DURATION_FIX, isDuration } from '../timing.ts';
import { type Program, typeIn, yieldedType } from './program.ts';
import {
  delayInNanoseconds,
  delayIsNoDuration,
  malformedDuration,
  selectorIsNoBool,
  weightIsNoNumber,
} from './rules.ts';

interface Use {
  readonly rule: Rule;
  /** The types that KWOK takes, and how a message sums them up. */
  readonly takes: readonly string[];
  readonly wanted: string;
  /** By the name of the type found. */
  readonly fixes: Readonly<Record<string, string>>;
  readonly usualFix: string;
}

const NUMBERS = ['int', 'uint', 'double'];

const USES: Record<CelCode['use'], Use> = {
  selector: {
    rule: selectorIsNoBool,
    takes: ['bool'],
    wanted: 'a bool',
    fixes: {
      string: 'compare it, as in ... == "value"',
      list: 'write size(...) > 0, or use .exists(x, ...)',
    },
    usualFix: 'compare it with something, or test a field with has(...)',
  },
  weight: {
    rule: weightIsNoNumber,
    takes: [...NUMBERS, 'bool', 'duration'],
    wanted: 'a number',
    fixes: { string: 'wrap it in int(...)', list: 'count it with size(...)', map: 'count it with size(...)' },
    usualFix: 'make it an int',
  },
  delay: {
    rule: delayIsNoDuration,
    takes: [...NUMBERS, 'duration', 'string'],
    wanted: 'a duration',
    fixes: { timestamp: 'subtract Now() to wait until then' },
    usualFix: 'write one such as duration("5s")',
  },
};

/** Refuses only when every branch is certain to fail; any lesser case is a warning. */
export function* checkResult(program: Program): Iterable<Finding> {
  const { code, tree } = program;
  const branches = branchesOf(tree);
  const problems = branches.flatMap((branch) => resultProblem(program, branch) ?? []);
  if (problems[0]) {
    const isCertain =
      problems.length === branches.length &&
      branches.every((branch) => keepsItsType(branch) && typeIn(program, branch).type !== 'dyn');
    yield USES[code.use].rule.within(code, { ...problems[0], certainty: certainIf(isCertain) });
  }

  const number =
    code.use === 'delay' &&
    branches.find((branch) => isNonZeroNumber(program, branch) && !countsNanoseconds(branch));
  if (number) {
    const message =
      'KWOK reads a number here as nanoseconds; write duration("5s"), or duration(string(n) + "ms")';
    yield delayInNanoseconds.within(code, { span: number, message });
  }
}

export function checkDurations({ code, tree }: Program): Finding[] {
  return nodesOf(tree)
    .filter((node): node is Call => node.type === 'call' && node.name.text === 'duration')
    .flatMap(({ args }) => args)
    .flatMap((argument) => durationProblem(argument) ?? [])
    .map((problem) => malformedDuration.within(code, problem));
}

/** Set when the node is literal text that is no duration. */
function durationProblem(node: Expression): Problem | undefined {
  if (node.type !== 'literal' || node.scalar !== 'string' || isDuration(node.value)) return undefined;
  return { span: node, message: `${quote(node.value)} is no duration; ${DURATION_FIX}` };
}

function branchesOf(node: Expression): Expression[] {
  return node.type === 'conditional' ? [...branchesOf(node.whenTrue), ...branchesOf(node.whenFalse)] : [node];
}

function resultProblem(program: Program, branch: Expression): Problem | undefined {
  const { use } = program.code;
  const { takes, wanted, fixes, usualFix } = USES[use];
  const type = yieldedType(program, branch);
  if (type.type === 'dyn' || type.type === 'variable') return undefined;
  if (takes.includes(type.name)) return use === 'delay' ? durationProblem(branch) : undefined;
  const problem = `a ${use} must be ${wanted}, but this is of type ${printable(typeName(type))}`;
  return { span: branch, subject: typeName(type), message: `${problem}; ${fixes[type.name] ?? usualFix}` };
}

/** With factors of a million or more, as in `n * 1000 * 1000`, or with a duration, the author knows the unit. */
function countsNanoseconds(node: Expression): boolean {
  let factor = 1;
  for (const part of nodesOf(node)) {
    if (part.type === 'call' && part.name.text === 'duration') return true;
    if (part.type === 'literal' && NUMBERS.includes(part.scalar)) factor *= Math.max(1, Number(part.value));
  }
  return factor >= 1e6;
}

function isNonZeroNumber(program: Program, node: Expression): boolean {
  return (
    NUMBERS.includes(yieldedType(program, node).name) &&
    !(node.type === 'literal' && Number(node.value) === 0)
  );
}

/**
 * Whether the value is sure to be of the type that the checker gave it. What is taken out of a collection
 * built in the expression may not be: `([1] + dyn([true]))[1]` is typed int.
 */
function keepsItsType(node: Expression): boolean {
  let source = node;
  while (source.type === 'select' || source.type === 'index') source = source.operand;
  return source === node || source.type === 'name';
}
