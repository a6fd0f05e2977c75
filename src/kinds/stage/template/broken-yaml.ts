// Output that is not YAML: why not, and what else can be seen in it.
import { certainIf } from '../../../core/finding.ts';
import { pointAt } from '../../../core/span.ts';
import type { Problem } from '../../../languages/problem.ts';
import type { PartialRender, Piece } from '../../../languages/template/types/output.ts';
import { HOLE } from '../../../languages/template/types/printed.ts';
import { parseAbove, parseYaml } from '../../../languages/yaml/parser.ts';
import type { YamlNode } from '../../../languages/yaml/tree.ts';
import { checkDocument } from './document.ts';
import type { OutputCheck, RouteFinding } from './output-check.ts';
import { missingField, notYaml } from './rules.ts';

/** One line in two nested ranges is printed this often. */
const MAX_COPIES = 4;

/** Each repair reads the whole output again. */
const MAX_REPAIRS = 8;

/** Says whether it reported the problem. It does not if an unknown value nearby may print the missing text. */
export function reportProblem(problem: Problem, check: OutputCheck): boolean {
  const { render } = check;
  const offset = problem.span.start;
  const previous = previousLine(render.text, offset);
  const near = render.piecesIn(previous, offset + 1);
  if (near.some(({ printed }) => printed.holes.some(({ type }) => type.opaque))) return false;
  const piece = render.pieceAt(offset);
  // The last thing that a branch printed can make the next line invalid.
  const before = near.findLast(
    ({ block, printed }) => block !== piece?.block && /\S/.test(printed.text),
  )?.block;
  const block = piece && before?.lineage().includes(piece.block) ? before : piece?.block;
  // If the value above prints as nothing, this line is valid as its content.
  const mayBeEmpty = render.text.slice(0, lineStart(render.text, offset)).trimEnd().endsWith(` ${HOLE}`);
  const certainty = certainIf(!mayBeEmpty && !joinsUnknown(near) && !near.some((one) => one.printed.inexact));
  const end = offset + lengthAt(render.text, offset, /.*/y);
  const subject = render.text.slice(lineStart(render.text, offset), end).trim();
  const message = (): string => `not YAML: ${cause(render, offset, check.code.text) ?? problem.message}`;
  const lineAbove = render.sourceOffset(previous);
  check.report(notYaml, { span: { start: offset, end }, certainty, subject, lineAbove, message }, block);
  return true;
}

/** Whether an action is joined to another whose text is not known, and so may be empty. */
function joinsUnknown(pieces: readonly Piece[]): boolean {
  return pieces.some(
    ({ printed }, index) =>
      printed.text === HOLE &&
      [pieces[index - 1], pieces[index + 1]].some((one) => one && one.source !== 'text'),
  );
}

/** The reason, where it lies in the template's actions and not in the YAML as it is written. */
function cause(render: PartialRender, offset: number, template: string): string | undefined {
  const start = lineStart(render.text, offset);
  const first = start + lengthAt(render.text, start, / */y);
  const pieces = render.piecesIn(Math.min(first, offset), offset + 1);
  const prints = (text: string, piece: Piece): boolean =>
    piece.source !== 'text' && piece.printed.text.includes(text);
  if (pieces.some((piece) => prints('{{', piece)))
    return 'this prints "{{" instead of running it; if it is escaped for Helm, render the chart first';
  if (pieces.some((piece) => prints('\n', piece)))
    return 'this prints several lines; indent them all below their key, as YAML .value 1 does';
  const [from, to] = [render.sourceOffset(first), render.sourceOffset(offset)];
  const between = template.slice(Math.min(from, to), Math.max(from, to));
  const isTrimmed = between.includes('\n') && /{{-|-}}/.test(between);
  const isJoined = isTrimmed || new Set(pieces).size < pieces.length;
  if (isJoined && first < offset)
    return 'two lines are joined into one; remove the "-" that trims the line break, as in {{- end -}}';
  const last = pieces.at(-1);
  if (last && prints('"', last) && render.text.slice(first, offset).includes('"'))
    return 'this action prints quotes of its own; remove those around it';
  return last && prints(': ', last)
    ? 'this prints ": ", which a value holds only in quotes; pipe it through Quote'
    : undefined;
}

/** Finds the other mistakes in a text that is broken in one place. */
export function checkAround(problem: Problem, check: OutputCheck): void {
  const { render, findings, isComplete } = check;
  const offset = problem.span.start;
  const aligned = isComplete ? withLineAligned(render, problem) : undefined;
  const repaired = aligned ?? (isComplete ? withoutInexactValues(problem, check) : undefined);
  // The mistake may just as well be in the line before.
  const suspect = repaired && !aligned ? lineStart(render.text, offset) : previousLine(render.text, offset);
  if (!repaired) {
    check.isComplete = false;
    checkDocument(parseAbove(render.text, { ...problem, span: pointAt(suspect) }), check);
    return;
  }
  const known = findings.length;
  checkDocument(repaired, check);
  const [from, to] = [render.sourceOffset(suspect), render.sourceOffset(offset)];
  // What seems to be missing may be in the lines that were misread.
  const isSound = ({ rule, span }: RouteFinding): boolean =>
    rule !== missingField && (span.start < from || span.start > to);
  for (const finding of findings.splice(known)) if (isSound(finding)) findings.push(finding);
}

/** The document as it is when the values that break it print nothing. An empty map or list does no harm either. */
function withoutInexactValues(first: Problem, check: OutputCheck): YamlNode | undefined {
  const { render } = check;
  let problem = first;
  const left = new Set<Piece>();
  for (let attempt = 0; attempt < MAX_REPAIRS; attempt++) {
    const offset = problem.span.start;
    const near = render.piecesIn(previousLine(render.text, offset), offset + 1);
    const culprit = near.findLast((piece) => piece.printed.inexact && !left.has(piece));
    if (!culprit) {
      if (problem !== first && !near.some(({ printed }) => printed.inexact)) reportProblem(problem, check);
      return undefined;
    }
    const parsed = parseYaml(render.textWithout(left.add(culprit)));
    if (parsed.ok) return parsed.tree;
    problem = parsed.problem;
  }
  return undefined;
}

/** The document with one line of the template outdented to the key above it, if that alone makes it valid. */
function withLineAligned(render: PartialRender, problem: Problem): YamlNode | undefined {
  let { text } = render;
  let offset = problem.span.start;
  for (let copies = 0; copies < MAX_COPIES; copies++) {
    const start = lineStart(text, offset);
    const surplus = lengthAt(text, start, / */y) - lengthAt(text, previousLine(text, offset), / *(?:- +)*/y);
    if (surplus <= 0 || start === 0) return undefined;
    // The spaces move to the end of the line above, so that every token keeps its offset.
    text = `${text.slice(0, start - 1)}${' '.repeat(surplus)}\n${text.slice(start + surplus)}`;
    const parsed = parseYaml(text);
    if (parsed.ok) return parsed.tree;
    offset = parsed.problem.span.start;
    if (render.sourceOffset(offset) !== render.sourceOffset(problem.span.start)) return undefined;
  }
  return undefined;
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** The start of the last line that is not blank, above the one that holds `offset`. */
function previousLine(text: string, offset: number): number {
  return lineStart(text, text.slice(0, lineStart(text, offset)).trimEnd().length);
}

function lengthAt(text: string, start: number, pattern: RegExp): number {
  pattern.lastIndex = start;
  return pattern.exec(text)?.[0].length ?? 0;
}
