// Output that is not YAML: why not, and what else can be seen in it.
import { advised } from '../../../core/advice.ts';
import { certainIf } from '../../../core/finding.ts';
import type { Fix } from '../../../core/fix.ts';
import { pointAt, spanOf } from '../../../core/span.ts';
import { schemaAt, UNKNOWN } from '../../../kubernetes/schema/schema.ts';
import type { Problem } from '../../../languages/problem.ts';
import type { PartialRender, Piece } from '../../../languages/template/types/output.ts';
import { HOLE } from '../../../languages/template/types/printed.ts';
import { parseAbove, parseYaml } from '../../../languages/yaml/parser.ts';
import type { YamlNode } from '../../../languages/yaml/tree.ts';
import { addKey, keyFor } from './collection-messages.ts';
import { checkDocument } from './document.ts';
import { INDENT_ALL, lineStart, trimmedBreak, yamlAtDepth } from './indentation.ts';
import type { OutputCheck, RouteFinding } from './output-check.ts';
import { missingField, notYaml } from './rules.ts';

/** One line in two nested ranges is printed this often. */
const MAX_COPIES = 4;

/** Each repair reads the whole output again. */
const MAX_REPAIRS = 8;

interface Cause {
  readonly message: string;
  readonly fix?: Fix;
}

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
  const explain = (): Cause =>
    trimmedBreak({ start: previous, end }, check) ??
    cause(offset, check) ??
    listWithoutKey(offset, check) ?? { message: problem.message };
  const message = (): string => `not YAML: ${explain().message}`;
  const fix = (): Fix | undefined => explain().fix;
  const lineAbove = render.sourceOffset(previous);
  check.report(notYaml, { span: { start: offset, end }, certainty, subject, lineAbove, message, fix }, block);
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
function cause(offset: number, check: OutputCheck): Cause | undefined {
  const { render } = check;
  const template = check.code.text;
  const start = lineStart(render.text, offset);
  const first = start + lengthAt(render.text, start, / */y);
  const pieces = render.piecesIn(Math.min(first, offset), offset + 1);
  if (pieces.some((piece) => prints('{{', piece)))
    return advised(
      'this prints "{{" instead of running it',
      'if it is escaped for Helm, render the chart first',
    );
  const lines =
    pieces.find((piece) => prints('\n', piece)) ?? unindentedLines(previousLine(render.text, offset), render);
  if (lines) return advised('this prints several lines', yamlAtDepth(template, lines.start) ?? INDENT_ALL);
  const [from, to] = [render.sourceOffset(first), render.sourceOffset(offset)];
  const between = template.slice(Math.min(from, to), Math.max(from, to));
  const isTrimmed = between.includes('\n') && /{{-|-}}/.test(between);
  const isJoined = isTrimmed || new Set(pieces).size < pieces.length;
  if (isJoined && first < offset)
    return advised(
      'two lines are joined into one',
      'remove the "-" that trims the line break, as in {{- end -}}',
    );
  return misquoted(first, offset, check);
}

/** For the last action between `first`, where the line's text starts, and the problem at `offset`. */
function misquoted(first: number, offset: number, check: OutputCheck): Cause | undefined {
  const { render } = check;
  const last = render.placedIn(first, offset + 1).at(-1);
  if (!last) return undefined;
  const printed = spanOf(last.piece.printed.text, last.offset);
  const before = render.text.slice(first, printed.start);
  const after = render.text.slice(printed.end, printed.end + 2);
  if (prints('"', last.piece) && render.text.slice(first, offset).includes('"')) {
    const isEnclosed = /[:-] +"$/.test(before) && /^"(?:[\s,}]|$)/.test(after);
    return advised('this action prints quotes of its own', {
      words: 'remove those around it',
      fix: isEnclosed ? check.unquote({ start: printed.start - 1, end: printed.end + 1 }) : [],
    });
  }
  if (!prints(': ', last.piece)) return undefined;
  const isWholeValue = /^(?:- +)*[^\s:]+: +$/.test(before) && /^(?:\n|$)/.test(after);
  const advice = isWholeValue
    ? check.pipeThrough('Quote', printed)
    : 'print the whole value with printf, and pipe it through Quote';
  return advised('this prints ": ", which a value holds only in quotes', advice);
}

/** Whether the piece is an action, and prints this text among the rest. */
function prints(text: string, { source, printed }: Piece): boolean {
  return source !== 'text' && printed.text.includes(text);
}

/** The action that printed the line at `start`, if it indents its first line and not this one. */
function unindentedLines(start: number, render: PartialRender): Piece | undefined {
  const piece = render.pieceAt(start);
  const isUnindented =
    piece?.source !== 'text' && piece === render.pieceAt(start - 1) && render.text[start] !== ' ';
  return isUnindented && !render.text.startsWith(piece?.printed.text ?? '', lineStart(render.text, start - 1))
    ? piece
    : undefined;
}

/** For a list that starts among the top-level keys. */
function listWithoutKey(offset: number, { render: { text }, code, context }: OutputCheck): Cause | undefined {
  if (offset !== lineStart(text, offset) || !text.startsWith('- ', offset)) return undefined;
  const [item = ''] = text.slice(offset).split(/\n(?=\S)/, 1);
  const list = parseYaml(item);
  const schema = schemaAt(context.schema, code.root) ?? UNKNOWN;
  const key = list.ok && list.tree.type === 'list' ? keyFor(list.tree, schema) : undefined;
  return key === undefined ? undefined : advised('a list item cannot stand among keys', addKey(key));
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

/** The start of the last line that is not blank, above the one that holds `offset`. */
function previousLine(text: string, offset: number): number {
  return lineStart(text, text.slice(0, lineStart(text, offset)).trimEnd().length);
}

function lengthAt(text: string, start: number, pattern: RegExp): number {
  pattern.lastIndex = start;
  return pattern.exec(text)?.[0].length ?? 0;
}
