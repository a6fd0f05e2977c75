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
