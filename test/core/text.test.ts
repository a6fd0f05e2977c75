import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nearest } from '../../src/core/nearest.ts';
import { positionAt } from '../../src/core/span.ts';
import { printable, quote, series } from '../../src/core/wording.ts';

test.each([
  ['deletionTimeStamp', 'deletionTimestamp'],
  ['lables', 'labels'],
  ['nmae', 'name'],
  ['spec', undefined],
  ['x', undefined],
])('the nearest word to %s is %s', (word, expected) => {
  expect(nearest(word, ['name', 'labels', 'deletionTimestamp', 'y'])).toBe(expected);
});

test('positions count lines and whole characters from 1', () => {
  expect(positionAt('ab', 0)).toEqual({ line: 1, column: 1 });
  expect(positionAt('a\nb', 1)).toEqual({ line: 1, column: 2 });
  expect(positionAt('a\r\n😀b', 5)).toEqual({ line: 2, column: 2 });
});

test('control characters are spelt out and long text is cut', () => {
  expect(quote('a\n\u001b[31m\u202e')).toBe('"a\\n\\u001b[31m\\u202e"');
  expect(printable('x'.repeat(1000), 10)).toBe('xxxxxxx...');
});

test('any text becomes one short, well-formed line', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 200, size: 'max' }), (text) => {
      expect(printable(text)).toMatch(/^[^\p{Cc}\p{Cs}]{0,64}$/u);
    }),
  );
});

test('a series reads as a sentence', () => {
  expect(series(['a'], 'or')).toBe('a');
  expect(series(['a', 'b', 'c'], 'or')).toBe('a, b or c');
});
