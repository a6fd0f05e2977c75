// Mistakes in the layout of the output that lie in the template's actions, and the edits that mend them.
import { type Advice, write } from '../../../core/advice.ts';
import { type Fix, replace } from '../../../core/fix.ts';
import { type Span, spanOf } from '../../../core/span.ts';
import { actionAt, type ActionText, asOperand } from '../../../languages/template/action-text.ts';
import type { YamlEntry } from '../../../languages/yaml/tree.ts';
import type { OutputCheck } from './output-check.ts';

/** How far to look back for the start of a line. It keeps the time linear. */
const REACH = 400;

/** A value that goes to `YAML` or Helm's `toYaml`, as an argument or by a pipe, with any depth. */
const YAML_CALL =
  /^(?:\w*YAML ([^ ()]+|\([^|]*\))|([^|]+?) ?\| ?\w*YAML)(?:Pretty)?(?: \d+)?(?: ?\| ?n?indent \d+)?$/i;

/** The start of a line, with any dashes, and then any key. */
const LINE_START = /^( *(?:- +)*)([^\s{#][^:]*: *)?$/;

export const INDENT_ALL =
  'indent them all further than their key with nindent, or print one line with toJson';

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** The lines before `offset`, the nearest first. That one ends at `offset`. */
export function linesBefore(text: string, offset: number, reach = REACH): string[] {
  const near = text.slice(Math.max(0, offset - reach), offset);
  return near.split('\n').reverse();
}

/** The call of `YAML` that puts the value of the action at `offset` below its key, unless that is what is written. */
export function yamlAtDepth(template: string, offset: number): Advice | undefined {
  const action = actionAt(template, offset);
  const [, argument, piped] = YAML_CALL.exec(action?.text ?? '') ?? [];
  const value = argument ?? (piped && asOperand(piped));
  const depth = action && depthOf(template, action);
  if (value === undefined || depth === undefined) return undefined;
  const call = depth === 0 ? `YAML ${value}` : `YAML ${value} ${depth}`;
  return call === action?.text ? undefined : write(call, action);
}

/** In the steps of two spaces that `YAML` counts. Nothing if more than a key shares the action's line. */
function depthOf(template: string, { whole }: ActionText): number | undefined {
  const [own = '', ...above] = linesBefore(template, whole.start);
  const [, indent, key] = LINE_START.exec(own) ?? [];
  if (indent === undefined || !/^ *(?:\n|\{\{-? *end|$)/.test(template.slice(whole.end, whole.end + 16)))
    return undefined;
  if (key !== undefined) return Math.floor(indent.length / 2) + 1;
  const [, outer = '', holder] =
    LINE_START.exec(above.find((line) => !/^\s*(?:\{\{|$)/.test(line)) ?? '') ?? [];
  const isUnindented = holder !== undefined && indent.length <= outer.length && !indent.includes('-');
  return isUnindented ? Math.floor(outer.length / 2) + 1 : Math.ceil(indent.length / 2);
}

/** Explains a span of the output by a `-}}` that took the line break or the indentation from a key or an item. */
export function trimmedBreak(
  { start, end }: Span,
  { render, code }: OutputCheck,
): { message: string; fix: Fix } | undefined {
  for (const { piece, offset } of render.placedIn(start, end)) {
    if (piece.source !== 'text' || !/^(?:- |[\w"./-]+:(?:\s|$))/.test(piece.printed.text.slice(0, REACH)))
      continue;
    const written = code.text.slice(Math.max(0, piece.start - REACH), piece.start);
    const [gap, indent] = /-\}\}\s*\n( *)$/.exec(written) ?? [];
    const [printed = ''] = linesBefore(render.text, offset);
    if (gap === undefined || (/^[ -]*$/.test(printed) && printed.length === indent?.length)) continue;
    const effect = printed.trim() === '' ? 'a line loses its indentation' : 'two lines are joined into one';
    const message = `${effect}, as "-}}" trims all the white space after it; write "}}"`;
    return { message, fix: replace(spanOf('-', piece.start - gap.length), '') };
  }
  return undefined;
}

/** Removes the template's only top-level key, and outdents all that stands under it. */
export function withoutKey({ key, value }: YamlEntry, { render, code }: OutputCheck): Fix {
  const start = render.sourceOffset(key.start);
  const [first = '', ...lines] = code.text.slice(start).split('\n');
  const indent = ' '.repeat(value.start - lineStart(render.text, value.start));
  const isUnder = (line: string): boolean => line.startsWith(indent) || /^\s*(?:\{\{|#|$)/.test(line);
  // These functions count their indentation from the margin.
  const countsSpaces = /YAML|indent|define|block/.test(code.text);
  if (
    start !== lineStart(code.text, start) ||
    !/^\w+: *$/.test(first) ||
    countsSpaces ||
    !lines.every(isUnder)
  )
    return [];
  let next = start + first.length + 1;
  const edits = [...replace({ start, end: next }, '')];
  for (const line of lines) {
    if (line.startsWith(indent)) edits.push(...replace(spanOf(indent, next), ''));
    next += line.length + 1;
  }
  return edits;
}

/** Turns the map at `start` of the output into an item, if it is indented enough to make room for the dash. */
export function withDash(start: number, check: OutputCheck): Fix {
  const [own = '', ...above] = linesBefore(check.render.text, start);
  const [, outer] = LINE_START.exec(above.find((line) => line.trim() !== '') ?? '') ?? [];
  const hasRoom = outer !== undefined && /^ +$/.test(own) && own.length - 2 >= outer.length;
  return hasRoom ? check.rewrite({ start: start - 2, end: start }, '- ') : [];
}
