// A builtin that meets something that is not modelled does not know where it was called. Its evaluator adds that.
import type { Span } from '../core/text/span.ts';
import { Unsupported } from './problem.ts';

class Unplaced extends Unsupported {}

export function unsupported(feature: string): never {
  throw new Unplaced(0, feature);
}

/** Gives `span` to an error from `unsupported` that has none yet. Any other error is returned as it is. */
export function placed(error: unknown, span: Span): unknown {
  return error instanceof Unplaced ? new Unsupported(span, error.feature) : error;
}
