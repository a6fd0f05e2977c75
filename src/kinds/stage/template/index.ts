import { defineRule, type Finding } from '../../../core/finding.ts';
import type { Span } from '../../../core/span.ts';
import type { TemplateCode } from '../../../kwok/code.ts';
import { checkNames } from '../../../languages/template/checker.ts';
import { parseTemplate } from '../../../languages/template/parser.ts';
import type { StageContext } from '../context.ts';
import { stagePatching } from '../example.ts';
import { namesFor } from './functions.ts';
import { checkReads } from './reads.ts';
import { checkWrites } from './routes.ts';
import type { EarlierSteps } from './steps.ts';

const doesNotCompile = defineRule({
  id: 'stage/template',
  severity: 'deny',
  fixable: true,
  summary: 'A template does not compile.',
  explanation:
    'KWOK parses a template as Go `text/template` only when the Stage first runs, and fails every time from then on. ' +
    "It has the functions of Go and Sprig and a few of its own, but not Helm's. An unknown function or variable " +
    'fails even in a branch that never runs, or in a YAML comment.',
  bad: stagePatching({ template: 'message: {{ toYaml .metadata.name }}' }),
  good: stagePatching({ template: 'message: {{ YAML .metadata.name }}' }),
});

/** Compiles a template as KWOK does, then checks what it reads and what it writes. It runs nothing. */
export function checkTemplate(code: TemplateCode, context: StageContext, earlier?: EarlierSteps): Finding[] {
  const parsed = parseTemplate(code.text);
  if (!parsed.ok) return [doesNotCompile.within(code, parsed.problem)];
  const names = namesFor(context.target, context.settings.templateFunctions, code.text);
  const problems = checkNames(code.text, parsed.tree, names);
  if (problems.length > 0) return problems.map((problem) => doesNotCompile.within(code, problem));
  const reads = earlier && new Map<string, Span>();
  const { findings, output } = checkReads(code, parsed.tree, context, reads);
  const stale = reads ? earlier.check(code, reads, output) : [];
  return [...findings, ...stale, ...checkWrites(code, output, context)].sort(
    (a, b) => offsetOf(a) - offsetOf(b),
  );
}

function offsetOf({ span }: Finding): number {
  return span?.start ?? 0;
}
