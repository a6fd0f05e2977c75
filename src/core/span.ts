// Places in a text.

/** A stretch of the text as the user wrote it, in UTF-16 offsets. `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** The empty span before `offset`: where something is missing, or where only the start is known. */
export function pointAt(offset: number): Span {
  return { start: offset, end: offset };
}

/** The span of `text`, when it stands at `start`. */
export function spanOf(text: string, start = 0): Span {
  return { start, end: start + text.length };
}

/** The shortest span that holds all of `spans`. */
export function covering(spans: readonly Span[]): Span {
  return {
    start: Math.min(...spans.map(({ start }) => start)),
    end: Math.max(...spans.map(({ end }) => end)),
  };
}

/** A place as an editor shows it: both numbers start at 1, and columns count characters. */
export interface Position {
  line: number;
  column: number;
}

/** Where the UTF-16 `offset` lies in `text`. */
export function positionAt(text: string, offset: number): Position {
  let line = 1;
  let lineStart = 0;
  for (let end = text.indexOf('\n'); end !== -1 && end < offset; end = text.indexOf('\n', lineStart)) {
    line++;
    lineStart = end + 1;
  }
  let column = 1;
  for (let at = lineStart; at < offset; at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1) column++;
  return { line, column };
}
