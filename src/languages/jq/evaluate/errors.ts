// A program can catch an error and read its message, so the messages here are worded as gojq's are.
import { spend } from '../../../core/budget.ts';
import type { Span } from '../../../core/text/span.ts';
import { placed } from '../../unsupported.ts';
import { toJson } from './json.ts';
import { type List, type TypeName, typeOf, type Value } from './value.ts';

/** Making an exception costs as much as this many ordinary steps. */
export const THROW_STEPS = 30;

/** What ends a program with an error, unless a `try` catches it. */
export class JqError extends Error {
  /** Set by the innermost call, operator or step that it passes through. */
  span: Span | undefined;

  /** `value` is what `catch` is given, and `operands` are the values that could not be used. */
  constructor(
    readonly value: Value,
    readonly operands: List = [value],
  ) {
    super(typeof value === 'string' ? value : preview(value));
    spend(THROW_STEPS);
  }
}

/** The operand of `.[]` is neither a list nor an object. */
export class NotIterable extends JqError {}

/** No `try` catches this one. */
export class Halt extends JqError {}

/** Thrown by a builtin that cannot use its input or arguments. `applying` words it. */
export class Misapplied extends Error {
  constructor(readonly reason?: string) {
    super(reason);
    spend(THROW_STEPS);
  }
}

export function applying<Result>(name: string, input: Value, args: List, compute: () => Result): Result {
  try {
    return compute();
  } catch (error) {
    if (!(error instanceof Misapplied)) throw error;
    const call = args.length === 0 ? name : `${name}(${args.map(preview).join('; ')})`;
    const why = error.reason === undefined ? `: ${describe(input)}` : ` ${preview(input)}: ${error.reason}`;
    throw new JqError(`${call} cannot be applied to${why}`, [input, ...args]);
  }
}

/** Gives a span to an error that has none yet. */
export function located(error: unknown, span: Span): unknown {
  if (error instanceof JqError) {
    spend(10);
    error.span ??= span;
  }
  return placed(error, span);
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
