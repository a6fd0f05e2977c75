import { nearest } from './nearest.ts';
import { printable, quote } from './printable.ts';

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
