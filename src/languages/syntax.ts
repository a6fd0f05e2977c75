// What the lexers and the syntax trees of all the languages share.
import type { Span } from '../core/span.ts';

/** A node of a syntax tree: its type, its place in the text, and its own fields. */
export type Syntax<Type extends string, Fields = unknown> = Span & { readonly type: Type } & Readonly<Fields>;

/** Where a match of the sticky `pattern` at `start` ends, which is `start` if there is none. */
export function endOfMatch(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : start;
}

/** The whole character, even if it takes two UTF-16 units. */
export function characterAt(text: string, offset: number): string {
  return String.fromCodePoint(text.codePointAt(offset) ?? 0);
}
