// Go's strings are UTF-8, and JavaScript's are UTF-16.
import { spend } from '../../core/budget.ts';

/** Orders by code points, as comparing bytes does. JavaScript's own order differs past U+D7FF. */
export function compareStrings(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  spend(1 + (at >> 5));
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** Go's runes: a character outside the basic plane is one. */
export function runesOf(text: string): string[] {
  spend(text.length >> 1);
  return Array.from(text);
}

/** To be called before looking for `part` in `text`. At worst, V8 compares most of it at each place. */
export function spendOnSearch(text: string, part: string): void {
  spend(Math.floor((text.length * (1 + part.length / 32)) / 16));
}

export function includes(text: string, part: string): boolean {
  spendOnSearch(text, part);
  return text.includes(part);
}
