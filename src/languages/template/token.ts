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

/** The reserved words by their first character, which spares most names a comparison. */
const RESERVED_BY_INITIAL = Array.from({ length: 0x80 }, (_, code) =>
  RESERVED.filter((word) => word.charCodeAt(0) === code),
);

/** The token for the word between two offsets. */
export function wordToken(text: string, start: number, end: number): Token {
  const candidates = RESERVED_BY_INITIAL[text.charCodeAt(start)];
  return (
    candidates?.find((word) => word.length === end - start && text.startsWith(word, start)) ?? 'function'
  );
}

export function isKeyword(token: Token): boolean {
  return KEYWORDS.some((keyword) => keyword === token);
}
