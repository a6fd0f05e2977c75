import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compile } from '../../../src/languages/jq/checker.ts';
import { validPrograms } from './programs.ts';

function problemsOf(text: string) {
  const compiled = compile(text);
  return compiled.ok ? [] : compiled.problems;
}

// Each ^ marks a name that is not in scope.
test.each([
  '$ENV, env, ^$env, ^$__loc__, ^input, ^inputs, ^debug, ^m::f, ^$m::v, @anything',
  '^range, range(1), range(1; 2; 3), ^range(1; 2; 3; 4)',
  '(^$x as $x | $x, $x), ^$x',
  '. as [$a, {$b, c: $c, $d: $e}] ?// $f | $a, $b, $c, $d, $e, $f',
  '. as {(^$b): $a, ($a): $b, "\\($b)": $c} | 1',
  '{^$a, ^$b: 1, (^c): ^d, "\\(^e)", f}',
  'reduce ^$x as $x (^$x; $x) | ^$x',
  'foreach 1 as $x (def f: 1; f; def g: ^f; $x; $x, ^g)',
  'def f: f, ^g; def g: f; g',
  'def f(a; $b): a, b, $b, ^$a, ^a(1); f(1; 2), ^f, ^a, ^$b',
  'def f: def g: 1; g; ^g',
  '(def f: 1; 2 | f), [def g: 1; g], ^f, ^g',
  'if def f: 1; f then ^f elif 1 then def g: 1; g else ^g end',
  'limit(def f: 1; f; ^f), .[def f: 1; f:^f]',
  'def length(a): 1; (def length: 2; length), length, length(1)',
  '(label $a | def f: break $a; ^$a), ^break $a',
  '. as $a | ^break $a',
  'try ^a catch ^b, -^c, @json "\\(^d)"',
  'module {}; ^import "a" as a; ^include "b"; 1',
  // Where gojq is more lenient than its manual.
  '. as {(def f: 1; "a"): $a} | f',
  '^debug(1), (def debug: .; debug(1), ^debug(1; 2))',
  '-1[a], -(1)[^a], 1[^a]',
  '.[1[a]], .["k"[a]], .[def f: a; -1], .[(1)[^a]], .[null[^a]]',
  '.[1[a]:], .[1[a]:2], .[1[^a]:.]',
  '(def f: a; .b[0]).c = ^d',
  '(def f: ^a; .b) |= 1, (def f: ^a; .[]) = 1, (def f: ^a; . .b) = 1',
])('scopes %s', (marked) => {
  const offsets = [...marked.matchAll(/\^/g)].map(({ index }, earlier) => index - earlier);
  expect(problemsOf(marked.replaceAll('^', '')).map(({ span }) => span.start)).toEqual(offsets);
});

test.each([
  ['lenght', 'unknown function "lenght"; did you mean length?'],
  ['def isReady: 1; isRedy', 'unknown function "isRedy"; did you mean isReady?'],
  ['status.phase', 'unknown function "status"; write .status for a field, or "status" for a string'],
  ['frobnicate(1)', 'unknown function "frobnicate"; define it with def'],
  ['keys_unsorted', 'unknown function "keys_unsorted"; write keys'],
  ['length(.a)', '"length" takes 0 arguments, not 1; pipe the value into it, as in .a | length'],
  ['sub("a", "b")', '"sub" takes 2 or 3 arguments, not 1; arguments are separated by ";", not ","'],
  ['select', '"select" takes 1 argument, not 0'],
  ['. as $name | $nmae', 'unknown variable "$nmae"; did you mean $name?'],
  ['$pod', 'unknown variable "$pod"; bind it first with ... as $pod |'],
  ['break $out', 'unknown label "$out"; put label $out | before it'],
  ['include "lib"; .', 'cannot load the module "lib"; define its functions here with def'],
])('explains %s', (text, message) => {
  expect(problemsOf(text)).toMatchObject([{ message }]);
});

test('reports every problem', () => {
  expect(problemsOf(`${'nope, '.repeat(1000)}.`)).toHaveLength(1000);
});

test('accepts generated programs', () => {
  fc.assert(
    fc.property(validPrograms, (text) => {
      expect(problemsOf(text)).toEqual([]);
    }),
    { numRuns: 1000 },
  );
});
