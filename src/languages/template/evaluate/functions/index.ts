import { withoutMust } from '../../signature.ts';
import type { Family, Implementation } from '../call.ts';
import type { Time } from '../time.ts';
import { BUILTINS } from './builtins.ts';
import { dates } from './dates.ts';
import { DEFAULTS } from './defaults.ts';
import { DICTS } from './dicts.ts';
import { ENCODINGS } from './encodings.ts';
import { LISTS } from './lists.ts';
import { NUMBERS } from './numbers.ts';
import { PATHS } from './paths.ts';
import { randoms } from './random.ts';
import { REGEXPS } from './regexps.ts';
import { STRINGS } from './strings.ts';
import { VERSIONS } from './versions.ts';
import { WORDS } from './words.ts';

const PURE = [BUILTINS, DEFAULTS, STRINGS, WORDS, NUMBERS, LISTS, DICTS, ENCODINGS, REGEXPS, PATHS, VERSIONS];

/** The modelled functions of Go and Sprig. The time and the randomness come only from these arguments. */
export function library(now: Time, random: () => number): Family[] {
  return [...PURE, dates(now), randoms(random)];
}

export function findFunction(families: readonly Family[], name: string): Implementation | undefined {
  const find = (key: string): Implementation | undefined =>
    families.find((family) => Object.hasOwn(family, key))?.[key];
  // Unless it has an entry of its own, `mustFirst` is `first`: in a template, a panic and an error end alike.
  return find(name) ?? find(withoutMust(name));
}
