// The terms of a Stage's selector, whichever of their five forms each is written in.
import type { Source } from '../core/finding.ts';
import type { Path } from '../core/path.ts';
import { type JqTest, jqTestOf } from '../kwok/code.ts';
import { EXPRESSIONS, type MatchExpression, SELECTOR, type Spec } from '../kwok/stage.ts';

/** One entry of `matchLabels` or of `matchAnnotations`. */
export interface EntryTerm {
  readonly type: 'labels' | 'annotations';
  readonly path: Path;
  readonly key: string;
  readonly value: string;
}

export interface JqTerm extends JqTest {
  readonly type: 'jq';
  readonly path: Path;
  readonly source: Source;
}

export interface CelTerm {
  readonly type: 'cel';
  readonly path: Path;
  readonly source: Source;
}

export type Term = EntryTerm | JqTerm | CelTerm;

/** In the order in which KWOK tests them: labels, annotations, all jq, and then all CEL. */
export function termsOf({ selector }: Spec): Term[] {
  const expressions = (selector?.matchExpressions ?? []).map(expressionTerm);
  return [
    ...entryTerms('labels', SELECTOR.child('matchLabels'), selector?.matchLabels),
    ...entryTerms('annotations', SELECTOR.child('matchAnnotations'), selector?.matchAnnotations),
    ...expressions.filter(({ type }) => type === 'jq'),
    ...expressions.filter(({ type }) => type === 'cel'),
  ];
}

function entryTerms(type: EntryTerm['type'], map: Path, entries: Record<string, string> = {}): EntryTerm[] {
  return Object.entries(entries).map(([key, value]) => ({ type, path: map.key(key), key, value }));
}

/** A term that has both is jq. */
function expressionTerm(written: MatchExpression, index: number): JqTerm | CelTerm {
  const path = EXPRESSIONS.index(index);
  if (written.cel && !written.jq && !written.key) {
    const source = { text: written.cel.expression ?? '', path: path.child('cel').child('expression') };
    return { type: 'cel', path, source };
  }
  const { key, operator, values } = jqTestOf(written);
  const source = { text: key, path: (written.jq ? path.child('jq') : path).child('key') };
  return { type: 'jq', path, key, operator, values, source };
}
