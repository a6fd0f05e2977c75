/** Why a text does not compile, and the fix where one is known. */
export interface Problem {
  /** UTF-16 offset into the text as the user wrote it. */
  readonly offset: number;
  readonly message: string;
}

/** What every parser returns. A parser stops at the first problem, since what follows it is guesswork. */
export type Parsed<Tree> =
  { readonly ok: true; readonly tree: Tree } | { readonly ok: false; readonly problem: Problem };

/** A checker stops after this many, so that a text made of mistakes costs no more than a sound one. */
export const MAX_PROBLEMS = 20;

/** Among more of a text's own names than this, a suggestion would cost more than it is worth. */
export const MAX_CANDIDATES = 200;

/** Thrown inside a lexer or parser to give up; `parsing` turns it into a result. */
export class SyntaxProblem extends Error implements Problem {
  constructor(
    readonly offset: number,
    message: string,
  ) {
    super(message);
  }
}

export function parsing<Tree>(parse: () => Tree): Parsed<Tree> {
  try {
    return { ok: true, tree: parse() };
  } catch (error) {
    if (!(error instanceof SyntaxProblem)) throw error;
    return { ok: false, problem: { offset: error.offset, message: error.message } };
  }
}

/** A syntax tree takes up to 150 bytes for each token, so this bounds its memory. Real texts have a few hundred. */
export const MAX_TOKENS = 1_000_000;

export function tooManyTokens(offset: number): SyntaxProblem {
  return new SyntaxProblem(offset, 'the text has more than a million tokens; split it');
}

/** Thrown by an evaluator for a function that it does not model, so that nothing is guessed. */
export class Unsupported extends Error implements Problem {
  constructor(
    readonly offset: number,
    /** Such as `the template function genCA`. */
    readonly feature: string,
  ) {
    super(`${feature} is not modelled`);
  }
}
