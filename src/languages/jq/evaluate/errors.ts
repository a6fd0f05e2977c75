// A program can catch an error and read its message, so the messages here are worded as gojq's are.
import { RunError } from '../../run-errors.ts';
import { toJson } from './json.ts';
import { type List, type TypeName, typeOf, type Value } from './value.ts';

/** What ends a program with an error, unless a `try` catches it. */
export class JqError extends RunError {
  /** `value` is what `catch` is given, and `operands` are the values that caused the error. */
  constructor(
    readonly value: Value,
    readonly operands: List = [value],
  ) {
    super(typeof value === 'string' ? value : preview(value));
  }
}

/** The operand of `.[]` is neither a list nor an object. */
export class NotIterable extends JqError {}

/** Ends the program, whatever lies around it. */
export class Halt extends JqError {}

/** Whether a `try` or a `?//` catches it. */
export function isCatchable(error: unknown): error is JqError {
  return error instanceof JqError && !(error instanceof Halt);
}

/** Thrown by a builtin that cannot use its input or arguments. Its message, if any, is the reason, and `applying` words the rest. */
export class Misapplied extends RunError {}

export function applying<Result>(name: string, input: Value, args: List, compute: () => Result): Result {
  try {
    return compute();
  } catch (error) {
    if (!(error instanceof Misapplied)) throw error;
    const call = args.length === 0 ? name : `${name}(${args.map(preview).join('; ')})`;
    const why = error.message === '' ? `: ${describe(input)}` : ` ${preview(input)}: ${error.message}`;
    throw new JqError(`${call} cannot be applied to${why}`, [input, ...args]);
  }
}

export function expected(wanted: string, found: Value): JqError {
  return new JqError(`expected ${wanted} but got: ${describe(found)}`, [found]);
}

/** Such as `string ("web")`. */
export function describe(value: Value): string {
  return value === null ? 'null' : `${typeOf(value)} (${preview(value)})`;
}

const PREVIEW_BYTES = 30;
const CLOSERS: Partial<Record<TypeName, string>> = { string: '"', array: ']', object: '}' };

export function preview(value: Value): string {
  const json = toJson(value, PREVIEW_BYTES).slice(0, PREVIEW_BYTES + 1);
  if (Buffer.byteLength(json) <= PREVIEW_BYTES) return json;
  const ending = ` ...${CLOSERS[typeOf(value)] ?? ''}`;
  const { read } = new TextEncoder().encodeInto(json, new Uint8Array(PREVIEW_BYTES - ending.length));
  return json.slice(0, read) + ending;
}
