// Reads a partial render as YAML, as far as its holes and its mistakes allow.
import type { PartialRender } from '../../../languages/template/types/output.ts';
import { HOLE } from '../../../languages/template/types/printed.ts';
import { LimitProblem } from '../../../languages/yaml/builder.ts';
import { parseAbove, parseYaml } from '../../../languages/yaml/parser.ts';
import { checkAround, reportProblem } from './broken-yaml.ts';
import { checkDocument } from './document.ts';
import { lineStart } from './indentation.ts';
import type { OutputCheck, RouteFinding } from './output-check.ts';
import { laterDocument, missingField, unknownField, wrongLevel } from './rules.ts';

/** A hole at the start of a line that is plainly a key, or the start of one. */
const KEY = new RegExp(`${HOLE}(?:[-./_][^\\s:]*)?:(?:\\s|$)`, 'y');
const TOP_LEVEL_KEY = /^[a-z][\w./-]*:\s/gim;

export function checkOutput(check: OutputCheck): RouteFinding[] {
  const { render } = check;
  const parsed = parseYaml(render.text);
  if (!parsed.ok && parsed.problem instanceof LimitProblem) return [];
  const unknown = firstUnknownLine(render, 0);
  check.isComplete = unknown === Infinity;
  if (!parsed.ok && parsed.problem.span.start < unknown && reportProblem(parsed.problem, check)) {
    checkAround(parsed.problem, check);
  } else if (parsed.ok && unknown === Infinity) {
    checkDocument(parsed.tree, check);
    checkRest(parsed.tree.end, check);
  } else {
    check.isComplete = false;
    const text = withoutUnknownLines(render);
    const rest = parseYaml(text);
    checkDocument(rest.ok ? rest.tree : parseAbove(text, rest.problem), check);
  }
  // A key that is misspelt or misplaced is also missing where it belongs.
  const hasMisplacedKey = check.findings.some(({ rule }) => rule === unknownField || rule === wrongLevel);
  return hasMisplacedKey ? check.findings.filter(({ rule }) => rule !== missingField) : check.findings;
}

/** Looks for a second document after the one that ends at `end`. */
function checkRest(end: number, check: OutputCheck): void {
  const from = lineStart(check.render.text, end);
  const rest = check.render.text.slice(from);
  const marker = rest.search(/^---\s/m);
  if (marker === -1 || from + marker < end || !/^(?!---) *[^\s#]/m.test(rest.slice(marker))) return;
  const span = { start: from + marker, end: from + marker + '---'.length };
  const message = 'KWOK ignores all that follows this "---"; give each document a step of its own';
  check.report(laterDocument, { span, subject: '---', message });
}

/** The start of the next line on which an unknown value may print any YAML, and not just one scalar. */
function firstUnknownLine(render: PartialRender, from: number): number {
  const { text } = render;
  for (let at = text.indexOf(HOLE, from); at !== -1; at = text.indexOf(HOLE, at + 1)) {
    if (text[at - 1] === '"' || text.startsWith(': ', at - 2)) continue;
    const { type, form } = render.holeAt(at) ?? {};
    if (form !== 'text' || (type?.type !== 'string' && type?.type !== 'any')) continue;
    let before = at;
    while (text[before - 1] === ' ') before--;
    KEY.lastIndex = at;
    const startsLine = before === 0 || text[before - 1] === '\n';
    if (startsLine ? !KEY.test(text) : type.opaque) return lineStart(text, at);
  }
  return Infinity;
}

/** Blanks out each such line, and all that follows it up to the next top-level key. */
function withoutUnknownLines(render: PartialRender): string {
  const { text } = render;
  let kept = '';
  for (let start; (start = firstUnknownLine(render, kept.length)) !== Infinity;) {
    TOP_LEVEL_KEY.lastIndex = start + 1;
    const end = TOP_LEVEL_KEY.exec(text)?.index ?? text.length;
    kept += text.slice(kept.length, start) + '\n'.repeat(end - start);
  }
  return kept + text.slice(kept.length);
}
