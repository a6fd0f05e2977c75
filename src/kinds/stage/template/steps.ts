// Every step sees the object as it was matched, so none can read what an earlier one wrote.
import { spend } from '../../../core/budget.ts';
import { defineRule, type Finding } from '../../../core/finding.ts';
import type { Span } from '../../../core/span.ts';
import { printable } from '../../../core/wording.ts';
import type { TemplateCode } from '../../../kwok/code.ts';
import { chargeForProblem } from '../../../languages/problem.ts';
import { type Block, PartialRender } from '../../../languages/template/types/output.ts';
import { parseYaml } from '../../../languages/yaml/parser.ts';
import { entryOf, winningEntries, type YamlNode } from '../../../languages/yaml/tree.ts';
import { stage } from '../example.ts';
import { linesBefore } from './indentation.ts';

const SET_ADDRESS = { patch: { subresource: 'status', root: 'status', template: 'podIP: {{ PodIP }}' } };
const PUBLISH = { patch: { root: 'metadata', template: 'annotations: {address: "{{ .status.podIP }}"}' } };

export const buildsOnEarlierStep = defineRule({
  id: 'stage/earlier-step',
  severity: 'warn',
  summary: 'A step builds on what an earlier step of the same Stage wrote.',
  explanation:
    'Every step sees the object as it was matched, so a template reads the old value or none, and a second step ' +
    'that adds finalizers overwrites the first. Nothing is said of a line with a word such as `previous` or `old`.',
  bad: stage({ steps: [SET_ADDRESS, PUBLISH] }),
  good: stage({
    selector: { matchExpressions: [{ key: '.status.podIP', operator: 'Exists' }] },
    steps: [PUBLISH],
  }),
});

/** Shows that the value from before the earlier step is the one that is wanted. */
const MEANS_OLD_VALUE = /prev|prior|before|former|original|\b(?:old|last|was|from)(?![a-z])/i;

/** What the templates of a Stage have written so far, by paths such as `.status.podIP`. */
export class EarlierSteps {
  private readonly written = new Set<string>();
  private readonly read = new Set<string>();

  /** Reports the reads of a template, which are the spans by path, and then takes in what it writes. */
  check(code: TemplateCode, reads: ReadonlyMap<string, Span>, output: Block): Finding[] {
    const writes = writesOf(code, output);
    // Two steps that swap values want the old ones.
    const findings = (writes.some((path) => this.read.has(path)) ? [] : [...reads])
      .filter(([path, span]) => this.written.has(path) && !meansOldValue(code.text, span))
      .map(([path, span]) => {
        chargeForProblem();
        const problem = `an earlier step writes ${printable(path)}, but every step sees the object as it was matched`;
        const message = `${problem}; move this step to a Stage that selects on that field`;
        return buildsOnEarlierStep.within(code, { span, subject: path, message });
      });
    // A step that works a field out from its old value, as a counter does, may be followed by one that does the same.
    for (const path of writes) if (!reads.has(path)) this.written.add(path);
    for (const path of reads.keys()) this.read.add(path);
    return findings;
  }
}

function meansOldValue(template: string, { start }: Span): boolean {
  const [line = ''] = linesBefore(template, start, 200);
  return MEANS_OLD_VALUE.test(line);
}

/** The fields that a patch sets when all its conditions hold. */
function writesOf({ action, type, root, text }: TemplateCode, output: Block): string[] {
  if (action === 'apply') return [];
  const parsed = parseYaml(new PartialRender(output, ({ arms }) => arms[0], 4 * text.length).text);
  if (!parsed.ok) return [];
  const top = root === '' ? '' : `.${root}`;
  if (type !== 'json') return [...leavesOf(parsed.tree, top)];
  return (parsed.tree.type === 'list' ? parsed.tree.items : []).flatMap((operation) => {
    const [op, pointer, value] = ['op', 'path', 'value'].map((name) => entryOf(operation, name)?.value);
    if (op?.type !== 'scalar' || op.text === 'test' || pointer?.type !== 'scalar' || !value) return [];
    return [...leavesOf(value, top + pointer.text.replaceAll('/', '.').replaceAll('~1', '/'))];
  });
}

/** A list counts as one value. A null removes its field, whose old value a later step may well want. */
function* leavesOf(node: YamlNode, path: string): Iterable<string> {
  spend(1 + (path.length >> 4));
  if (node.type === 'map')
    for (const { name, value } of winningEntries(node).values()) yield* leavesOf(value, `${path}.${name}`);
  else if (node.type === 'list' || node.value !== null) yield path;
}
