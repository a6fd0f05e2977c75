// To read a key that is not there is an error in CEL. In a selector, that keeps every Stage from the object.
import { type Advice, advisedLater } from '../../../core/advice.ts';
import { spend } from '../../../core/budget.ts';
import type { Finding } from '../../../core/finding.ts';
import { replace } from '../../../core/fix.ts';
import { pointAt } from '../../../core/span.ts';
import { printable, quote } from '../../../core/wording.ts';
import { BUILT_IN_GROUPS } from '../../../kubernetes/schema/built-in-groups.ts';
import { isGoType, type Schema } from '../../../kubernetes/schema/schema.ts';
import { isAlwaysLabelled } from '../../../kubernetes/schema/supplement.ts';
import { childrenOf, type Expression, isOrdering, nodesOf } from '../../../languages/cel/tree.ts';
import { chargeForProblem } from '../../../languages/problem.ts';
import type { StageContext } from '../context.ts';
import { fieldOf, type TypedPath } from '../typed-path.ts';
import { constantOf, type Program } from './program.ts';
import { unguardedKey } from './rules.ts';

const OPTIONAL_METADATA = /^(?:labels|annotations|finalizers|ownerReferences|deletion\w+|generateName)$/;
const METADATA_MAP = /^\.metadata\.(labels|annotations)$/;

/** Beside the paths that a test proves to be there: it chooses some objects among all, or asks for a later status. */
const [CHOSEN, IN_LATER_STATE] = ['chosen', 'in a later state'];

/** One step of a path: `owner.name`, `owner["name"]`, `has(owner.name)` or `"name" in owner`. */
interface Step {
  readonly owner: Expression;
  readonly from: TypedPath;
  readonly name: string;
  readonly path: string;
  /** Whether it only asks if the key is there. */
  readonly isTest: boolean;
}

/** `proven` is what the earlier CEL terms have shown, and this one adds to it. */
export function checkGuards(program: Program, context: StageContext, proven: Set<string>): Finding[] {
  const guards = new Guards(program, context);
  if (!context.selection.isByChoice) guards.visit(program.tree, program.tree, [proven]);
  for (const fact of guards.proves(program.tree, true)) proven.add(fact);
  return [...guards.findings.values()];
}

class Guards {
  /** By the path that may be absent. */
  readonly findings = new Map<string, Finding>();

  constructor(
    private readonly program: Program,
    private readonly context: StageContext,
  ) {}

  /** `test` is the comparison or the like that `node` is part of. `known` holds what the tests around it prove. */
  visit(node: Expression, test: Expression, known: readonly ReadonlySet<string>[]): void {
    spend();
    if (node.type === 'logical') {
      // The order does not matter: CEL drops an error if another operand settles the result.
      const inner = [...known, new Set(this.proves(node, node.operator === '&&'))];
      for (const operand of node.operands) this.visit(operand, operand, inner);
    } else if (node.type === 'conditional') {
      this.visit(node.condition, node.condition, known);
      this.visit(node.whenTrue, test, [...known, new Set(this.proves(node.condition, true))]);
      this.visit(node.whenFalse, test, [...known, new Set(this.proves(node.condition, false))]);
    } else {
      const steps = this.stepsTo(node);
      const absent = steps.find((step) => !step.isTest && this.mayBeAbsent(step, known));
      if (absent) this.report(absent, steps, test);
      else for (const child of childrenOf(node)) this.visit(child, test, known);
    }
  }

  /** What holds when `node` has this outcome. */
  proves(node: Expression, outcome: boolean): string[] {
    spend();
    if (node.type === 'unary') return this.proves(node.operand, !outcome);
    if (node.type === 'logical') {
      const facts = node.operands.map((operand) => this.proves(operand, outcome));
      if (outcome === (node.operator === '&&')) return facts.flat();
      const each = facts.map((some) => new Set(some));
      return [...(each[0] ?? [])].filter((fact) => each.every((some) => some.has(fact)));
    }
    const operator = node.type === 'binary' ? node.operator.text : undefined;
    if (
      node.type === 'binary' &&
      typeof constantOf(node.right) === 'boolean' &&
      this.stepAt(node.left)?.isTest
    )
      return this.proves(node.left, outcome === (constantOf(node.right) === (operator === '==')));
    if (outcome === (operator === '!=')) return [];
    const step = this.stepAt(node);
    return [...(step?.isTest ? [step.path] : []), ...this.narrowingBy(node, step)];
  }

  /** A test that can fail itself narrows nothing. */
  private narrowingBy(test: Expression, own: Step | undefined): string[] {
    const nodes = nodesOf(test);
    spend(nodes.length);
    const steps = nodes.flatMap((node) => this.stepAt(node) ?? []);
    if (!own?.isTest && steps.some((step) => !step.isTest && this.mayBeAbsent(step, []))) return [];
    if (nodes.some((node) => constantOf(node) === 'Pending')) return [];
    const paths = steps.map(({ path }) => path);
    if (paths.some((path) => path.startsWith('.status.'))) return [IN_LATER_STATE];
    return paths.some((path) => /^\.spec\.|^\.metadata\.(?:name|owner|\w+\[)/.test(path)) ? [CHOSEN] : [];
  }

  private mayBeAbsent({ from, name, path }: Step, known: readonly ReadonlySet<string>[]): boolean {
    spend(known.length / 8);
    const { target, input, selection } = this.context;
    const has = (fact: string): boolean => known.some((facts) => facts.has(fact));
    if (has(path)) return false;
    // An earlier Stage often leaves an annotation, and seldom a label.
    const isLate = selection.isByState || has(IN_LATER_STATE);
    const map = METADATA_MAP.exec(from.text ?? '')?.[1];
    if (map)
      return (
        !has(CHOSEN) && !(isLate && map === 'annotations') && !name.startsWith('kubernetes.io/metadata.')
      );
    // In a Pod or a Node, CEL gives a field that is not set its zero value.
    if (target.typed) return false;
    if (from.text === '.metadata') {
      const isLabelled = name === 'labels' && input.type === 'object' && isAlwaysLabelled(input.name);
      return OPTIONAL_METADATA.test(name) && !isLabelled && !(selection.isByState && name !== 'labels');
    }
    if (path === '.status')
      return !selection.isByState && !BUILT_IN_GROUPS.has(target.group) && isOptional(from.schema, name);
    const isInBuiltInStatus =
      path.startsWith('.status.') && from.isAlwaysSet === true && isGoType(from.schema);
    return isInBuiltInStatus && !isLate && isOptional(from.schema, name);
  }

  private stepAt(node: Expression): Step | undefined {
    const [owner, name] = partsOf(node) ?? [];
    const from = owner && this.program.paths.get(owner);
    if (!from?.isPlain || typeof name !== 'string' || !owner) return undefined;
    const path = fieldOf(from, name)?.text;
    return path === undefined
      ? undefined
      : { owner, from, name, path, isTest: node.type === 'has' || node.type === 'binary' };
  }

  /** From `self` on. */
  private stepsTo(node: Expression): Step[] {
    const steps: Step[] = [];
    for (let step = this.stepAt(node); step; step = this.stepAt(step.owner)) steps.unshift(step);
    spend(steps.length);
    return steps;
  }

  private report(absent: Step, steps: readonly Step[], test: Expression): void {
    if (this.findings.has(absent.path)) return;
    chargeForProblem();
    const map = METADATA_MAP.exec(absent.from.text ?? '')?.[1];
    const what = map ? `the ${map.slice(0, -1)} ${quote(absent.name)}` : printable(absent.path.slice(1));
    const problem = `this fails on an object without ${what}, and then no Stage plays on that object`;
    const reads = steps.slice(steps.indexOf(absent)).filter(({ isTest }) => !isTest);
    const explanation = advisedLater(problem, () => this.advice(reads, test));
    const span = steps.findLast(({ isTest }) => isTest)?.owner ?? test;
    const { path } = absent;
    this.findings.set(path, unguardedKey.within(this.program.code, { span, subject: path, ...explanation }));
  }

  private advice(steps: readonly Step[], test: Expression): Advice {
    const guards = steps.map(({ owner, from, name }) => {
      const text = this.program.code.text.slice(owner.start, owner.end);
      const isField = from.schema.type !== 'map' && /^[A-Za-z_]\w*$/.test(name);
      return isField ? `has(${text}.${name})` : `${JSON.stringify(name)} in ${text}`;
    });
    const all = guards.join(' && ');
    // Whether an absent value is less than another, or what a branch gives without it, only the author knows.
    const isSure = test.type !== 'conditional' && !isOrdering(test);
    const [before, after] = [pointAt(test.start), pointAt(test.end)];
    if (!acceptsAbsence(test))
      return {
        words: `write ${printable(all, 160)} && before the test`,
        fix: isSure ? replace(before, `${all} && `) : [],
      };
    const none = guards.length === 1 && all.startsWith('has(') ? `!${all}` : `!(${all})`;
    const fix = isSure ? [...replace(before, `(${none} || `), ...replace(after, ')')] : [];
    return { words: `write (${printable(none, 160)} || ...) around the test`, fix };
  }
}

function partsOf(node: Expression): readonly [owner: Expression, key: unknown] | undefined {
  if (node.type === 'select' || node.type === 'has') return [node.operand, node.field.text];
  if (node.type === 'index') return [node.operand, constantOf(node.index)];
  return node.type === 'binary' && node.operator.text === 'in'
    ? [node.right, constantOf(node.left)]
    : undefined;
}

function isOptional(owner: Schema, name: string): boolean {
  if (owner.type !== 'object') return false;
  const { alwaysSet = [], required = [], defaults } = owner;
  return !alwaysSet.includes(name) && !required.includes(name) && !defaults?.has(name);
}

/** Whether the test seems meant to pass where the value is absent, as it would for an empty one or 0. */
function acceptsAbsence(test: Expression): boolean {
  if (test.type === 'unary') return !acceptsAbsence(test.operand);
  if (test.type === 'comprehension') return test.macro === 'all';
  if (test.type !== 'binary') return false;
  const { operator, right } = test;
  const isZero = right.type === 'literal' && !constantOf(right);
  return isZero ? ['==', '<=', '>='].includes(operator.text) : ['!=', '<', '<='].includes(operator.text);
}
