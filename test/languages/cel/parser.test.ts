import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from '../../../src/languages/cel/parser.ts';
import { childrenOf, type Expression, nodesOf } from '../../../src/languages/cel/tree.ts';
import { CARELESS, expressionsOf } from './programs.ts';

function treeOf(text: string) {
  const parsed = parse(text);
  if (!parsed.ok) throw new Error(parsed.problem.message);
  return parsed.tree;
}

function problemOf(text: string) {
  const parsed = parse(text);
  return parsed.ok ? undefined : parsed.problem;
}

function label(node: Expression) {
  if (node.type === 'literal') return String(node.value);
  if (node.type === 'name' || node.type === 'struct') return node.name;
  if (node.type === 'binary') return node.operator.text;
  if (node.type === 'unary' || node.type === 'logical') return node.operator;
  if (node.type === 'select' || node.type === 'has') return `${node.type}:${node.field.text}`;
  if (node.type === 'call') return `${node.receiver ? 'method' : 'call'}:${node.name.text}`;
  return node.type === 'comprehension' ? `${node.macro}:${node.variable.name}` : node.type;
}

function shape(node: Expression): string {
  const children = childrenOf(node).map(shape);
  return children.length === 0 ? label(node) : `(${label(node)} ${children.join(' ')})`;
}

describe('the tree', () => {
  test.each([
    ['a || b && c == d + e * f', '(|| a (&& b (== c (+ d (* e f)))))'],
    ['a * b + c < d && e || f', '(|| (&& (< (+ (* a b) c) d) e) f)'],
    ['a - b - c', '(- (- a b) c)'],
    ['a < b in c != d', '(!= (in (< a b) c) d)'],
    ['a && b && c || d || e', '(|| (&& a b c) d e)'],
    ['a ? b : c ? d : e', '(conditional a b (conditional c d e))'],
    ['!a.b[c]', '(! (index (select:b a) c))'],
    ['!!a', 'a'],
    ['---a', '(- a)'],
    ['1 - -2', '(- 1 -2)'],
    ['!-1', '(! -1)'],
    ['-1u', '(- 1)'],
    ['-1.f()', '(method:f -1)'],
    ['.a.if(.f())', '(method:if .a call:.f)'],
    ['[a, {b: c,},]', '(list a (map b c))'],
    ['[,] + {,}', '(+ list map)'],
    ['.a . b{c: d}', '(.a.b d)'],
    ['a // one\n\f+ b // two', '(+ a b)'],
    ['1in[2]', '(in 1 (list 2))'],
    ['has(a.b.c)', '(has:c (select:b a))'],
    ['has(has(a.b))', '(has:b a)'],
    ['a.exists_one((x), p)', '(exists_one:x a p)'],
    ['a.map(x, p, t)', '(map:x a p t)'],
    ['a.all(k, v, p)', '(method:all a k v p)'],
    ['a.has(b.c)', '(method:has a (select:c b))'],
  ])('of %j', (text, expected) => expect(shape(treeOf(text))).toBe(expected));

  test.each([
    ['0x1E', 'int', 30n],
    ['007', 'int', 7n],
    ['- 0x8000000000000000', 'int', -(2n ** 63n)],
    ['18446744073709551615U', 'uint', 2n ** 64n - 1n],
    ['.25', 'double', 0.25],
    ['-1E+2', 'double', -100],
    ['1e-999', 'double', 0],
    ['null', 'null', null],
    [String.raw`"\a\?\X41\101\u00e9\U0001F600"`, 'string', '\x07?AAé😀'],
    [String.raw`R"\"`, 'string', '\\'],
    ["''''a''\r\nb'''", 'string', "'a''\nb"],
    ['""""""', 'string', ''],
    [String.raw`b"é\xff\377"`, 'bytes', Buffer.from([0xc3, 0xa9, 0xff, 0xff])],
    [String.raw`bR'\n'`, 'bytes', Buffer.from('\\n')],
  ])('holds the value of %j', (text, scalar, value) => expect(treeOf(text)).toMatchObject({ scalar, value }));

  test('knows where each node stands', () => {
    const text = ' (a + b) * f(c).d ';
    const spans = nodesOf(treeOf(text)).map(({ start, end }) => text.slice(start, end));
    expect(spans).toEqual(['(a + b) * f(c).d', 'a + b', 'a', 'b', 'f(c).d', 'f(c)', 'c']);
  });

  test('has spans that parse to the nodes they belong to', () => {
    fc.assert(
      fc.property(expressionsOf(CARELESS, 'e', 3), (text) => {
        const parsed = parse(text);
        fc.pre(parsed.ok);
        for (const node of nodesOf(parsed.tree)) {
          expect(shape(treeOf(text.slice(node.start, node.end)))).toBe(shape(node));
        }
      }),
    );
  });
});

describe('a syntax problem', () => {
  // "‸" marks where the problem is reported.
  test.each([
    ['‸ // nothing', 'expected a value, found the end'],
    ['a ‸= 1', 'write == to compare'],
    ['a ‸!== 1', 'write !='],
    ['a ‸and b', 'write &&'],
    ['not ‸a', 'write !(...)'],
    ['.a ‸| b', 'no pipes'],
    ['a.‸?b', 'optional syntax'],
    ['a[‸?0]', 'optional syntax'],
    ['a.‸`b-c`', '["key"]'],
    ['a.‸in', 'write ["in"]'],
    ['a‸.0', 'write [0]'],
    ['a[‸*].b', '.exists(x, ...)'],
    ['‸\u202e', 'unexpected "\\u202e"'],
    ['f(\n  [1, 2‸)', 'expected "]" to close the "[" opened at 2:3, found ")"'],
    ['(a‸', 'opened at 1:1, found the end'],
    ['f(a,‸)', 'expected a value'],
    ['[,‸1]', 'expected "]"'],
    ['a ? b ‸? c : d : e', 'expected ":"'],
    ['!‸-a', 'expected a value'],
    ['(a)‸{}', 'expected an operator'],
    ['‸namespace == "a"', 'reserved word'],
    ['0‸X1', 'expected an operator'],
    ['rb‸""', 'expected an operator'],
    ['‸9223372036854775808', 'does not fit in a 64-bit int'],
    ['--‸9223372036854775808', 'does not fit'],
    ['‸18446744073709551616u', '64-bit uint'],
    ['‸1e309', '64-bit double'],
    ['‸"a\rb"', 'not closed on its line'],
    ['‸"""a""', 'never closed; end it with """'],
    ['"a‸\\d"', 'raw string'],
    ['"‸\\400"', 'unknown escape'],
    ['"‸\\udc00"', 'no Unicode character'],
    ['"‸\\U00110000"', 'no Unicode character'],
    ['b"‸\\u0041"', 'bytes cannot hold'],
    ['has(‸a["b"])', '"key" in map'],
    ['a.all(‸x.y, true)', 'first names a variable'],
    ['a.map(‸__result__, 1)', 'choose another'],
  ])('in %j', (marked, message) => {
    expect(problemOf(marked.replace('‸', ''))).toMatchObject({
      span: expect.objectContaining({ start: marked.indexOf('‸') }),
      message: expect.stringContaining(message),
    });
  });

  test('lies inside the text, whatever the text', () => {
    const unit = fc.oneof(
      fc.constantFrom(...'()[]{}.,?:!-+<=&|"\'\\ \nabrx01eu'),
      fc.string({ unit: 'binary', maxLength: 1 }),
    );
    fc.assert(
      fc.property(fc.string({ unit }), (text) => {
        const parsed = parse(text);
        const offset = parsed.ok ? parsed.tree.end : parsed.problem.span.start;
        expect(offset).toBeGreaterThanOrEqual(0);
        expect(offset).toBeLessThanOrEqual(text.length);
      }),
      { numRuns: 2000 },
    );
  });
});

describe('the limits', () => {
  // The most repeats that cel-go 0.26.0 parses.
  test.each([
    ['(', ')', 249],
    ['[', ']', 249],
    ['f(', ')', 249],
    ['1 + (', ')', 124],
    ['1 + 1 * (', ')', 83],
    ['1 < (', ')', 124],
    ['a ? 1 : ', '', 249],
    ['', ' + 1', 250],
    ['', '.b', 250],
    ['', '[0]', 250],
    ['', '.f()', 250],
  ])('allow %j and %j around a name %i times', (before, after, most) => {
    const repeated = (times: number) => `${before.repeat(times)}a${after.repeat(times)}`;
    expect(problemOf(repeated(most))).toBeUndefined();
    expect(problemOf(repeated(most + 1))?.message).toContain('at most 250 levels');
    expect(problemOf(repeated(9000))?.message).toContain('at most 250 levels');
  });

  test('bound the height that logical operators add', () => {
    expect(problemOf(`${'a || b && !f('.repeat(249)}a${')'.repeat(249)}`)?.message).toContain('inside 500');
  });

  test('leave long runs alone', () => {
    expect(childrenOf(treeOf(`a${'&&a'.repeat(33_000)}`))).toHaveLength(33_001);
    expect(shape(treeOf(`${'!'.repeat(99_999)}a`))).toBe('(! a)');
  });

  test('count characters, not UTF-16 units', () => {
    expect(problemOf(`"${'😀'.repeat(99_998)}"`)).toBeUndefined();
    expect(problemOf(`"${'a'.repeat(99_999)}"`)?.message).toContain('at most 100000 characters');
  });
});
