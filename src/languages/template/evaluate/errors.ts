// How a function or an action gives up. The executor knows where it stands, and adds the span.
import type { Value } from './value.ts';

/** Go would stop the template here too. */
export class ExecutionError extends Error {}

/** An argument that the function cannot take. The call words it, since it knows where the value came from. */
export class WrongArgument extends ExecutionError {
  constructor(
    readonly value: Value,
    /** Such as `a list`. */
    readonly wanted: string,
  ) {
    super(`expected ${wanted}`);
  }
}

export function fail(message: string): never {
  throw new ExecutionError(message);
}

export function refuse(value: Value, wanted: string): never {
  throw new WrongArgument(value, wanted);
}
