// Reads a partial render as YAML, as far as its holes and its mistakes allow.
import type { TemplateCode } from '../../../kwok/code.ts';
import type { Problem } from '../../../languages/problem.ts';
import type { PartialRender } from '../../../languages/template/types/output.ts';
import { HOLE } from '../../../languages/template/types/printed.ts';
import { LimitProblem } from '../../../languages/yaml/builder.ts';
import { parseAbove, parseYaml } from '../../../languages/yaml/parser.ts';
import type { YamlNode } from '../../../languages/yaml/tree.ts';
import type { StageContext } from '../context.ts';
import { checkDocument } from './document.ts';
import { type Mistake, Reading } from './reading.ts';
import { notYaml } from './rules.ts';

/** A hole at the start of a line that is plainly a key, or the start of one. */
const KEY = new RegExp(`${HOLE}(?:[-./_][^\\s:]*)?:(?:\\s|$)`, 'y');
const TOP_LEVEL_KEY = /^[a-z][\w./-]*:\s/gim;

/** One line in two nested ranges is printed this often. */
const MAX_COPIES = 4;

export function checkOutput(render: PartialRender, code: TemplateCode, context: StageContext): Mistake[] {
  const reading = new Reading(render);
  const check = (tree: YamlNode | undefined): void => tree && checkDocument(tree, reading, code, context);
  const parsed = parseYaml(render.text);
  if (!parsed.ok && parsed.problem instanceof LimitProblem) return [];
  const unknown = firstUnknownLine(render, 0);
  if (!parsed.ok && parsed.problem.offset < unknown && reportProblem(parsed.problem, reading)) {
    reading.isComplete = false;
    checkAround(parsed.problem, reading, unknown === Infinity, check);
  } else if (parsed.ok && unknown === Infinity) {
    check(parsed.tree);
  } else {
    reading.isComplete = false;
    const text = withoutUnknownLines(render);
    const rest = parseYaml(text);
    check(rest.ok ? rest.tree : parseAbove(text, rest.problem));
  }
  return reading.mistakes;
}

/** Says whether it did. The text of a value that is not followed may be just what is missing. */
function reportProblem({ offset, message }: Problem, reading: Reading): boolean {
  const { render } = reading;
  const near = render.piecesIn(previousLine(render.text, offset), offset + 1);
  const holes = near.flatMap(({ printed }) => printed.holes);
  if (holes.some(({ type }) => type.opaque)) return false;
  const piece = render.pieceAt(offset);
  // What a branch printed last can spoil the line that follows it.
  const before = near.findLast(
    ({ block, printed }) => block !== piece?.block && /\S/.test(printed.text),
  )?.block;
  const block = piece && before?.lineage().includes(piece.block) ? before : piece?.block;
  // A value that prints as nothing leaves room for what is indented below it.
  const mayBeEmpty = holes.length > 0 && /as part of the value above|never closed/.test(message);
  const doubtful = mayBeEmpty || near.some(({ printed }) => printed.inexact);
  reading.report(notYaml, offset, () => `not YAML: ${cause(render, offset) ?? message}`, doubtful, block);
  return true;
}

/** The reason, where it lies in the template and not in the YAML. */
function cause(render: PartialRender, offset: number): string | undefined {
  const start = lineStart(render.text, offset);
  const pieces = render.piecesIn(start, offset + 1);
  if (pieces.some(({ source, printed }) => source !== 'text' && printed.text.includes('{{')))
    return 'this prints "{{" instead of running it; if it is escaped for Helm, render the chart first';
  const printsQuotes = pieces.some(({ source, printed }, index) => {
    const isInQuotes = index > 0 && /"[^"]*$/.test(pieces[index - 1]?.printed.text.split('\n').at(-1) ?? '');
    return source !== 'text' && printed.text.includes('"') && isInQuotes;
  });
  if (printsQuotes) return 'this action prints quotes of its own; remove those around it';
  const printed = pieces.find(({ source, printed }) => source !== 'text' && printed.text.includes('\n'));
  if (printed) return 'this prints several lines; indent them all below their key, as YAML .value 1 does';
  const joined = pieces.some((piece, index) => {
    const before = pieces[index - 1];
    return (
      before &&
      piece.block !== before.block &&
      piece.source === 'text' &&
      /^\s*(?:- |[\w.-]+:\s)/.test(piece.printed.text)
    );
  });
  return joined
    ? 'two lines are joined into one; remove the "-" that trims the line break, as in {{- end -}}'
    : undefined;
}

/** Finds the other mistakes in a text that is broken in one place. */
function checkAround(
  problem: Problem,
  reading: Reading,
  mayRepair: boolean,
  check: (tree: YamlNode | undefined) => void,
): void {
  const { render, mistakes } = reading;
  // The mistake may just as well be in the line before.
  const suspect = previousLine(render.text, problem.offset);
  const repaired = mayRepair ? withLineAligned(render, problem) : undefined;
  if (!repaired) return check(parseAbove(render.text, { ...problem, offset: suspect }));
  const known = mistakes.length;
  check(repaired);
  const [from, to] = [render.sourceOffset(suspect), render.sourceOffset(problem.offset)];
  mistakes.push(...mistakes.splice(known).filter(({ offset }) => offset < from || offset > to));
}

/** The document with one line of the template outdented to the key above it, if that is all that it takes. */
function withLineAligned(render: PartialRender, problem: Problem): YamlNode | undefined {
  let { text } = render;
  let { offset } = problem;
  for (let copies = 0; copies < MAX_COPIES; copies++) {
    const start = lineStart(text, offset);
    const surplus = indentAt(text, start, / */y) - indentAt(text, previousLine(text, offset), / *(?:- +)*/y);
    if (surplus <= 0 || start === 0) return undefined;
    // The spaces move to the end of the line above, so that every token keeps its offset.
    text = `${text.slice(0, start - 1)}${' '.repeat(surplus)}\n${text.slice(start + surplus)}`;
    const parsed = parseYaml(text);
    if (parsed.ok) return parsed.tree;
    offset = parsed.problem.offset;
    if (render.sourceOffset(offset) !== render.sourceOffset(problem.offset)) return undefined;
  }
  return undefined;
}

/** Where the first line starts, from `from` on, on which a value may print YAML of its own, and not one scalar. */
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

/** Blanks out each such line, and what may belong to it: all up to the next top-level key. */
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

function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** The start of the last line that is not blank, above the one that holds `offset`. */
function previousLine(text: string, offset: number): number {
  return lineStart(text, text.slice(0, lineStart(text, offset)).trimEnd().length);
}

function indentAt(text: string, start: number, indent: RegExp): number {
  indent.lastIndex = start;
  return indent.exec(text)?.[0].length ?? 0;
}
