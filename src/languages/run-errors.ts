// How a running program gives up. A builtin does not know where it was called, so its evaluator adds the span.
import { spend } from '../core/budget.ts';
import type { Span } from '../core/span.ts';
import { Unsupported } from './problem.ts';

/** Making an exception costs as much as this many ordinary steps. */
export const THROW_STEPS = 30;

/** An error that the program itself may catch or pass over, and so may raise many times. */
export class RunError extends Error {
  /** Set by the innermost node that it passes through. */
  span: Span | undefined;

  constructor(message?: string) {
    // Nobody reads its stack, which would take longer to record than most selectors take to run.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
    spend(THROW_STEPS);
  }
}

class Unlocated extends Unsupported {}

export function unsupported(feature: string): never {
  throw new Unlocated(0, feature);
}

/** Gives `span` to an error that has none yet. */
export function located(error: unknown, span: Span): unknown {
  if (error instanceof RunError) {
    spend(10);
    error.span ??= span;
  }
  return error instanceof Unlocated ? new Unsupported(span, error.feature) : error;
}
