// For a builtin that meets something that is not modelled, but does not know where in the text it was called.
import { Unsupported } from './problem.ts';

const NOWHERE = -1;

export function unsupported(feature: string): Unsupported {
  return new Unsupported(NOWHERE, feature);
}

/** The error, with this offset if it came from `unsupported` and still has none. */
export function placed(error: unknown, offset: number): unknown {
  return error instanceof Unsupported && error.offset === NOWHERE
    ? new Unsupported(offset, error.feature)
    : error;
}
