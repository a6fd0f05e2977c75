import { wordsOf } from '../../../src/core/advice.ts';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { check } from '../../../src/languages/cel/checker.ts';
import { environmentWith } from '../../../src/languages/cel/environment.ts';
import { fn } from '../../../src/languages/cel/overloads.ts';
import { parse } from '../../../src/languages/cel/parser.ts';
import { DYN, INT, listOf, nullable, STRING, struct, typeName } from '../../../src/languages/cel/types.ts';
import { CARELESS, expressionsOf, WELL_TYPED } from './programs.ts';

const BOOK = struct('shop.Book');

const environment = environmentWith({
  variables: { book: BOOK, any: DYN },
  functions: [fn('+', [BOOK, DYN], BOOK)],
  typeNames: { 'shop.Book': BOOK },
  structs: {
    'shop.Book': {
      type: BOOK,
      fields: { title: STRING, pages: nullable(INT), authors: listOf(struct('shop.Author')) },
    },
  },
});

function compile(text: string) {
  const parsed = parse(text);
  if (!parsed.ok) throw new Error(parsed.problem.message);
  const { problems: found, types } = check(parsed.tree, environment);
  const problems = found.map(({ span, message, advice }) => ({
    offset: span.start,
    message: `${message}; ${wordsOf(advice ?? '')}`,
  }));
  return { problems, type: typeName(types.get(parsed.tree) ?? DYN) };
}

describe('the type', () => {
  test.each([
    ['.book.title', 'string'],
    ['book.pages + 1', 'int'],
    ['book.pages == null && null != book && duration(1) == null', 'bool'],
    ['book.authors[0]', 'shop.Author'],
    ['any.a[0].b', 'dyn'],
    ['any % 2', 'int'],
    ['any + 2', 'dyn'],
    ['1 + any', 'int'],
    ['any + [1]', 'dyn'],
    ['[1] + any', 'list(int)'],
    ['[]', 'list(dyn)'],
    ['[[], [1]]', 'list(list(int))'],
    ['[] + [1]', 'list(int)'],
    ['[1, "a"]', 'list(dyn)'],
    ['{1: [1], 2: [any]}', 'map(int, list(dyn))'],
    ['true ? 1 : any', 'dyn'],
    ['true ? book : null', 'shop.Book'],
    ['true ? null : book', 'null'],
    ['{"a": 1}.map(k, k)', 'list(string)'],
    ['book.authors.filter(a, a != null)', 'list(shop.Author)'],
    ['[1].map(book, [book].map(book, book * 2))', 'list(list(int))'],
    ['[1].map(x, .x)', 'list(int)'],
    ['[].map(x, x + 1)', 'list(int)'],
    ['[].map(x, x.a)', 'list(dyn)'],
    ['[].map(x, x * 1.5)', 'list(double)'],
    ['[].all(x, x || x || [1, x] == ["a"])', 'bool'],
    ['type(book) == shop.Book && type(1) != list', 'bool'],
    ['[int].all(int, int == string)', 'bool'],
    ['shop.Book{title: any, pages: null}', 'shop.Book'],
    ['google.protobuf.UInt32Value{value: 1u}', 'uint'],
    ['google.protobuf.Struct{}', 'map(string, dyn)'],
    ['google.protobuf.NullValue.NULL_VALUE', 'int'],
    ['.size("")', 'int'],
    ['!!1', 'int'],
    ['any[1.5]', 'dyn'],
    ['[1].all(x, x < 1.5)', 'bool'],
    ['[1].all(x, true) && 1u < 1.5', 'bool'],
  ])('of %s is %s', (text, type) => expect(compile(text)).toEqual({ problems: [], type }));

  test.each(['bool', 'int', 'uint', 'double', 'string', 'bytes'])('of a generated %s is that', (type) => {
    fc.assert(
      fc.property(expressionsOf(WELL_TYPED, type, 4), (text) => {
        expect(compile(text)).toEqual({ problems: [], type });
      }),
    );
  });
});

describe('a problem', () => {
  // "‸" marks where the problem is reported.
  test.each([
    ['‸boook.title.size() > 1', 'unknown variable "boook"; did you mean book?'],
    ['[1].all(item, ‸Sold)', 'use book, any or item, or put text in quotes'],
    ['[1].all(x, true) && ‸x', 'unknown variable'],
    ['[1].all(.x, ‸.x)', 'unknown variable'],
    ['‸constructor', 'unknown variable'],
    ['‸dyn', 'unknown variable'],
    ['book.‸titel', 'shop.Book has no field "titel"; did you mean title?'],
    ['has(book.‸__proto__)', 'it has title, pages and authors'],
    ['book.authors[0].‸name', 'the fields of shop.Author are not declared'],
    ['book.authors.‸name', 'pick an item with [0]'],
    ['book.title.‸length', 'write .size()'],
    ['"a".‸startswith("b")', 'did you mean startsWith?'],
    ['[1].‸existsOne(any, true)', 'did you mean exists_one?'],
    ['[1].‸exists(true)', 'write list.exists(x, condition)'],
    ['‸contains("a", "b")', 'cannot call contains(string, string); call string.contains(string)'],
    ['duration(1).‸getDate()', 'call timestamp.getDate() or timestamp.getDate(string)'],
    ['1 ‸== 1.0', 'make both one type'],
    ['1 ‸< 1.5 && [1].all(x, true)', 'cannot apply "<" to int and double'],
    ['string([1].all(x, true)).contains(string(1 ‸< 1.5))', 'cannot apply "<"'],
    ['"a" ‸+ 1', 'convert one side with int() or string()'],
    ['book.title ‸== null', 'has(a.field)'],
    ['{"a": 1}["a"] ‸!= null', '"key" in map'],
    ['"a" ‸in book.title', 'text.contains(part)'],
    ['[1] ‸== ["a"]', 'list(int) and list(string)'],
    ['‸-1u', 'cannot apply "-" to uint'],
    ['[1][‸"a"]', 'cannot index list(int) with string'],
    ['true ? 1 : ‸"a"', 'the branches are of different types, int and string'],
    ['‸1 ? 2 : 3', 'expected a bool, found int'],
    ['true && true && ‸null', 'expected a bool, found null'],
    ['[1].map(x, ‸x, x)', 'expected a bool, found int'],
    ['‸"abc".all(x, true)', 'expected a list or a map, found string'],
    ['‸google.protobuf.Any{}.all(x, true)', 'expected a list or a map'],
    ['[].all(x, x ‸== [x])', 'cannot apply "=="'],
    ['[].all(x, x == 1 && x ‸== "a")', 'int and string'],
    ['‸shop.Bok{}', 'did you mean shop.Book?'],
    ['‸null_type{}', 'no type that can be built'],
    ['shop.Book{title: ‸1}', 'expected string, found int'],
    ['shop.Book{‸price: 1}', 'no field "price"'],
    ['any[‸null]', 'cannot be an index'],
    ['any[‸b""]', 'cannot be an index'],
    ['any[‸shop.Book]', 'cannot be an index'],
    ['[int].all(t, ‸t == int)', 'holds a type'],
    ['[].all(t, ‸t == int)', 'holds a type'],
    ['[int].filter(‸t, true)', 'holds a type'],
  ])('in %s', (marked, message) => {
    expect(compile(marked.replace('‸', '')).problems).toEqual([
      { offset: marked.indexOf('‸'), message: expect.stringContaining(message) },
    ]);
  });

  test('does not hide the next, and they come in the order of the text', () => {
    expect(compile('a.f(b)').problems.map(({ offset }) => offset)).toEqual([0, 2, 4]);
    expect(compile(`[${'a, any[null], '.repeat(100)}]`).problems).toHaveLength(200);
  });

  test('lies inside the text, whatever the expression', () => {
    fc.assert(
      fc.property(expressionsOf(CARELESS, 'e', 4), (text) => {
        fc.pre(parse(text).ok);
        for (const { offset } of compile(text).problems) expect(offset).toBeLessThan(text.length);
      }),
      { numRuns: 500 },
    );
  });
});

describe('the limits', () => {
  const nested = (before: string, core: string, after: string, times: number) =>
    before.repeat(times) + core + after.repeat(times);

  test.each([
    ['the deepest list', nested('[', '', ']', 250)],
    ['the deepest macros', nested('[1].all(x, !', 'true', ')', 248)],
    [
      'a deep type deep in the tree',
      `${nested('[', '', ']', 249)}.all(x, ${nested('!dyn(', 'x == x', ')', 247)})`,
    ],
    ['a long run', `any${'&&any<any'.repeat(11_000)}`],
  ])('let %s through', (_, text) => expect(compile(text).problems).toEqual([]));

  test.each([
    ['doubles at each step', `[1]${'.map(x, {x: x})'.repeat(100)}`],
    [
      'doubles after a long string',
      `"${'a'.repeat(99_000)}" == "" || [1]${'.map(x,{x:x})'.repeat(30)} == []`,
    ],
    ['deepens at each step', `[1]${`.map(x, ${nested('[', 'x', ']', 200)})`.repeat(200)}`],
    ['is a chain of variables', `[].all(x, ${'x == [][0] && '.repeat(5000)}true)`],
  ])('stop a type that %s', (_, text) => {
    expect(compile(text).problems).toEqual([{ offset: 0, message: expect.stringContaining('too large') }]);
  });
});
