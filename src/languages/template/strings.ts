import { write } from '../../core/advice.ts';
import { spend } from '../../core/budget.ts';
import { type Span, spanOf } from '../../core/span.ts';
import { quote } from '../../core/wording.ts';
import { CONTROL_ESCAPES, decodeUtf8, isRune } from '../go/strings.ts';
import { advisedProblem, SyntaxProblem } from '../problem.ts';

/** One of Go's escapes, or else a backslash and whatever follows it. */
const ESCAPE = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-3][0-7]{2}|.)/gsu;

/** A Go string holds bytes. One that is not part of a character is kept as this plus its value: a lone surrogate. */
export const LOOSE_BYTE = 0xdc00;
const UTF8_SEQUENCE =
  /[\udcc2-\udcdf][\udc80-\udcbf]|[\udce0-\udcef][\udc80-\udcbf]{2}|[\udcf0-\udcf4][\udc80-\udcbf]{3}/gu;

/** The end of the string or character whose opening quote is at `start`. */
export function scanQuoted(text: string, start: number): number {
  const mark = text.charAt(start);
  if (mark === '`') {
    const close = text.indexOf(mark, start + 1);
    if (close === -1)
      throw new SyntaxProblem({ start, end: start + 1 }, 'this raw string is never closed; add a backtick');
    return close + 1;
  }
  let at = start + 1;
  for (; at < text.length && text[at] !== '\n'; at++) {
    if (text[at] === mark) return at + 1;
    if (text[at] === '\\' && text[at + 1] !== '\n') at++;
  }
  throw new SyntaxProblem(
    { start, end: Math.min(at, text.length) },
    `this quote is not closed on its line; add the closing ${mark}`,
  );
}

/** What the literal at `span`, in double quotes or backticks, stands for. */
export function stringValue(text: string, span: Span): string {
  const inner = text.slice(span.start + 1, span.end - 1);
  if (text[span.start] === '`') return inner.replaceAll('\r', '');
  return inner.includes('\\') ? joinLooseBytes(unescape(text, span)) : inner;
}

/** The code point that the literal at `span`, in single quotes, stands for. */
export function characterValue(text: string, span: Span): number {
  const value = unescape(text, span);
  const code = value.codePointAt(0);
  if (code === undefined || String.fromCodePoint(code) !== value) {
    throw advisedProblem(
      span,
      'single quotes hold exactly one character',
      write(JSON.stringify(value), span),
    );
  }
  return code >> 8 === LOOSE_BYTE >> 8 ? code - LOOSE_BYTE : code;
}

function unescape(text: string, { start, end }: Span): string {
  return text.slice(start + 1, end - 1).replace(ESCAPE, (escape: string, offset: number) => {
    spend();
    const value = escapeValue(escape.slice(1), text.charAt(start));
    if (value !== undefined) return value;
    const message = `${quote(escape)} is not a valid escape; double the backslash, or put the string in backticks`;
    throw new SyntaxProblem(spanOf(escape, start + 1 + offset), message);
  });
}

/** `body` is an escape without its backslash. Of the two quotes, only the enclosing `mark` may be escaped. */
function escapeValue(body: string, mark: string): string | undefined {
  if (body.length < 3) return body === mark || body === '\\' ? body : CONTROL_ESCAPES[body];
  const code = /^\d/.test(body) ? parseInt(body, 8) : parseInt(body.slice(1), 16);
  if (body.length === 3) return String.fromCharCode(code < 0x80 ? code : LOOSE_BYTE + code);
  return isRune(code) ? String.fromCodePoint(code) : undefined;
}

/** Makes `"\xc3\xa9"` the same name as `"é"`. */
export function joinLooseBytes(text: string): string {
  return text.replace(UTF8_SEQUENCE, (sequence) => decodeUtf8(Buffer.from(sequence, 'latin1')) ?? sequence);
}
