import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { outlineOf } from '../../../src/languages/yaml/reader.ts';

const summaryOf = (text) => {
  const { shape, keys, complete, problem } = outlineOf(text);
  return { shape, keys: keys.map(({ name }) => name), complete, problem };
};

describe('outlineOf', () => {
  it.each([
    ['a: 1\n"b": {c: 2}\n\'d\' :\n- e: 3', 'map', ['a', 'b', 'd']],
    ['a: 1\r\na: 2', 'map', ['a', 'a']],
    ['{"a":1, b, c: [d: e,],}', 'map', ['a', 'b', 'c']],
    ['a:\n  b: [1,\n2]\n  c: "x\nd: y"', 'map', ['a']],
    ['a: |2-\n    b: [\n\n  c\nd: >\n e', 'map', ['a', 'd']],
    ['a:\n|\n b', 'map', ['a']],
    ['a: b\n  c # d: e\nf:\tg:h', 'map', ['a', 'f']],
    ['a: &x\n  b: 1\nc: *x', 'map', ['a', 'c']],
    ['# c\n---\na: 1\n---\nb: [', 'map', ['a']],
    ['  a: 1\nb: 2', 'map', ['a']],
    ['{a: 1} ignored', 'map', ['a']],
    ['- - a\n  - b\n-\n- c: d', 'list', []],
    ['[a]', 'list', []],
    ['a: ::1\nb: ?c', 'map', ['a', 'b']],
    ['a:b', 'scalar', []],
    ['|\n a: b', 'scalar', []],
    ['# nothing', 'null', []],
    ['~', 'null', []],
  ])('reads %j', (text, shape, keys) => {
    expect(summaryOf(text)).toEqual({ shape, keys, complete: true, problem: undefined });
  });

  // In each text, ^ marks where the problem is placed.
  it.each([
    ['a: b\n  c^: d', 'read as part of the value above it'],
    ['a: b^: c', 'put the value in quotes'],
    ['a: ^: b', 'cannot start with a lone ":"'],
    ['a: ^?', 'cannot start with a lone "?"'],
    ['a: ^- b', 'a list cannot start on the line of its key'],
    ['a: 1\n^b:2', 'with a space after the colon'],
    ['a:\n^[]', 'not a key and a value'],
    ['a: 1\n^- b', 'put it under a key'],
    ['- a\n^b: 1', 'only list items'],
    ['a:\n    b: 1\n  ^c: 2', 'indented like nothing above it'],
    ["a: 'it'^s'", 'one pair of quotes'],
    ['a:\n^\tb: 1', 'use spaces'],
    ['a: 1\n^\tb: 1', 'use spaces'],
    ['a: |\n^\tb', 'use spaces'],
    ['a: > ^b', 'belongs on the next line'],
    ['a: ^"b\n---\n"', 'never closed'],
    ['a: "^\\/"', 'not a valid escape'],
    ['a: ^[b, {c: d}', 'add ]'],
    ['a: [b^}', 'expected "," or "]"'],
    ['a: [b,^,c]', 'cannot start with ","'],
    ['a: ^@b', 'cannot start with "@"'],
    ['a: ^*b', 'no anchor has this name'],
  ])('refuses %j: %s', (marked, message) => {
    expect(outlineOf(marked.replace('^', '')).problem).toEqual({
      offset: marked.indexOf('^'),
      message: expect.stringContaining(message),
    });
  });

  it.each([
    ['a directive', '%YAML 1.1\n---\na: 1'],
    ['an explicit key', '? a\n: b'],
    ['a merge', 'a: &x {b: 1}\n<<: *x'],
    ['an escape in a key', '"\\x61": 1'],
    ['a line separator', 'a: 1\u2028b: 2'],
    ['an anchor with nothing after it', '&x ]'],
    ['deep brackets', '['.repeat(100_000)],
    ['deep lists', '- '.repeat(100_000)],
  ])('claims neither a problem nor all the keys after %s', (_, text) => {
    expect(outlineOf(text)).toMatchObject({ complete: false, problem: undefined });
  });

  it('does not expand aliases', () => {
    const levels = Array.from({ length: 1000 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`);
    expect(outlineOf(['a0: &a0 x', ...levels].join('\n')).keys).toHaveLength(1001);
  });

  it('finds the keys of whatever a YAML library writes', () => {
    const options = fc.record({
      collectionStyle: fc.constantFrom('block', 'flow'),
      defaultStringType: fc.constantFrom('QUOTE_DOUBLE', 'QUOTE_SINGLE', 'BLOCK_LITERAL'),
      defaultKeyType: fc.constant('QUOTE_DOUBLE'),
      indent: fc.integer({ min: 2, max: 4 }),
    });
    const object = fc.dictionary(fc.stringMatching(/^[a-z]+$/), fc.jsonValue({ maxDepth: 3 }));
    fc.assert(
      fc.property(object, options, (value, style) => {
        const expected = { shape: 'map', keys: Object.keys(value), complete: true, problem: undefined };
        expect(summaryOf(stringify(value, style))).toEqual(expected);
      }),
      { numRuns: 300 },
    );
  });

  it('gives any string an outline', () => {
    const text = fc.string({ unit: fc.constantFrom(...'a:-?[]{},"\'|>&*!#%\\ \t\r\n', ': ', '- ', '---') });
    fc.assert(
      fc.property(text, (yaml) => {
        const { offset } = outlineOf(yaml).problem ?? outlineOf(yaml);
        return offset >= 0 && offset <= yaml.length;
      }),
      { numRuns: 2000 },
    );
  });
});
