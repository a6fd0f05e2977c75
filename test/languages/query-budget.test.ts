import { expect, test } from 'vitest';
import { Budget, BudgetExceeded, withBudget } from '../../src/core/budget.ts';
import { check } from '../../src/languages/cel/checker.ts';
import { environmentWith } from '../../src/languages/cel/environment.ts';
import { parse } from '../../src/languages/cel/parser.ts';
import { compile as compileJq } from '../../src/languages/jq/checker.ts';

const STANDARD = environmentWith({ variables: {}, functions: [], typeNames: {}, structs: {} });

function compileCel(text: string) {
  const parsed = parse(text);
  return parsed.ok ? check(parsed.tree, STANDARD).problems : [parsed.problem];
}

test.each([
  ['jq tokens', compileJq, `${'.a, '.repeat(10_000)}.`],
  ['jq escapes', compileJq, `"${'\\n'.repeat(20_000)}"`],
  ['CEL tokens', compileCel, `[${'1, '.repeat(10_000)}]`],
  ['CEL types', compileCel, `[1]${'.map(x, {x: x})'.repeat(10)}.all(x, ${'x == x && '.repeat(20)}true)`],
])('%s draw on the budget', (_, compileText, text) => {
  const budget = new Budget({ steps: 10_000, bytes: Infinity });
  expect(() => withBudget(budget, () => compileText(text))).toThrow(BudgetExceeded);
});

test('padding a CEL expression lets its types take no more memory', () => {
  const text = `"${'a'.repeat(99_000)}" == "" || [1]${'.map(x,{x:x})'.repeat(30)} == []`;
  const problems = withBudget(new Budget({ steps: 1_000_000, bytes: 1_000_000 }), () => compileCel(text));
  expect(problems).toMatchObject([{ message: 'the types in this expression grow too large to check' }]);
});
