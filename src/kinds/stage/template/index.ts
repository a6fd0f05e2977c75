import type { Finding } from '../../../findings/finding.ts';
import { defineRule } from '../../../findings/rule.ts';
import type { TemplateCode } from '../../../kwok/code.ts';
import type { Target } from '../../../kwok/target.ts';
import { checkNames } from '../../../languages/template/checker.ts';
import { parseTemplate } from '../../../languages/template/parser.ts';
import { stagePatching } from '../example.ts';
import { checkCalls } from './calls.ts';
import { checkOutput } from './output.ts';
import { scopeFor } from './scope.ts';

const doesNotCompile = defineRule({
  id: 'stage/template',
  severity: 'deny',
  summary: 'A template does not compile.',
  explanation:
    'KWOK parses a template as Go `text/template` only when the Stage first runs, and fails every time from then on. ' +
    "It has the functions of Go and Sprig and a few of its own, but not Helm's. An unknown function or variable " +
    'fails even in a branch that never runs, or in a YAML comment.',
  bad: stagePatching({ template: 'message: {{ toYaml .metadata.name }}' }),
  good: stagePatching({ template: 'message: {{ YAML .metadata.name }}' }),
});

/** Compiles a template as KWOK does, then checks what it would do. `extraFunctions` are those of a fork of KWOK. */
export function checkTemplate(
  code: TemplateCode,
  target: Target,
  extraFunctions: ReadonlySet<string>,
): Iterable<Finding> {
  const parsed = parseTemplate(code.text);
  if (!parsed.ok) return [doesNotCompile.within(code, parsed.problem)];
  const problems = checkNames(code.text, parsed.tree, scopeFor(target, extraFunctions));
  if (problems.length > 0) return problems.map((problem) => doesNotCompile.within(code, problem));
  return [...checkCalls(code, parsed.tree, extraFunctions), ...checkOutput(code, parsed.tree, target)];
}
