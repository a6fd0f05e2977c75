import type { Span } from '../../core/span.ts';
import { SyntaxProblem } from '../problem.ts';

/** Blocks and parentheses together. Real templates stay under ten, and any walk may safely recurse this far. */
export const MAX_DEPTH = 100;

/** The depth inside the block or parenthesis that `opening` starts. */
export function deeper(depth: number, opening: Span): number {
  if (depth < MAX_DEPTH) return depth + 1;
  const message = `nested more than ${MAX_DEPTH} levels deep; move a part into a variable or a define`;
  throw new SyntaxProblem(opening, message, 'depth');
}
