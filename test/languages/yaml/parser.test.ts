// Each value and each refusal here is that of sigs.k8s.io/yaml 1.3 on go-yaml 2.4.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { Budget, BudgetExceeded, withBudget } from '../../../src/core/budget.ts';
import { LimitProblem } from '../../../src/languages/yaml/builder.ts';
import { parseAbove, parseYaml } from '../../../src/languages/yaml/parser.ts';
import { nodeAt, toJson } from '../../../src/languages/yaml/tree.ts';
import { writeYaml } from '../../../src/languages/yaml/write.ts';

function read(text) {
  const parsed = parseYaml(text);
  return parsed.ok ? toJson(parsed.tree) : parsed.problem;
}

it.each([
  ['', null],
  ['# nothing', null],
  ['a:b', 'a:b'],
  ['a: 1\n"b": {c: 2}\n\'d\' :\n- e: 3', { a: 1, b: { c: 2 }, d: [{ e: 3 }] }],
  ['a: 1\r\na: 2', { a: 2 }],
  ['{"a":1, b, c: [d: e,], f:g}', { a: 1, b: null, c: [{ d: 'e' }], 'f:g': null }],
  ['a:\n  b: [1,\n2]\n  c: "x\nd: y"', { a: { b: [1, 2], c: 'x d: y' } }],
  ['a: |2-\n    b: [\n\n  c\nd: >+\n e\n f\n\n  g\n\n', { a: '  b: [\n\nc', d: 'e f\n\n g\n\n' }],
  ['a:\n|\n b', { a: 'b' }],
  ['a: b\n  c\n\n  d # e: f\ng:\th:i', { a: 'b c\nd', g: 'h:i' }],
  ["a: \"\\x41\\u00e9\\t\\\n  b\"#c\nd: 'e''f'", { a: 'Aé\tb', d: "e'f" }],
  ['a: ::1\nb: ?c\nc: [-]', { a: '::1', b: '?c', c: ['-'] }],
  ['- - a\n  - b\n-\n- c: d', [['a', 'b'], null, { c: 'd' }]],
  ['? a\n: - b\n? c', { a: ['b'], c: null }],
  ['a: 1\u2028b: 2', { a: 1, b: 2 }],
  ['%YAML 1.1\n---\na: 1', { a: 1 }],
  ['# c\n---\na: 1\n---\nb: [', { a: 1 }],
  ['  a: 1\nb: 2', { a: 1 }],
  ['{a: 1} ignored', { a: 1 }],
  [
    '[y, Off, 010, 08, 1e3, 1_0, 12:30, 2026-03-01, !!str 1]',
    [true, false, 8, 8, 1000, 10, '12:30', '2026-03-01', '1'],
  ],
  ['on: 1', { true: 1 }],
  ['a: .inf\na: 1', { a: 1 }],
  ['a: &x\n  b: 1\nc: {b: 2, <<: *x}', { a: { b: 1 }, c: { b: 1 } }],
  ['<<: [{a: 1}, {a: 2, b: 2}]\nb: 3', { a: 1, b: 3 }],
])('reads %j', (text, value) => {
  expect(read(text)).toEqual(value);
});

// In each text, ^ marks where the problem is placed.
it.each([
  ['a: b\n  c^: d', 'read as part of the value above it'],
  ['a: b^: c', 'put it in quotes'],
  ['a: ^: b', 'cannot start with ":"'],
  ['a: ^- b', 'a list cannot start on the line of its key'],
  ['a: 1\n^b:2', 'with a space after the colon'],
  ['a:\n^[]', 'not a key and a value'],
  ['a: 1\n^- b', 'put it under a key'],
  ['- a\n^b: 1', 'only list items'],
  ['a:\n    b: 1\n  ^c: 2', 'indented like nothing above it'],
  ["a: 'it'^s'", 'one pair of quotes'],
  ['a:\n^\tb: 1', 'use spaces'],
  ['a: 1\n^\t\nb: 1', 'use spaces'],
  ['-^\ta', 'use spaces'],
  ['a: |\n^\tb', 'use spaces'],
  ['a: > ^b', 'belongs on the next line'],
  ['a: ^"b\n---\n"', 'never closed'],
  ['a: "^\\/"', 'not a valid escape'],
  ['a: "^\\ud83d\\ude00"', 'not a valid escape'],
  ['a: ^[b, {c: d}', 'add ]'],
  ['a: [b^?c]', 'a "," is missing'],
  ['a: [b,^,c]', 'cannot start with ","'],
  ['a: ^@b', 'cannot start with "@"'],
  ['a: ^*b', 'has no anchor'],
  ['a: &a [^*a]', 'inside its own anchor'],
  ['a: {^{ .name }}', 'if this is a template'],
  ['^~: a', 'empty or null'],
  ['a: ^.nan', 'JSON has no'],
  ['a: !!int ^b', 'is no !!int'],
  ['a: &a [{b: 1}]\n^<<: *a', 'merges only a map'],
  ['a: ^\x1b', 'cannot hold the character'],
])('refuses %j: %s', (marked, message) => {
  expect(read(marked.replace('^', ''))).toMatchObject({
    span: expect.objectContaining({ start: marked.indexOf('^') }),
    message: expect.stringContaining(message),
  });
});

it('keeps where and how each value was written, and repeated keys', () => {
  const text = 'a: 1\na:\n- "b"\n- |\n  c\n';
  const { tree } = parseYaml(text);
  expect(tree.entries.map(({ key }) => key.start)).toEqual([0, 5]);
  const { items } = nodeAt(tree, ['a']).node;
  expect(items.map(({ style, start, end }) => [style, text.slice(start, end)])).toEqual([
    ['double', '"b"'],
    ['literal', '|\n  c'],
  ]);
  expect(nodeAt(tree, ['a', 2])).toMatchObject({ start: 5, found: false });
});

it('reads what stands above a problem', () => {
  const text = 'a: 1\nb: [\n  c\n  d: e: f';
  expect(toJson(parseAbove(text, parseYaml(text).problem))).toEqual({ a: 1 });
});

describe('limits', () => {
  const laughs = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]\n`);
  it.each([
    ['aliases', `k0: &a0 lol\n${laughs.join('')}`],
    [
      'levels through aliases',
      `a: &a ${'['.repeat(150)}${']'.repeat(150)}\nb: ${'- '.repeat(150)}*a`.replace('b: ', 'b:\n'),
    ],
    ['brackets', '['.repeat(100_000)],
    ['lists', '- '.repeat(100_000)],
    ['anchors', '&a\n'.repeat(100_000)],
  ])('stops at too many %s', (_, text) => {
    expect(read(text)).toBeInstanceOf(LimitProblem);
  });

  it('draws on the budget', () => {
    const budget = new Budget({ steps: 1000, bytes: Infinity });
    expect(() => withBudget(budget, () => parseYaml('- a\n'.repeat(1000)))).toThrow(BudgetExceeded);
  });
});

const json = fc.jsonValue({ maxDepth: 3 }).map((value) => JSON.parse(JSON.stringify(value)));

it('reads whatever another library writes', () => {
  const options = fc.record({
    collectionStyle: fc.constantFrom('block', 'flow'),
    defaultStringType: fc.constantFrom('QUOTE_DOUBLE', 'QUOTE_SINGLE'),
    defaultKeyType: fc.constant('QUOTE_DOUBLE'),
    indent: fc.integer({ min: 2, max: 4 }),
  });
  const property = fc.property(json, options, (value, style) => {
    expect(read(stringify(value, style))).toEqual(value);
  });
  fc.assert(property, { numRuns: 300, seed: 1 });
});

it('reads back what we write', () => {
  const texts = [
    'y',
    'On',
    '~',
    '010',
    '08',
    '1e3',
    '1_0',
    '0o7',
    '0X1F',
    '1.',
    '-.5',
    '<<',
    ' a\n b\n',
    'a: b',
  ];
  expect(read(writeYaml(texts))).toEqual(texts);
  const property = fc.property(json, (value) => void expect(read(writeYaml(value))).toEqual(value));
  fc.assert(property, { numRuns: 300, seed: 1 });
});

it('gives any text a tree, or a problem inside it', () => {
  const unit = fc.constantFrom(...'a:-?[]{},"\'|>&*!#%\\ \t\r\n', ': ', '- ', '---');
  const property = fc.property(fc.string({ unit }), (text) => {
    const { tree, problem } = parseYaml(text);
    return (tree?.end ?? problem.span.start) <= text.length;
  });
  fc.assert(property, { numRuns: 2000, seed: 1 });
});

it.each([
  ['a:\n\tb: 1', '\t'],
  ['a: "b\\qc"', '\\q'],
  ['a: [1,\n2', '['],
  ['a: *none # b', '*none'],
  ['a: !!int b', 'b'],
  ['a: 1\nb c\nd: 2', 'b c'],
  ['{{ .a }}: 1', '{ .a }'],
])('the problem of %j spans %j', (text, culprit) => {
  const { start, end } = read(text).span;
  expect(text.slice(start, end)).toBe(culprit);
});
