import { type Finding, softened } from '../../../findings/finding.ts';
import { defineRule } from '../../../findings/rule.ts';
import type { TemplateCode } from '../../../kwok/code.ts';
import type { Target } from '../../../kwok/target.ts';
import type { Template } from '../../../languages/template/tree.ts';
import { outlineOf } from '../../../languages/yaml/reader.ts';
import { stagePatching } from '../example.ts';
import { type Fault, type ShapeCheck, shapeCheckFor } from './shapes.ts';
import { Sketch, UNKNOWN } from './sketch.ts';

const notYaml = defineRule({
  id: 'stage/template-yaml',
  severity: 'deny',
  summary: 'A template without actions is not YAML.',
  explanation:
    'KWOK reads what a template prints as YAML. Without actions it always prints the same, so it always fails.',
  bad: stagePatching({ template: 'phase: Failed\n  reason: Evicted' }),
  good: stagePatching({ template: 'phase: Failed\nreason: Evicted' }),
});

/** Checks what a template prints, without running it. */
export function checkOutput(code: TemplateCode, template: Template, target: Target): Finding[] {
  const check = shapeCheckFor(code, target);
  if (!code.text.includes('{{')) return checkFixedOutput(code, template, check);
  return check ? checkRoutes(code, template, check) : [];
}

function checkFixedOutput(code: TemplateCode, { start, end }: Template, check?: ShapeCheck): Finding[] {
  const outline = outlineOf(code.text.slice(start, end));
  const { problem } = outline;
  const fault = problem
    ? { rule: notYaml, offset: problem.offset, message: `not YAML: ${problem.message}` }
    : check?.faultIn(outline);
  return fault ? [report(code, { ...fault, offset: start + fault.offset }, true)] : [];
}

/** Sketches the output along two routes. A fault that both show at one place is certain; any other is softened. */
function checkRoutes(code: TemplateCode, template: Template, check: ShapeCheck): Finding[] {
  const first = new Sketch(code.text, template, 'first');
  const second = first.branches ? new Sketch(code.text, template, 'else') : first;
  const one = faultIn(first, check);
  const other = second === first ? one : faultIn(second, check);
  const fault = one ?? other;
  if (!fault) return [];
  const agree = one?.offset === other?.offset && one?.message === other?.message;
  const unseen = fault.isAbsence && (first.missesBranches || second.missesBranches);
  // A loop that prints `---` twice ends the only document that KWOK reads.
  const mayEndEarly = first.branches && code.text.includes('---', code.text.indexOf('{{'));
  return [report(code, fault, agree && !unseen && !mayEndEarly)];
}

function faultIn(sketch: Sketch, check: ShapeCheck): Fault | undefined {
  if (check.rulesOut?.(sketch.text)) return undefined;
  const outline = outlineOf(sketch.text);
  // What is printed before or within the first word may decide the shape of all that follows.
  const firstUnknown = sketch.text.indexOf(UNKNOWN);
  if (firstUnknown !== -1 && !/[\s[{]/.test(sketch.text.slice(outline.offset, firstUnknown)))
    return undefined;
  const keys = outline.keys.filter(({ name }) => !name.includes(UNKNOWN));
  const complete = outline.complete && !sketch.mayAddLines && keys.length === outline.keys.length;
  const fault = check.faultIn({ ...outline, keys, complete });
  return fault && { ...fault, offset: sketch.sourceOffset(fault.offset) };
}

function report(code: TemplateCode, fault: Fault, certain: boolean): Finding {
  const finding = fault.rule.within(code, fault);
  return certain && !fault.doubtful ? finding : softened(finding);
}
