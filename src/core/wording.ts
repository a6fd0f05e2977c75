// How messages are worded: users' text made safe, lists, counts and suggestions.
import { nearest } from './nearest.ts';

/** Enough to recognise a value, and short enough that a warning survives the API server's cut at 256. */
const LONGEST_QUOTE = 64;

/** What can move a cursor, break a line or reorder the text around it, and what is no whole character. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Noncharacter_Code_Point}]/gu;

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

/** "a", "a or b", "a, b or c". */
export function series(words: readonly string[], conjunction: 'and' | 'or'): string {
  if (words.length <= 1) return words.join('');
  return `${words.slice(0, -1).join(', ')} ${conjunction} ${words.slice(-1).join('')}`;
}

/** "1 error", "2 errors". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** "; did you mean x?" when a candidate is near `word`, and otherwise nothing. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const candidate = nearest(word, candidates);
  return candidate === undefined ? '' : `; did you mean ${candidate}?`;
}

/** What a caught value says of itself. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Such as "use a, b or c", if there are some fields, and few enough to name. */
export function fewFields(fields: Iterable<string>, verb: string): string | undefined {
  const names = [...fields];
  const listed = `${verb} ${series(names, 'or')}`;
  return names.length > 0 && printable(listed, 100) === listed ? listed : undefined;
}

/** The advice to write the value that is nearest to `written`, or else one of them all. */
export function chooseFrom(
  values: readonly string[],
  written: string,
  spell: (value: string) => string = quote,
): string {
  const near = nearest(written, values);
  return `write ${near === undefined ? printable(series(values.map(spell), 'or'), 120) : spell(near)}`;
}

/** The message for a value outside its set; an empty one counts as absent. */
export function notOneOf(value: string, choices: readonly string[]): string {
  if (value === '') return `is required; write ${series(choices, 'or')}`;
  return `${quote(value)} is not supported; ${chooseFrom(choices, value, String)}`;
}
