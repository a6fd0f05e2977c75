// Whether a Stage's selector matches an object, and why not.
import { spend } from '../core/budget.ts';
import { Path } from '../core/path.ts';
import { printable, quote, series } from '../core/wording.ts';
import { at } from '../kubernetes/json.ts';
import { matchCel } from '../kwok/runtime/cel.ts';
import type { RunContext } from '../kwok/runtime/context.ts';
import { matchJq } from '../kwok/runtime/jq.ts';
import type { MatchExpression } from '../kwok/stage.ts';
import { attributeErrorsTo, matchFailure, type Stage } from './stage.ts';

export interface Mismatch {
  readonly stage: Stage;
  /** How many terms of its selector held. */
  readonly termsHeld: number;
  /** The first term that did not, and what it found. */
  readonly why: () => string;
  /** That term asks for an object that is being deleted. */
  readonly awaitsDeletion?: boolean;
}

const EXPRESSIONS = Path.spec.child('selector').child('matchExpressions');
const DELETION = '.metadata.deletionTimestamp';

/** What it costs to start an evaluator, however little the term does. */
const STEPS_PER_TERM = 20;

const MAPS = [
  ['matchLabels', 'labels', 'label'],
  ['matchAnnotations', 'annotations', 'annotation'],
] as const;

/** Nothing if the Stage matches. KWOK tests labels, annotations, all jq and then all CEL, whatever the order. */
export function mismatchOf(stage: Stage, context: RunContext): Mismatch | undefined {
  const { selector } = stage.spec;
  spend();
  if (!selector) return { stage, termsHeld: 0, why: () => 'it has no selector' };
  let termsHeld = 0;
  for (const [field, map, noun] of MAPS) {
    for (const [key, wanted] of Object.entries(selector[field] ?? {})) {
      const found = at(context.object, 'metadata', map, key);
      const state = (): string =>
        typeof found === 'string' ? `is ${quote(found)}, not` : 'is missing, and must be';
      if (found !== wanted)
        return { stage, termsHeld, why: () => `the ${noun} ${printable(key)} ${state()} ${quote(wanted)}` };
      termsHeld++;
    }
  }
  for (const wantsCel of [false, true]) {
    for (const [index, term] of selector.matchExpressions?.entries() ?? []) {
      // A term that has both is jq.
      if (Boolean(term.cel && !term.jq && !term.key) !== wantsCel) continue;
      spend(STEPS_PER_TERM);
      const failedTerm = (wantsCel ? testCel : testJq)(stage, term, EXPRESSIONS.index(index), context);
      if (failedTerm) return { stage, termsHeld, ...failedTerm };
      termsHeld++;
    }
  }
  return undefined;
}

type FailedTerm = Pick<Mismatch, 'why' | 'awaitsDeletion'>;

function testJq(
  stage: Stage,
  term: MatchExpression,
  path: Path,
  context: RunContext,
): FailedTerm | undefined {
  const { key = '', operator = '', values = [] } = term.jq ?? term;
  const source = { text: key, path: (term.jq ? path.child('jq') : path).child('key') };
  const result = attributeErrorsTo(stage, source, () => matchJq({ key, operator, values }, context));
  if (!result.ok) throw matchFailure(stage, source, result.problem);
  const { value: match } = result;
  if (match.matches) return undefined;
  // The results may be large, so only their summary is kept.
  const [found, isAbsent] = [match.found(), match.isAbsent];
  return {
    why: () => `${oneLine(key)} ${jqMismatch(operator, values, found, isAbsent)}`,
    awaitsDeletion: operator === 'Exists' && key.trim() === DELETION,
  };
}

function jqMismatch(operator: string, values: string[], found: string, isAbsent: boolean): string {
  if (operator === 'NotIn') return `gives ${found}, which NotIn rules out`;
  if (operator === 'DoesNotExist') return `gives ${found}, and must not exist`;
  if (operator === 'Exists') return isAbsent ? 'does not exist' : `gives ${found}`;
  return `gives ${isAbsent ? 'nothing' : found}, not ${series(values.slice(0, 5).map(quote), 'or')}`;
}

function testCel(
  stage: Stage,
  term: MatchExpression,
  path: Path,
  context: RunContext,
): FailedTerm | undefined {
  const source = { text: term.cel?.expression ?? '', path: path.child('cel').child('expression') };
  const result = attributeErrorsTo(stage, source, () => matchCel(source.text, context));
  if (!result.ok) throw matchFailure(stage, source, result.problem);
  if (result.value) return undefined;
  return {
    why: () => `${oneLine(source.text)} is false`,
    awaitsDeletion: source.text.trim() === `has(self${DELETION})`,
  };
}

function oneLine(code: string): string {
  return printable(code.trim().replace(/\s+/g, ' '), 120);
}
