import { expect, test } from 'vitest';
import { parseFloat64, parseInt64 } from '../../../src/languages/go/numerals.ts';
import { compileRegexp, type Regexp } from '../../../src/languages/go/regexp.ts';
import { compareStrings } from '../../../src/languages/go/strings.ts';
import { parseDuration } from '../../../src/languages/go/time.ts';
import { formatRfc3339, parseRfc3339 } from '../../../src/languages/go/time-layout.ts';

test.each([
  ['0', 0n],
  ['-1.5h', -5_400_000_000_000n],
  ['1m.5s2µs', 60_500_002_000n],
  ['2562047h47m16.854775807s', 2n ** 63n - 1n],
  ...['', '5', '1d', '1 s', '.s', '1s2', '--1s', '2562048h'].map((text) => [text, undefined] as const),
])('the duration %j is %s', (text, nanoseconds) => expect(parseDuration(text)).toBe(nanoseconds));

test.each([
  ['1970-01-01T02:00:00.000000001+02:00', 1n],
  ['1969-12-31T23:59:59Z', -1_000_000_000n],
  ...['1970-02-30T00:00:00Z', '1970-01-01T24:00:00Z', '1970-01-01T00:00:00', '1970-01-01'].map(
    (text) => [text, undefined] as const,
  ),
])('the time %j is %s', (text, nanoseconds) => expect(parseRfc3339(text)?.nanoseconds).toBe(nanoseconds));

test.each([
  ['010', 8n],
  ['-0x10', -16n],
  ['0b11', 3n],
  ['+1_000', 1000n],
  ...['', '08', '1_', '1.0', ' 1', '9223372036854775808'].map((text) => [text, undefined] as const),
])('the integer %j is %s', (text, value) => expect(parseInt64(text)).toBe(value));

test.each([
  ['1_0.5e1', 105],
  ['-0x1.8p1', -3],
  ['-Infinity', -Infinity],
  ['nan', NaN],
  ...['', '1e999', '0x10', '_1', '+nan', ' 1'].map((text) => [text, undefined] as const),
])('the float %j is %s', (text, value) => expect(parseFloat64(text)).toBe(value));

test.each(['1969-12-31T23:59:59.5Z', '0001-01-01T00:00:00Z', '2030-01-31T12:00:00.000000001-03:30'])(
  'the time %s is written as it was read',
  (text) => expect(formatRfc3339(parseRfc3339(text)!)).toBe(text),
);

test('strings are ordered by code point', () => {
  expect(['🚀', '\uffff', 'ab', 'a', ''].sort(compareStrings)).toEqual(['', 'a', 'ab', '\uffff', '🚀']);
});

test('an empty match follows no other match, and splits no character', () => {
  const matches = [...(compileRegexp('a*') as Regexp).matches('baa🚀')];
  expect(matches.map(([{ start, end }]) => `${start}-${end}`)).toEqual(['0-0', '1-3', '5-5']);
});

test('a pattern that RE2 refuses gives the reason', () => {
  expect(compileRegexp('(?=a)')).toContain('unsupported Perl syntax');
});
