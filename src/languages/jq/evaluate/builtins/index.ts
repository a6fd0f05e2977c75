import { printable } from '../../../../core/wording.ts';
import { unsupported } from '../../../run-errors.ts';
import type { Callable } from '../filter.ts';
import { COLLECTIONS } from './collections.ts';
import { CONTROL } from './control.ts';
import { FORMATS } from './formats.ts';
import { LOOPS } from './loops.ts';
import { MATH } from './math.ts';
import { PATHS } from './paths.ts';
import { REGEXPS } from './regexps.ts';
import { SORTING } from './sorting.ts';
import { STRINGS } from './strings.ts';
import { TIME } from './time.ts';

const IMPLEMENTED = new Map(
  [COLLECTIONS, CONTROL, FORMATS, LOOPS, MATH, PATHS, REGEXPS, SORTING, STRINGS, TIME].flatMap((family) =>
    Object.entries(family),
  ),
);

/** The checker has made sure that gojq has the function. */
export function findBuiltin(name: string, arity: number): Callable {
  const builtin = IMPLEMENTED.get(`${name}/${arity}`);
  if (!builtin) unsupported(`the jq function ${printable(name)}`);
  return builtin;
}
