import type { Span } from '../span.ts';

// prettier-ignore
export const KEYWORDS = [
  'and', 'as', 'break', 'catch', 'def', 'elif', 'else', 'end', 'false', 'foreach', 'if', 'import', 'include',
  'label', 'module', 'null', 'or', 'reduce', 'then', 'true', 'try',
] as const;

/** Longest first, so that the first one that matches is the token. */
// prettier-ignore
export const SYMBOLS = [
  '?//', '//=',
  '..', '//', '|=', '+=', '-=', '*=', '/=', '%=', '==', '!=', '<=', '>=',
  '.', '|', ',', '=', '<', '>', '+', '-', '*', '/', '%', '?', ':', ';', '(', ')', '[', ']', '{', '}',
] as const;

export type TokenKind =
  | (typeof KEYWORDS)[number]
  | (typeof SYMBOLS)[number]
  | 'name'
  | 'variable'
  /** `module::name` and `$module::name`, which can be used but never declared. */
  | 'qualified name'
  | 'qualified variable'
  | 'field'
  | 'format'
  | 'number'
  /** Text up to a closing quote. */
  | 'string'
  /** Text up to a `\(`. */
  | 'open string'
  /** A character that jq has no use for. The parser reports it, since it knows what was expected. */
  | 'stray'
  | 'eof';

export interface Token extends Span {
  readonly kind: TokenKind;
  /** A string's decoded text, a field's name without its dot, or else the token as written. */
  readonly value: string;
}
