// The second half of a message, which says what to do, together with the fix that does it.
import type { Report } from './finding.ts';
import { type Fix, replace } from './fix.ts';
import { correctionOf, nearest } from './nearest.ts';
import type { Span } from './span.ts';
import { printable } from './wording.ts';

/** Words alone, or with a fix where the mistake has one reading. */
export type Advice = string | { readonly words: string; readonly fix: Fix };

/** What a report says, and its fix. */
export type Explanation = Pick<Report, 'message' | 'fix'>;

/** Leaves room for the rest of a warning, which the API server cuts at 256 characters. */
const LONGEST_CODE = 120;

/** The advice to write `text`, and the fix that puts it in place of `span`. Without a span there is no fix. */
export function write(text: string, span: Span | undefined): Advice {
  return { words: `write ${printable(text, LONGEST_CODE)}`, fix: span ? replace(span, text) : [] };
}

/** The same as a question, for a name that is near the one written. */
export function suggest(name: string, span: Span | undefined): Advice {
  return { words: `did you mean ${printable(name)}?`, fix: fixOf(write(name, span)) };
}

/** Suggests the name that is nearest to `word`, with a fix if no other can have been meant. */
export function suggestFrom(
  names: readonly string[],
  word: string,
  span: Span | undefined,
): Advice | undefined {
  const meant = correctionOf(word, names);
  const near = meant ?? nearest(word, names);
  return near === undefined ? undefined : suggest(near, meant === undefined ? undefined : span);
}

export function wordsOf(advice: Advice): string {
  return typeof advice === 'string' ? advice : advice.words;
}

export function fixOf(advice: Advice | undefined): Fix {
  return typeof advice === 'object' ? advice.fix : [];
}

/** The message and the fix of a report. */
export function advised(problem: string, advice: Advice): { message: string; fix: Fix } {
  return { message: `${problem}; ${wordsOf(advice)}`, fix: fixOf(advice) };
}

/** The same, for advice that is costly to work out. That is done only if the message or the fix is read. */
export function advisedLater(problem: string, advise: () => Advice): Explanation {
  return { message: () => advised(problem, advise()).message, fix: () => fixOf(advise()) };
}
