import { softened, type Finding } from '../../../findings/finding.ts';
import { defineRule } from '../../../findings/rule.ts';
import type { Template } from '../../../languages/template/tree.ts';
import { outlineOf } from '../../../languages/yaml/reader.ts';
import type { TemplateCode } from '../code.ts';
import { stagePatching } from '../example.ts';
import type { Target } from '../target.ts';
import { shapeCheckFor, type Fault, type ShapeCheck } from './shapes.ts';
import { Sketch, UNKNOWN } from './sketch.ts';

const notYaml = defineRule({
  id: 'stage/template-yaml',
  severity: 'deny',
  summary: 'A template without actions is not YAML',
  explanation:
    'KWOK reads what a template prints as YAML. Without actions it always prints the same, so it always fails.',
  bad: stagePatching({ template: 'phase: Failed\n  reason: Evicted' }),
  good: stagePatching({ template: 'phase: Failed\nreason: Evicted' }),
});

/**
 * Checks what a template prints. Nothing is run: the output is sketched along two routes through its branches.
 * A fault that both show at the same place is certain, and any other is softened.
 */
export function* checkOutput(code: TemplateCode, template: Template, target: Target): Iterable<Finding> {
  const check = shapeCheckFor(code, target);
  const first = new Sketch(code.text, template, 'first');
  if (!code.text.includes('{{')) {
    const outline = outlineOf(first.text);
    const { problem } = outline;
    if (problem) {
      const offset = first.sourceOffset(problem.offset);
      yield notYaml.within(code, { offset, message: `this is not YAML: ${problem.message}` });
      return;
    }
    const fault = check?.faultIn(outline);
    if (fault) yield report(code, placed(fault, first), true);
    return;
  }
  if (!check) return;

  const second = first.branches ? new Sketch(code.text, template, 'else') : first;
  const one = faultIn(first, check);
  const other = second === first ? one : faultIn(second, check);
  const fault = one ?? other;
  if (!fault) return;
  const agree = one?.offset === other?.offset && one?.message === other?.message;
  const allSeen = !first.missesBranches && !second.missesBranches;
  yield report(code, fault, agree && (allSeen || !fault.isAbsence));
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
  return fault && placed(fault, sketch);
}

function placed(fault: Fault, sketch: Sketch): Fault {
  return { ...fault, offset: sketch.sourceOffset(fault.offset) };
}

function report(code: TemplateCode, fault: Fault, onEveryRoute: boolean): Finding {
  const finding = fault.rule.within(code, fault);
  return onEveryRoute && !fault.doubtful ? finding : softened(finding);
}
