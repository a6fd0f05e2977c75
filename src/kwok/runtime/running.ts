// What running jq and running CEL have in common.
import { spanOf } from '../../core/span.ts';
import { Unsupported } from '../../languages/problem.ts';
import type { Computed, Evaluated } from './context.ts';

/** Go's stack grows as needed and Node's does not, so code that overflows it here may still work in KWOK. */
export function withinStack<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof RangeError && error.message.includes('call stack'))) throw error;
    throw new Unsupported(0, 'recursion or nesting past the limit of the stack');
  }
}

/** This and `unusable` are about the whole of `text`. */
export function failure(text: string, message: string): Evaluated<never> {
  return { ok: false, problem: { span: spanOf(text), message } };
}

export function unusable(text: string, message: string): Computed {
  return { type: 'unusable', problem: { span: spanOf(text), message } };
}
