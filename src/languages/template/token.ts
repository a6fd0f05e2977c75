const KEYWORDS = [
  'block',
  'break',
  'continue',
  'define',
  'else',
  'end',
  'if',
  'range',
  'template',
  'with',
] as const;
const RESERVED = [...KEYWORDS, 'true', 'false', 'nil'] as const;

export type Token =
  // Between actions.
  | 'text'
  | 'comment'
  | '{{'
  | 'end of text'
  // Inside an action.
  | (typeof RESERVED)[number]
  | 'function'
  | 'field'
  | 'variable'
  | 'string'
  | 'character'
  | 'number'
  | '.'
  | '('
  | ')'
  | '|'
  | ','
  | ':='
  | '='
  | '}}';

/** A word that is not reserved names a function. */
export function wordToken(word: string): Token {
  return RESERVED.find((reserved) => reserved === word) ?? 'function';
}

export function isKeyword(token: Token): boolean {
  return KEYWORDS.some((keyword) => keyword === token);
}
