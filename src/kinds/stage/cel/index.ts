import type { Finding } from '../../../findings/finding.ts';
import { environmentFor } from '../../../kwok/cel-environment.ts';
import type { CelCode } from '../../../kwok/code.ts';
import type { Target } from '../../../kwok/target.ts';
import { check } from '../../../languages/cel/checker.ts';
import { parse } from '../../../languages/cel/parser.ts';
import { explain } from './advice.ts';
import { checkDurations } from './durations.ts';
import { checkResult } from './result.ts';
import { doesNotCompile } from './rules.ts';

/** Whether KWOK can compile the expression, and then whether it can use what that yields. */
export function* checkCel(code: CelCode, target: Target): Iterable<Finding> {
  const parsed = parse(code.text);
  if (!parsed.ok) {
    yield doesNotCompile.within(code, parsed.problem);
    return;
  }
  const program = { code, tree: parsed.tree, ...check(parsed.tree, environmentFor(target.typed)) };
  if (program.problems.length > 0) {
    for (const problem of explain(program, target)) yield doesNotCompile.within(code, problem);
    return;
  }
  yield* checkResult(program);
  yield* checkDurations(program);
}
