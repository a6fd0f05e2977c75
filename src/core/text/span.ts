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
