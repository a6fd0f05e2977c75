import type { Problem } from '../problem.ts';
import { check } from './checker.ts';
import { parse } from './parser/program.ts';
import type { Environment } from './scope.ts';
import type { Program } from './tree.ts';

export type Compiled =
  | { readonly ok: true; readonly tree: Program }
  | { readonly ok: false; readonly problems: readonly Problem[] };

/**
 * Parses and checks, and evaluates nothing. It succeeds where gojq's Parse and Compile do, with two exceptions:
 * nesting and length have limits, and a `def` or `label` in the argument of `debug(...)` ends there, while gojq lets it leak.
 */
export function compile(text: string, environment: Environment): Compiled {
  const parsed = parse(text);
  if (!parsed.ok) return { ok: false, problems: [parsed.problem] };
  const problems = check(parsed.tree, environment);
  return problems.length === 0 ? parsed : { ok: false, problems };
}
