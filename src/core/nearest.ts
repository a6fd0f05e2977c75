import { spend } from './budget.ts';

/** Longer words are no typo of any name we know. */
const LONGEST_WORD = 64;

/** The candidate that `word` is most likely a typo of, if any is close enough to suggest. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  if (word.length > LONGEST_WORD) return undefined;
  const wanted = word.toLowerCase();
  let best: string | undefined;
  let allowed = Math.min(3, Math.floor(word.length / 3));
  for (const candidate of candidates) {
    spend(0.125);
    if (Math.abs(candidate.length - word.length) > allowed) continue;
    spend(1 + allowed ** 2);
    const lower = candidate.toLowerCase();
    for (; isWithin(allowed, wanted, 0, lower, 0); allowed--) best = candidate;
  }
  return best;
}

/** In a shorter word, one other letter may well make another word. */
const SHORTEST_MISSPELT = 6;

/** The name that `word` can only be a misspelling of: it differs in letter case, or in one letter of many. */
export function misspeltName(word: string, names: readonly string[]): string | undefined {
  spend(names.length);
  if (word.length > LONGEST_WORD || names.includes(word)) return undefined;
  const edits = word.length < SHORTEST_MISSPELT ? 0 : 1;
  return names.find((name) => isWithin(edits, word.toLowerCase(), 0, name.toLowerCase(), 0));
}

/** In a shorter word, one slip can turn the meaning round, as from `Nin` to `In`. */
const SHORTEST_CORRECTED = 4;

/**
 * What a fix may write for `word`, which has to be one of `names`: the only name that differs from it in letter
 * case and separators, or else the only one that is a single slip away.
 */
export function correctionOf(word: string, names: Iterable<string>): string | undefined {
  if (word.length > LONGEST_WORD) return undefined;
  const bare = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
  const [wanted, all] = [bare(word), [...new Set(names)]];
  spend(all.length);
  const within = (edits: number): string[] => all.filter((name) => isWithin(edits, wanted, 0, bare(name), 0));
  const maySlip = wanted.length >= SHORTEST_CORRECTED && /^[a-z\d./]+$/.test(wanted);
  const alike = within(0);
  const [only, rival] = alike.length === 0 && maySlip ? within(1) : alike;
  return rival === undefined && only !== word ? only : undefined;
}

/** Whether so many insertions, deletions, substitutions or swaps of neighbours turn `a` from `i` into `b` from `j`. */
function isWithin(edits: number, a: string, i: number, b: string, j: number): boolean {
  if (Math.abs(a.length - i - (b.length - j)) > edits) return false;
  for (; i < a.length && a[i] === b[j]; i++) j++;
  if (i >= a.length || j >= b.length) return true;
  const isSwap = a[i] === b[j + 1] && a[i + 1] === b[j];
  return (
    isWithin(edits - 1, a, i + 1, b, j + 1) ||
    isWithin(edits - 1, a, i + 1, b, j) ||
    isWithin(edits - 1, a, i, b, j + 1) ||
    (isSwap && isWithin(edits - 1, a, i + 2, b, j + 2))
  );
}
