// What running jq and running CEL have in common.
import { pointAt } from '../../core/text/span.ts';
import { LRUCache } from 'lru-cache';
import { Unsupported } from '../../languages/problem.ts';
import type { Computed, Evaluated } from './context.ts';

/** Of text. A tree takes some tens of times as much. */
const CACHED_CHARACTERS = 1_000_000;

export function cachedByText<Result extends object>(
  compile: (text: string) => Result,
): (text: string) => Result {
  const cache = new LRUCache<string, Result>({
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: (_, text) => text.length + 1,
    memoMethod: compile,
  });
  return (text) => cache.memo(text);
}

/** Go's stack grows as it needs to, and ours does not. So recursion and values can be too deep only for us. */
export function withinStack<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof RangeError && error.message.includes('call stack'))) throw error;
    throw new Unsupported(0, 'recursion or nesting past the limit of the stack');
  }
}

export function failure(message: string, offset = 0): Evaluated<never> {
  return { ok: false, problem: { span: pointAt(offset), message } };
}

export function unusable(message: string): Computed {
  return { type: 'unusable', problem: { span: pointAt(0), message } };
}
