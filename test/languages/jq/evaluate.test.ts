import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BudgetExceeded } from '../../../src/core/budget.ts';
import { runJq } from '../../../src/kwok/runtime/jq.ts';
import { FUNCTIONS as BUILTINS } from '../../../src/languages/jq/builtins.ts';
import { findBuiltin } from '../../../src/languages/jq/evaluate/builtins/index.ts';
import { Unsupported } from '../../../src/languages/problem.ts';
import { onSmallBudget } from '../../kwok/runtime/query-context.ts';
import { programsCalling } from './programs.ts';

const OBJECT = { a: [3, 1, 2], metadata: { labels: { b: 'x', a: 'é🚀' } }, spec: null };

const run = (text: string) => onSmallBudget(() => runJq(text, OBJECT));

const FUNCTIONS = [...BUILTINS].flatMap(([name, arities]) =>
  arities.map((arity): [string, number] => [name, arity]),
);

function isModelled([name, arity]: [string, number]) {
  try {
    return name === 'now' || Boolean(findBuiltin(name, arity));
  } catch {
    return false;
  }
}

test.each([
  ['9007199254740993 + 2, 7 / 2, 6 / 2, -7 % 3, pow(10; -5)', '9007199254740995,3.5,3,-1,0.00001'],
  ['"[1.50, {\\"1\\": 1e2}]" | fromjson | ., .[0] + 1', '[1.50,{"1":1e2}],2.5'],
  ['nan, infinite, -0.0', 'null,1.7976931348623157e+308,-0'],
  ['(1, 2) + (10, 20), "\\(1, 2)\\(3, 4)"', '11,12,21,22,"13","23","14","24"'],
  ['.metadata.labels | keys, .[], (.a | length, .[1:], index("🚀"))', '["a","b"],"é🚀","x",2,"🚀",1'],
  ['{__proto__: 1} | .constructor = 2 | ., has("toString")', '{"__proto__":1,"constructor":2},false'],
  ['.a | del(.[0, -1]), del(.[1:][0]), (.[] |= select(. > 1)), (.[1:] = [])', '[1],[3,2],[3,2],[3]'],
  ['.spec.x[1] //= 5 | .spec', '{"x":[null,5]}'],
  ['path(first(.a[] | select(. < 3))), path(.spec // .a), try path(1) catch 0', '["a",1],["a"],0'],
  ['first(1, error), limit(0; error), isempty(1, error), any(true, error; .)', '1,false,true'],
  ['try ((try 1 catch 2) | error) catch "outer \\(.)"', '"outer 1"'],
  ['label $out | try (1, break $out) catch 2, 3', '1'],
  ['([1], 2) as [$a] ?// $b | [$a, $b]', '[1,null],[null,2]'],
  ['def f($x; g): [$x, g]; 0 as $x | f(1, 2; $x)', '[1,0],[2,0]'],
  ['def down: if . > 0 then . - 1 | down end; 100 | down', '0'],
  ['0 | until(. == 1500; . + 1)', '1500'],
  ['. as $all | fromstream(tostream) == $all', 'true'],
  ['"ab" | [gsub("(?<c>.)"; .c, "-")], [splits("")], @base64', '["ab","--"],["","a","b",""],"YWI="'],
  ['"2030-02-03T04:05:06+01:00" | fromdate | strftime("%a %F %T")', '"Sun 2030-02-03 03:05:06"'],
  ['$ENV, env', '{},{}'],
  ['try ("a" * 40 | keys) catch .', `"keys cannot be applied to: string (\\"${'a'.repeat(24)} ...\\")"`],
])('%s gives %s', (text, outputs) => {
  expect(run(`[${text}] | tojson`)).toEqual({ ok: true, value: [`[${outputs}]`] });
});

test.each([
  ['.spec‸[]', 'cannot iterate over: null'],
  ['.a | map(‸.b)', 'expected an object but got: number (3)'],
  ['.a[0] ‸+ "s"', 'cannot add: number (3) and string ("s")'],
  ['.a | 1, ‸ltrimstr("x")', 'ltrimstr("x") cannot be applied to: array ([3,1,2])'],
  ['try ‸halt catch 1', 'the program halted'],
  ['‸error("a\\nb")', 'a\\nb'],
])('%s fails with: %s', (marked, message) => {
  expect(run(marked.replace('‸', ''))).toEqual({
    ok: false,
    problem: { span: expect.objectContaining({ start: marked.indexOf('‸') }), message },
  });
});

describe('what is not modelled', () => {
  test.each([
    ['1 | ‸gamma', 'the jq function gamma'],
    ['0 | ‸strftime("%U")', 'the jq date directive %U'],
    ['"/w" | ‸@base64d', 'a jq string that is not UTF-8'],
  ])('is named in %s, even inside a try', (marked, feature) => {
    const error = expect.objectContaining({
      feature,
      span: expect.objectContaining({ start: marked.indexOf('‸') + 1 }),
    });
    expect(() => run(`(${marked.replace('‸', '')})?`)).toThrow(error);
  });

  test('is only this', () => {
    const names = FUNCTIONS.filter((each) => !isModelled(each)).map(([name]) => name);
    expect([...new Set(names.filter((name) => !name.startsWith('_')))].sort().join(' ')).toBe(
      'JOIN builtins drem erf erfc fma frexp gamma j0 j1 jn ldexp lgamma logb modf modulemeta nextafter ' +
        'nexttoward remainder scalb scalbln significand tgamma y0 y1 yn',
    );
  });
});

describe('a program without end', () => {
  const huge = 'reduce range(60) as $i (0; [., .])';

  test.each([
    'repeat(empty)',
    'repeat(try error catch 1) | empty',
    '[range(1e9)]',
    '"a" * 1e9',
    '"a" | recurse(. + .)',
    '2 | recurse(. * .)',
    '.a[5e8] = 1',
    '[1] | combinations(1e9)',
    '"1" * 1e6 | tonumber',
    '"a" * 1e6 | split("a" * 5e4 + "b" + "a" * 5e4)',
    '"a" | test("1" * 1e5)',
    ...['tojson', '. == .', 'flatten', '[paths]', 'walk(.)', 'contains(.)'].map((use) => `${huge} | ${use}`),
  ])('spends its budget, even inside a try: %s', (text) => {
    expect(() => run(`try (${text}) catch 1`)).toThrow(BudgetExceeded);
  });

  test.each(['def f: try f catch 1; f', 'reduce range(1e5) as $i (0; [.]) | tojson'])(
    'meets the limit of the stack: %s',
    (text) => expect(() => runJq(text, null)).toThrow(/past the limit of the stack/),
  );
});

describe('nothing crashes the evaluator', () => {
  function expectOrderlyEnd(text: string) {
    let result;
    try {
      result = run(text);
    } catch (error) {
      if (error instanceof BudgetExceeded || error instanceof Unsupported) return;
      throw error;
    }
    if (!result.ok) expect(result.problem.span.start).toBeLessThan(text.length);
  }

  test('in any program', () => {
    fc.assert(fc.property(programsCalling(FUNCTIONS.filter(isModelled)), expectOrderlyEnd), {
      numRuns: 2000,
    });
  });

  const values = [
    ...'null true 0 -1 2.5 nan infinite -infinite 1e18 99999999999999999999 "" "a" "g" "(" "%" "%Y" "é🚀"'.split(
      ' ',
    ),
    ...'. .a .[] empty [] [[]] [null] [nan] [[0],1] [[[0]]] ["a",0] [1e300,1] {} {start:nan,end:[]}'.split(
      ' ',
    ),
    '("1.0" | fromjson)',
  ];

  test.each('+ - * / % < == // |= +='.split(' '))('in %s on any two values', (operator) => {
    for (const a of values) for (const b of values) expectOrderlyEnd(`(${a}) ${operator} (${b})`);
  });

  test('in any call of a builtin', () => {
    const call = fc
      .tuple(
        fc.constantFrom(...FUNCTIONS.filter(isModelled)),
        fc.array(fc.constantFrom(...values), { minLength: 4, maxLength: 4 }),
      )
      .map(
        ([[name, arity], [input, ...args]]) =>
          `${input} | ${name}${arity ? `(${args.slice(0, arity).join('; ')})` : ''}`,
      );
    fc.assert(fc.property(fc.noBias(call), expectOrderlyEnd), { numRuns: 3000 });
  });
});
