// Within these limits, time and memory grow linearly with a file. docs/check.md states them.
import { SyntaxProblem } from '../languages/problem.ts';

export const MAX_FILE_BYTES = 64 * 2 ** 20;

/** A document is held whole, at some hundred bytes a token. This is a List of about 5,000 Stages. */
export const MAX_TOKENS = 1_000_000;

/** Large CRDs nest to about a third of this. */
export const MAX_DEPTH = 200;

/** In characters, as if each alias in the file were written out. */
export const MAX_EXPANSION = 8_000_000;

/** The file may well be sound, so this is a failure of ours and no finding. */
export class LimitProblem extends SyntaxProblem {
  constructor(offset: number, subject: string, limit: number, unitAndFix: string) {
    super(offset, `${subject} the limit of ${limit.toLocaleString('en')} ${unitAndFix}`);
  }
}
