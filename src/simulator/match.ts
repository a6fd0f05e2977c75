// Whether a Stage's selector matches an object, and why not.
import { spend } from '../core/budget.ts';
import { printable, quote, series } from '../core/wording.ts';
import { at } from '../kubernetes/json.ts';
import { matchCel } from '../kwok/runtime/cel.ts';
import type { RunContext } from '../kwok/runtime/context.ts';
import { matchJq } from '../kwok/runtime/jq.ts';
import type { Problem } from '../languages/problem.ts';
import { attributeErrorsTo, matchFailure, type Stage } from './stage.ts';
import type { CelTerm, EntryTerm, JqTerm, Term } from './terms.ts';

export interface Mismatch {
  readonly stage: Stage;
  /** How many terms of its selector held. */
  readonly termsHeld: number;
  /** The first term that did not, and what it found. */
  readonly why: () => string;
  /** That term asks for an object that is being deleted. */
  readonly awaitsDeletion?: boolean;
}

const DELETION = '.metadata.deletionTimestamp';

/** What it costs to start an evaluator, however little the term does. */
const STEPS_PER_TERM = 20;

/** Nothing if the Stage matches. */
export function mismatchOf(stage: Stage, context: RunContext): Mismatch | undefined {
  spend();
  if (!stage.spec.selector) return { stage, termsHeld: 0, why: () => 'it has no selector' };
  for (const [termsHeld, term] of stage.terms.entries()) {
    const why = test(stage, term, context);
    if (why) return { stage, termsHeld, why, awaitsDeletion: asksForDeletion(term) };
  }
  return undefined;
}

/** Nothing if the term holds. */
type Why = Mismatch['why'] | undefined;

function test(stage: Stage, term: Term, context: RunContext): Why {
  if (term.type !== 'jq' && term.type !== 'cel') return testEntry(term, context);
  spend(STEPS_PER_TERM);
  const result = attributeErrorsTo(stage, term.source, () =>
    term.type === 'jq' ? testJq(term, context) : testCel(term, context),
  );
  if (typeof result === 'object') throw matchFailure(stage, term.source, result);
  return result;
}

function testEntry({ type, key, value }: EntryTerm, { object }: RunContext): Why {
  const found = at(object, 'metadata', type, key);
  if (found === value) return undefined;
  return () => {
    const state = typeof found === 'string' ? `is ${quote(found)}, not` : 'is missing, and must be';
    return `the ${type === 'labels' ? 'label' : 'annotation'} ${printable(key)} ${state} ${quote(value)}`;
  };
}

function testJq(term: JqTerm, context: RunContext): Why | Problem {
  const result = matchJq(term, context);
  if (!result.ok) return result.problem;
  if (result.value.matches) return undefined;
  // The results may be large, so only their summary is kept.
  const [found, isAbsent] = [result.value.found(), result.value.isAbsent];
  return () => `${oneLine(term.key)} ${jqMismatch(term, found, isAbsent)}`;
}

function jqMismatch({ operator, values }: JqTerm, found: string, isAbsent: boolean): string {
  if (operator === 'NotIn') return `gives ${found}, which NotIn rules out`;
  if (operator === 'DoesNotExist') return `gives ${found}, and must not exist`;
  if (operator === 'Exists') return isAbsent ? 'does not exist' : `gives ${found}`;
  return `gives ${isAbsent ? 'nothing' : found}, not ${series(values.slice(0, 5).map(quote), 'or')}`;
}

function testCel({ source }: CelTerm, context: RunContext): Why | Problem {
  const result = matchCel(source.text, context);
  if (!result.ok) return result.problem;
  return result.value ? undefined : () => `${oneLine(source.text)} is false`;
}

function asksForDeletion(term: Term): boolean {
  if (term.type === 'jq') return term.operator === 'Exists' && term.key.trim() === DELETION;
  return term.type === 'cel' && term.source.text.trim() === `has(self${DELETION})`;
}

function oneLine(code: string): string {
  return printable(code.trim().replace(/\s+/g, ' '), 120);
}
