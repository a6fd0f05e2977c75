// Splits a file into documents as kubectl does. Unlike kubectl, it goes on after a broken one.
import type { Span } from '../../core/span.ts';
import { parseJson } from '../json.ts';
import type { Parsed, Problem } from '../problem.ts';
import { endOfMatch } from '../syntax.ts';
import { LimitProblem, MAX_DEPTH, MAX_VALUES, TreeBuilder } from './builder.ts';
import { causeOf } from './causes.ts';
import { parseDocument } from './parser.ts';
import { Scanner } from './scanner.ts';
import type { YamlNode } from './tree.ts';

export interface YamlDocument extends Span {
  readonly content: Parsed<YamlNode>;
  /** Where kubectl stops reading without a word, as at a line that is indented less than the first. */
  readonly unread?: Problem | undefined;
}

const UNREAD =
  'the document is ignored from here on; line this up with its first line, or put "---" above it';

/** With `word`, it passes over the documents that do not have it. */
export function* documentsOf(file: string, word = ''): Iterable<YamlDocument> {
  // kubectl too ends the last line, which a block scalar there keeps.
  const text = file.endsWith('\n') ? file : `${file}\n`;
  const builder = new TreeBuilder();
  const read = (start: number, end: number, isJson: boolean): YamlDocument[] =>
    text.slice(start, end).includes(word) ? [readDocument(text, { start, end }, isJson, builder)] : [];

  let start = 0;
  // JSON is YAML, except that its objects may follow one another with nothing between.
  for (let end; (end = endOfJson(text, start)) !== undefined; start = end) yield* read(start, end, true);

  // Any line that starts with three dashes ends a document, whatever it is in the middle of.
  for (let end; start < text.length; start = end) {
    if (text.startsWith('---', start)) {
      end = text.indexOf('\n', start) + 1;
      const problem = textAfterDashes(text, { start, end });
      if (problem) yield { start, end, content: { ok: false, problem } };
    } else {
      end = text.indexOf('\n---', start) + 1 || text.length;
      yield* read(start, end, false);
    }
  }
}

function textAfterDashes(text: string, { start, end }: Span): Problem | undefined {
  const dashes = /^---\s*(?=[^\s#])/.exec(text.slice(start, end))?.[0];
  if (!dashes) return undefined;
  const message = 'kubectl allows only a comment after "---"; move the rest to the next line';
  return { span: { start: start + dashes.length, end: end - 1 }, message };
}

function readDocument(text: string, span: Span, isJson: boolean, builder: TreeBuilder): YamlDocument {
  const start = isJson ? text.indexOf('{', span.start) : span.start;
  const scanner = new Scanner(text.slice(0, span.end), start, isJson);
  const content = parseDocument(scanner, builder);
  const explained = (problem: Problem): Problem => causeOf(problem, text, span) ?? problem;
  if (content.ok) {
    const unread = scanner.atMarker()
      ? undefined
      : explained({ span: scanner.restOfLine(), message: UNREAD });
    return { ...span, content, unread };
  }
  const problem = content.problem instanceof LimitProblem ? content.problem : explained(content.problem);
  return { ...span, content: { ok: false, problem } };
}

/** The end of the JSON object at `start`, if there is one. One past a limit is not validated, as that takes much memory. */
function endOfJson(text: string, start: number): number | undefined {
  const inside = endOfMatch(/\s*\{/y, text, start);
  if (inside === start) return undefined;
  let quoted = false;
  let isPastLimit = false;
  for (let at = inside, depth = 1, values = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '\\') at++;
    else if (character === '"') quoted = !quoted;
    else if (quoted) continue;
    else if (character === ',') isPastLimit ||= ++values > 2 * MAX_VALUES;
    else if (character === '{' || character === '[') {
      depth++;
      isPastLimit ||= depth > MAX_DEPTH || ++values > 2 * MAX_VALUES;
    } else if ((character === '}' || character === ']') && --depth === 0)
      return isPastLimit || parseJson(text.slice(start, at + 1)) ? at + 1 : undefined;
  }
  return undefined;
}
