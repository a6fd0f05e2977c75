// What a Stage's selector says of the objects that reach its other code. It errs towards saying much, since each
// thing that it says silences a warning.
import { spend } from '../../core/budget.ts';
import { jqTestOf } from '../../kwok/code.ts';
import type { MatchExpression, Selector } from '../../kwok/stage.ts';

/** The words with which a jq program itself asks whether a value is there. */
export const TESTS_FOR_ABSENCE = /\b(?:null|not|has)\b/;

export class Selection {
  /** Whether labels, annotations or jq choose some objects among all, so that those may well have more in common. */
  readonly isByChoice: boolean;
  /** Whether jq asks for a status or a deletion, which a new object does not have. */
  readonly isByState: boolean;
  readonly hasCel: boolean;
  /** The words of the terms that an object passes by having something. */
  private readonly words = new Set<string>();

  constructor({ matchLabels = {}, matchAnnotations = {}, matchExpressions = [] }: Selector = {}) {
    const maps = Object.entries({ labels: matchLabels, annotations: matchAnnotations })
      .filter(([, entries]) => Object.keys(entries).length > 0)
      .map(([name]) => name);
    const keys = matchExpressions.flatMap((expression) => keyThatAsks(expression) ?? []);
    const expressions = matchExpressions.flatMap(({ cel }) => cel?.expression ?? []);
    this.isByState = keys.some(isOfState);
    this.isByChoice =
      maps.length > 0 || keys.some((key) => !isOfState(key) || /labels|annotations/.test(key));
    this.hasCel = expressions.length > 0;
    for (const text of [...maps, ...keys, ...expressions]) {
      spend(text.length >> 3);
      for (const [word] of text.matchAll(/\w+/g)) this.words.add(word);
    }
  }

  /** Whether a term may ask for a field of this name. */
  tests(field: string): boolean {
    // An owner labels its objects, to find them again.
    return this.words.has(field) || (field === 'labels' && this.words.has('ownerReferences'));
  }
}

/** The jq program of a term, unless a new object with nothing special about it passes the term. */
function keyThatAsks(expression: MatchExpression): string | undefined {
  const { key, operator, values } = jqTestOf(expression);
  if (key.trim() === '.status.phase' && values.includes('Pending')) return undefined;
  return operator === 'In' || operator === 'Exists' || TESTS_FOR_ABSENCE.test(key) ? key : undefined;
}

function isOfState(key: string): boolean {
  return /\bstatus\b|deletionTimestamp/.test(key);
}
