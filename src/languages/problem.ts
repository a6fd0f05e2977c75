import { type Advice, advised } from '../core/advice.ts';
import { allocate, spend } from '../core/budget.ts';
import type { Details } from '../core/finding.ts';
import type { Fix } from '../core/fix.ts';
import { pointAt, type Span } from '../core/span.ts';

/** Why a text does not compile, and the fix where one is known. */
export interface Problem {
  readonly span: Span;
  readonly message: string;
  /** What tells this problem from others in the same text, where the text of the span does not. */
  readonly subject?: string | undefined;
  readonly fix?: Details['fix'];
}

/** What every parser returns. A parser stops at the first problem, since what follows it is guesswork. */
export type Parsed<Tree> =
  { readonly ok: true; readonly tree: Tree } | { readonly ok: false; readonly problem: Problem };

/**
 * A checker reports every problem, since only the policy and ratcheting know which of them refuse. It calls this for
 * each, so that the budget bounds a text that is made of mistakes.
 */
export function chargeForProblem(): void {
  spend(16);
  allocate(2000);
}

/** Among more of a text's own names than this, a suggestion would cost more than it is worth. */
export const MAX_CANDIDATES = 200;

/** Thrown inside a lexer or parser to give up; `parsing` turns it into a result. */
export class SyntaxProblem extends Error implements Problem {
  readonly span: Span;

  constructor(
    where: Span | number,
    message: string,
    readonly subject?: string,
    readonly fix?: Fix,
  ) {
    super(message);
    this.span = spanAt(where);
  }
}

/** A syntax problem whose advice may hold a fix. */
export function advisedProblem(span: Span, problem: string, advice: Advice, subject?: string): SyntaxProblem {
  const { message, fix } = advised(problem, advice);
  return new SyntaxProblem(span, message, subject, fix);
}

export function parsing<Tree>(parse: () => Tree): Parsed<Tree> {
  try {
    return { ok: true, tree: parse() };
  } catch (error) {
    if (!(error instanceof SyntaxProblem)) throw error;
    const { span, message, subject, fix } = error;
    return { ok: false, problem: { span, message, subject, fix } };
  }
}

/** A syntax tree takes up to 150 bytes for each token, so this bounds its memory. Real texts have a few hundred. */
export const MAX_TOKENS = 1_000_000;

export function tooManyTokens(offset: number): SyntaxProblem {
  return new SyntaxProblem(offset, 'the text has more than a million tokens; split it', 'tokens');
}

/** Thrown by an evaluator for a function that it does not model, so that nothing is guessed. */
export class Unsupported extends Error implements Problem {
  readonly span: Span;

  constructor(
    where: Span | number,
    /** Such as `the template function genCA`. */
    readonly feature: string,
  ) {
    super(`${feature} is not modelled`);
    this.span = spanAt(where);
  }
}

/** A node or a token is cut down to its span, so that a problem keeps no tree alive. */
export function spanAt(where: Span | number): Span {
  return typeof where === 'number' ? pointAt(where) : { start: where.start, end: where.end };
}
