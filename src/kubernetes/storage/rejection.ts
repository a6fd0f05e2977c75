import type { Path } from '../../core/path.ts';
import { printable } from '../../core/wording.ts';
import { stringify } from '../json.ts';

/** Why a write fails, in KWOK's own check of it or in the API server. */
export class Rejection extends Error {
  constructor(
    message: string,
    /** Where the mistake lies in the patched object, or which operation of a JSON patch it is. */
    readonly path?: Path,
    readonly value?: unknown,
  ) {
    super(message);
  }
}

export function invalid(path: Path, value: unknown, complaint: string): Rejection {
  return new Rejection(`${path.toString()} ${complaint}`, path, value);
}

/** A user's value, for a message. */
export function show(value: unknown): string {
  return value === undefined ? 'nothing' : printable(stringify(value));
}
