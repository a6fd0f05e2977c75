import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from '../../../src/languages/jq/parser/program.ts';
import { childrenOf, type Node, walk } from '../../../src/languages/jq/tree.ts';
import { validPrograms } from './programs.ts';

function treeOf(text: string) {
  const parsed = parse(text);
  if (!parsed.ok) throw new Error(`${text}: ${parsed.problem.message}`);
  return parsed.tree;
}

function problemOf(text: string) {
  const parsed = parse(text);
  return parsed.ok ? undefined : `${parsed.problem.span.start}: ${parsed.problem.message}`;
}

/** The text with ‹› around each node that holds others, which shows how it was grouped. */
function grouping(text: string, node: Node = treeOf(text).body): string {
  let shown = '';
  let at = node.start;
  for (const child of childrenOf(node)) {
    const inner = grouping(text, child);
    const isCompound = child.type !== 'path' && childrenOf(child).length > 0;
    shown += text.slice(at, child.start) + (isCompound ? `‹${inner}›` : inner);
    at = child.end;
  }
  return shown + text.slice(at, node.end);
}

describe('trees', () => {
  test.each([
    '‹1, 2› | ‹3, 4›',
    '1, ‹2 // ‹.a = ‹3 or ‹4 and ‹5 < ‹6 + ‹7 * 8›››››››',
    '‹‹‹‹‹‹‹1 % 2› - 3› != 4› and 5› or 6› |= 7› // 8›, 9',
    '1 - 2 + 3 - 4',
    '‹-.a‹[0]›› * 2',
    '‹try .a catch .b› + 1',
    '‹try ‹try .a catch 1›› // 2',
    '1, ‹‹2 + 3› as $x | ‹‹4, 5› | 6››',
    '1 | ‹‹def f: 2;› ‹def g: 3;› ‹4 | 5››',
    '1, ‹label $out | ‹2 | 3››',
    '{‹a: ‹‹1 // 2› | 3››, ‹b›}',
    'reduce ‹1 + 2› as ‹[$x]› (0; ‹1, 2›)',
    'if ‹1 then 2› elif ‹3 then 4› else 5 end',
  ])('groups %s', (expected) => {
    expect(grouping(expected.replace(/[‹›]/g, ''))).toBe(expected);
  });

  test('a path lists its steps', () => {
    expect(treeOf('.a."b"[]?.[1:]').body).toMatchObject({
      base: undefined,
      steps: [
        { type: 'field', name: 'a', start: 0, end: 2 },
        { type: 'index', key: { value: 'b' }, start: 2, end: 6 },
        { type: 'iterate' },
        { type: 'optional' },
        { type: 'slice', from: { value: 1 }, to: undefined, start: 9, end: 14 },
      ],
    });
  });

  test('a string is decoded, around its interpolations', () => {
    expect(treeOf(String.raw`"\t\u00e9\(".")\\(\/"`).body).toMatchObject({
      parts: [{ value: '\té' }, { value: '.' }, { value: '\\(/' }],
    });
  });

  test('the imports of a header are kept', () => {
    expect(treeOf('module {v: 1}; import "a" as $a; include "b" {}; .')).toMatchObject({
      imports: [{ path: 'a' }, { path: 'b' }],
    });
  });

  test('children lie inside their parent, in the order of the text', () => {
    fc.assert(
      fc.property(validPrograms, (text) => {
        walk(treeOf(text), (node) => {
          const edges = [node.start, ...childrenOf(node).flatMap(({ start, end }) => [start, end]), node.end];
          expect(edges).toEqual(edges.toSorted((a, b) => a - b));
        });
      }),
    );
  });
});

describe('the grammar', () => {
  // prettier-ignore
  test.each([
    '. .a', '. "a"', '.a. [0]', '..[0]', '...a', '.end.if', '.a??', '.a? // 1', '.[:1]', '.[1, 2:3 | 4]',
    '1.', '.5', '1.e2', '1E+2.a', '1.[0]', '007', '+-1', '@9', '@x "a"', '"a\nb"', '"\0"', '"\\ud800"',
    '{if: 1, $x, "a", "\\(1)", $y: 2, (1): 2,}', '. as {$a: [$b], end: $c, "\\(1)": $d} ?// $e | 1',
    'm::f($m::v)', 'if 1 then 2 end.a', 'foreach 1 as $x (1; 2; 3)', 'module {a: [1, {"b": null}]}; 1',
    '1 #)', '1 #\\\n)', '1 #\\\r\n)', '1 #\\\\\n+ 1', '1 #\r+ 1', '1\0)', '1 #\0\n)',
  ])('accepts %j', (text) => {
    expect(problemOf(text)).toBeUndefined();
  });

  // prettier-ignore
  test.each([
    '', '# only', 'def f: 1;', '.a.', '. a', '. .', '..a', '.[:]', '.[1:2:3]', '[1,]', '()', 'f()', '1..', '1.5.a', '1e',
    '1e1.5', '@', '$', '$1', 'a::b::c', '\u00a0.', '\f.', '"\\u12"', '"\\()"', '"\\(1"', '"a\\', '1 #\\\\\n)',
    '{,}', '{1: 2}', '{(1)}', '{@x: 1}', '{m::a: 1}', '{a: 1 as $x | 2}', '{a: def f: 1; f}', '1 + label $a | 2',
    '. as [] | 1', '. as {} | 1', '. as {a} | 1', '. as [$a,] | 1', '. as $m::a | 1', '. as $a', '. as $a, 1',
    'reduce 1 as $a ?// $b (1; 2)', 'reduce 1 as $a (1; 2; 3)', 'reduce 1, 2 as $a (1; 2)', 'try 1 + 2 catch 3',
    'def if: 1; 2', 'def m::f: 1; 2', 'def f(): 1; 2', 'label a | 1', 'break', 'if 1 else 2 end', '1 == 2 + 3 < 4',
    'module {a}; 1', 'module {a: -1}; 1', 'module {a: (1)}; 1', 'module {a: [1 | 2]}; 1', 'module {$a: 1}; 1',
    'module {}.a; 1', 'import "\\(1)" as a; 1', 'import "a"; 1', 'include "a"; module {}; 1', '1; import "a" as a; 1',
  ])('refuses %j', (text) => {
    expect(problemOf(text)).toBeDefined();
  });
});

test.each([
  ['.a |\n  map(.b[0)', '15: unexpected ")"; the "[" at 2:9 needs its "]"'],
  ['select(.a ==', '12: unexpected end of text; the "(" at 1:7 needs its ")"'],
  ['if .a then 1', '12: unexpected end of text; the "if" at 1:1 needs its "end"'],
  ['"a\\(.b', '6: unexpected end of text; the "\\(" at 1:3 needs its ")"'],
  ['1 + "a\\(.b)c', '4: this string is never closed; end it with a double quote'],
  ['test("\\d")', '6: invalid escape \\d in a string; write \\\\d to keep the backslash'],
  ['"\\u1"', '1: invalid escape \\u in a string; it takes four hex digits'],
  ['.a // 30s', '6: "30s" is not a number; put text in double quotes'],
  ['0 < .a < 9', '7: one comparison cannot follow another; join them with and'],
  ['.a = 1 or .b = 2', '13: one assignment cannot follow another; join them with |, or compare with =='],
  [".a == 'on'", '6: jq strings take plain double quotes; write "on"'],
  ['.a == “on”', '6: jq strings take plain double quotes; write "on"'],
  [".a[?(@.b=='c' && @.d)]", '3: jq has no JSONPath filters; write [] | select(.b=="c" and .d)'],
  ['.a[*].b', '3: jq has no [*]; write [] for every item'],
  ['$.a', '0: jq has no JSONPath "$" or "@"; start the path with its dot'],
  ['{.a.b}', '1: this is jq, not JSONPath or a template; drop the braces'],
  ['{{ .a }}', '1: this is jq, not JSONPath or a template; drop the braces'],
  ['.a && .b', '3: jq has no "&&"; write and'],
  ['.a || .b', '4: jq has no "||"; write or'],
  ['!.a', '0: jq has no "!"; write (...) | not'],
  ['.a === 1', '5: one "=" too many; compare with == or !='],
  ['.a?//1', '2: "?//" only goes between patterns; write "? //"'],
  ['.a \u001b', '3: unexpected "\\u001b"; expected an operator, a pipe or the end of the text'],
])('explains %j', (text, expected) => {
  expect(problemOf(text)).toBe(expected);
});

test('any string gives a tree or a problem inside it', () => {
  const jqLike = fc.string({ unit: fc.constantFrom(...'.a1e"\\()[]{}|,:;$@#?/=-\n ') });
  fc.assert(
    fc.property(fc.oneof(jqLike, fc.string({ unit: 'binary' })), (text) => {
      const parsed = parse(text);
      const offset = parsed.ok ? parsed.tree.end : parsed.problem.span.start;
      expect(offset).toBeGreaterThanOrEqual(0);
      expect(offset).toBeLessThanOrEqual(text.length);
    }),
    { numRuns: 2000 },
  );
});

test.each([
  ['.a then', 'then'],
  ['1 < 2 <= 3', '<='],
  ['module {a: .b}; .', '.b'],
])('the problem of %s spans %s', (text, culprit) => {
  const { start, end } = parse(text).problem.span;
  expect(text.slice(start, end)).toBe(culprit);
});
