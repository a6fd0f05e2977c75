/** Enough to recognise a value, and short enough that a warning survives the API server's cut at 256. */
const LONGEST_QUOTE = 64;

/** What can move a cursor, break a line or reorder the text around it, and halves of a character. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Makes a user's text safe for a message, a log or a terminal: one line, at most `limit` characters. */
export function printable(text: string, limit = LONGEST_QUOTE): string {
  return shorten(shorten(text, limit).replace(UNPRINTABLE, escape), limit);
}

/** `printable`, in double quotes. */
export function quote(text: string): string {
  return `"${printable(text)}"`;
}

function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 3).replace(/\p{Cs}$/u, '')}...`;
}

function escape(character: string): string {
  const code = (character.codePointAt(0) ?? 0).toString(16);
  return SHORT_ESCAPES[character] ?? (code.length > 4 ? `\\u{${code}}` : `\\u${code.padStart(4, '0')}`);
}
