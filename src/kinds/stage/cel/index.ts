import type { Finding } from '../../../core/finding.ts';
import { environmentFor } from '../../../kwok/cel-environment.ts';
import type { CelCode } from '../../../kwok/code.ts';
import { check } from '../../../languages/cel/checker.ts';
import { parse } from '../../../languages/cel/parser.ts';
import { CodeFindings } from '../code-findings.ts';
import type { StageContext } from '../context.ts';
import { Terms } from '../terms.ts';
import { explain } from './advice.ts';
import { checkGuards } from './guards.ts';
import { checkOperands } from './operands.ts';
import { PathChecker } from './path-checker.ts';
import { checkDurations, checkResult } from './result.ts';
import { doesNotCompile } from './rules.ts';

/** Whether KWOK can compile the expression, and then whether it can use what that yields. */
export function* checkCel(code: CelCode, context: StageContext, terms = new Terms()): Iterable<Finding> {
  const parsed = parse(code.text);
  if (!parsed.ok) {
    yield doesNotCompile.within(code, parsed.problem);
    return;
  }
  const { tree } = parsed;
  const { target } = context;
  const findings = new CodeFindings(code);
  const checker = new PathChecker(findings, context);
  const program = { code, tree, paths: checker.paths, ...check(tree, environmentFor(target.typed)) };
  checker.follow(tree);
  if (program.problems.length > 0) {
    for (const problem of explain(program, target)) yield doesNotCompile.within(code, problem);
    return;
  }
  if (code.use === 'selector' && findings.all.length === 0) checker.addTerms(tree, terms);
  yield* findings.all;
  if (code.use === 'selector') yield* checkGuards(program, context, terms.proven);
  if (!target.typed) yield* checkOperands(program);
  yield* checkResult(program);
  yield* checkDurations(program);
}
