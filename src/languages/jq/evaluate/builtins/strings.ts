// Strings, and conversions to and from them.
import { allocate, spend } from '../../../../core/budget.ts';
import { DECIMAL } from '../../../go/numerals.ts';
import { fromRune, runesOf, trimmedSpan, trimPrefix, trimSpace, trimSuffix } from '../../../go/strings.ts';
import { Misapplied } from '../errors.ts';
import { fromJson, toJson, toText } from '../json.ts';
import { joinStrings, split, sum } from '../operators.ts';
import { listOf, numeric, parseNumber, typeOf, type Value } from '../value.ts';
import { type Builtins, contents, float, list, ofValues, text } from './define.ts';

export const STRINGS: Builtins = {
  'tostring/0': ofValues(toText),
  'tojson/0': ofValues((input) => toJson(input)),
  'fromjson/0': ofValues((input) => {
    const value = fromJson(text(input));
    return value === undefined ? invalid('JSON') : value;
  }),
  'tonumber/0': ofValues((input) => {
    if (numeric(input) !== undefined) return input;
    return DECIMAL.test(text(input)) ? parseNumber(text(input)) : invalid('number');
  }),
  'toboolean/0': ofValues((input) => {
    if (typeof input === 'boolean') return input;
    return ['true', 'false'].includes(text(input)) ? input === 'true' : invalid('boolean');
  }),

  'utf8bytelength/0': ofValues((input) => BigInt(Buffer.byteLength(text(input)))),
  'startswith/1': ofValues((input, prefix) => text(input).startsWith(text(prefix))),
  'endswith/1': ofValues((input, suffix) => text(input).endsWith(text(suffix))),
  'ltrimstr/1': ofValues((input, prefix) => trimPrefix(text(input), text(prefix))),
  'rtrimstr/1': ofValues((input, suffix) => trimSuffix(text(input), text(suffix))),
  'trimstr/1': ofValues((input, affix) => trimSuffix(trimPrefix(text(input), text(affix)), text(affix))),
  'ltrim/0': ofValues((input) => text(input).replace(/^\p{White_Space}+/u, '')),
  'rtrim/0': ofValues((input) => trimEnd(text(input))),
  'trim/0': ofValues((input) => trimSpace(text(input))),
  'ascii_downcase/0': ofValues((input) => replace(text(input), /[A-Z]+/g, (run) => run.toLowerCase())),
  'ascii_upcase/0': ofValues((input) => replace(text(input), /[a-z]+/g, (run) => run.toUpperCase())),
  'explode/0': ofValues((input) =>
    listOf(runesOf(text(input))).map((rune) => BigInt(rune.codePointAt(0) ?? 0)),
  ),
  'implode/0': ofValues((input) => joinStrings(list(input).map((code) => fromRune(Math.trunc(float(code)))))),
  'split/1': ofValues((input, separator) => split(text(input), text(separator))),
  'join/1': ofValues(join),
};

/** `String.replace`, on the budget. */
export function replace(input: string, pattern: RegExp, change: (match: string) => string): string {
  allocate(2 * input.length);
  return input.replace(pattern, (match) => {
    spend();
    const replacement = change(match);
    allocate(2 * replacement.length);
    return replacement;
  });
}

function invalid(what: string): never {
  throw new Misapplied(`invalid ${what}`);
}

function trimEnd(input: string): string {
  const { start, end } = trimmedSpan(input);
  return start === end ? '' : input.slice(0, end);
}

function join(input: Value, separator: Value): Value {
  const parts = contents(input).flatMap((item) => [
    separator,
    ['boolean', 'number'].includes(typeOf(item)) ? toJson(item) : item,
  ]);
  return sum(['', ...parts.slice(1)]);
}
