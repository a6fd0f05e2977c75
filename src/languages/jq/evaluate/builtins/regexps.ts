// Regular expressions, in RE2's syntax. Offsets and lengths count characters.
import type { Span } from '../../../../core/span.ts';
import { compileRegexp, type Match, type Regexp } from '../../../go/regexp.ts';
import { runesOf } from '../../../go/strings.ts';
import { applying, JqError, preview } from '../errors.ts';
import { argumentsOf, type Callable, computed, type Filter, valuesOf } from '../filter.ts';
import { add, sum } from '../operators.ts';
import { dictionaryOf, listOf, type Value } from '../value.ts';
import { type Builtins, text } from './define.ts';

/** A pattern, ready to be run on the input. */
interface Search {
  readonly input: string;
  readonly regexp: Regexp;
  readonly isGlobal: boolean;
}

type Use = (search: Search, replacement: Filter) => Iterable<Value>;

const test: Use = ({ regexp, input }) => [regexp.test(input)];
const match: Use = (search) => matchesOf(search).map((found) => describeMatch(search, found));
const capture: Use = (search) => matchesOf(search).map((found) => namedGroups(search, found));

export const REGEXPS: Builtins = {
  'test/1': searching(test),
  'test/2': searching(test),
  'match/1': searching(match),
  'match/2': searching(match),
  'capture/1': searching(capture),
  'capture/2': searching(capture),
  'scan/1': searching(scan, 'g'),
  'scan/2': searching(scan, 'g'),
  'splits/1': searching((search) => pieces(search), 'g'),
  'splits/2': searching((search) => pieces(search), 'g'),
  'split/2': searching((search) => [pieces(search)], 'g'),
  'sub/2': searching(substitute),
  'sub/3': searching(substitute),
  'gsub/2': searching(substitute, 'g'),
  'gsub/3': searching(substitute, 'g'),
};

/** The arguments are the pattern, for a substitution its replacement, and then any flags. */
function searching(use: Use, impliedFlag = ''): Callable {
  return function* (input, args, name) {
    const [, replacement = () => []] = args;
    const filters = use === substitute ? args.toSpliced(1, 1) : args;
    for (const [pattern = null, flags = null] of argumentsOf(filters, input.value)) {
      const search = applying(name === 'test' ? name : 'match', input.value, [pattern, flags], () =>
        prepare(text(input.value), text(pattern), text(flags ?? '') + impliedFlag),
      );
      for (const value of use(search, replacement)) yield computed(input, value);
    }
  };
}

function prepare(input: string, pattern: string, flags: string): Search {
  if (/[^gim]/.test(flags)) throw new JqError(`unsupported regular expression flag: ${preview(flags)}`);
  // gojq's `m` lets a dot match a line break.
  const modes = (flags.includes('m') ? '(?s)' : '') + (flags.includes('i') ? '(?i)' : '');
  const regexp = compileRegexp(modes + pattern);
  if (typeof regexp === 'string')
    throw new JqError(`invalid regular expression ${JSON.stringify(pattern)}: ${regexp}`);
  return { input, regexp, isGlobal: flags.includes('g') };
}

function matchesOf({ input, regexp, isGlobal }: Search): Match[] {
  return isGlobal ? listOf(regexp.matches(input)) : [...regexp.matches(input, 1)];
}

function textAt({ input }: Search, span: Span | undefined): string | null {
  return span ? input.slice(span.start, span.end) : null;
}

function describeMatch(search: Search, [whole, ...groups]: Match): Value {
  const count = (start: number, end: number): bigint =>
    BigInt(runesOf(search.input.slice(start, end)).length);
  const fieldsOf = (span: Span | undefined): [string, Value][] => [
    ['offset', span ? count(0, span.start) : -1n],
    ['length', span ? count(span.start, span.end) : 0n],
    ['string', textAt(search, span)],
  ];
  const names = search.regexp.groupNames();
  const captures = groups.map((span, at) =>
    dictionaryOf([...fieldsOf(span), ['name', names.get(at + 1) ?? null]]),
  );
  return dictionaryOf([...fieldsOf(whole), ['captures', captures]]);
}

function namedGroups(search: Search, found: Match): Value {
  return dictionaryOf(
    [...search.regexp.groupNames()].map(([group, name]) => [name, textAt(search, found[group])]),
  );
}

function scan(search: Search): Value[] {
  return matchesOf(search).map(([whole, ...groups]) =>
    groups.length === 0 ? textAt(search, whole) : listOf(groups.map((span) => textAt(search, span))),
  );
}

/** The text before, between and after the matches. */
function pieces(search: Search, matches = matchesOf(search)): string[] {
  const starts = [0, ...matches.map(([{ end }]) => end)];
  return starts.map((start, at) => search.input.slice(start, matches[at]?.[0].start));
}

/** The nth result is made from the nth output of the replacement at each match. */
function substitute(search: Search, replacement: Filter): Value[] {
  const matches = matchesOf(search);
  const between = pieces(search, matches);
  const results: Value[][] = [];
  for (const [at, found] of matches.entries()) {
    for (const [nth, value] of listOf(valuesOf(replacement, namedGroups(search, found))).entries()) {
      (results[nth] ??= []).push(add(between[at] ?? '', value));
    }
  }
  return results.length === 0
    ? [search.input]
    : results.map((parts) => sum([...parts, between.at(-1) ?? '']));
}
