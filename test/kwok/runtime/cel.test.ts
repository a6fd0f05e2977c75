import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BudgetExceeded } from '../../../src/core/budget.ts';
import { celDelay, celWeight, matchCel } from '../../../src/kwok/runtime/cel.ts';
import { Unsupported } from '../../../src/languages/problem.ts';
import { CARELESS, expressionsOf, WELL_TYPED } from '../../languages/cel/programs.ts';
import { contextOf, onSmallBudget } from './query-context.ts';

const widget = contextOf(
  JSON.parse('{"count": 3, "ratio": 0.5, "owner": null, "tags": ["a"], "__proto__": 1}'),
);

const pod = contextOf({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { creationTimestamp: '2029-12-31T23:59:30Z' },
  spec: {
    priority: 0,
    containers: [{ name: 'web', resources: { limits: { cpu: '1500m', pods: 2 } } }, { name: 'log' }],
  },
});

const match = (text: string, context = widget) => onSmallBudget(() => matchCel(text, context));

test.each([
  'self.count == 3u && self.count < 3.5 && type(self.count) == int && type(self.ratio) == double',
  'self.__proto__ == 1 && !has(self.constructor) && has(self.owner) && !has(self.owner.name)',
  '(self.nope || true) && !(self.nope && false) && [0, 1].exists(x, 1 / x == 1)',
  '[[1, 2]].map(x, x.map(x, x > 1, x * 2) + x) == [[4, 1, 2]] && [null].all(self, self == null)',
  '{1: "a"}[dyn(1u)] == "a" && ["a"][dyn(0.0)] == "a" && -7 / 2 == -3 && -7 % 2 == -1',
  'size("é🚀") == 2 && size(bytes("é")) == 2 && "🚀" > "\\uffff" && "Web".matches("(?i)^[[:lower:]]+$")',
  '[string(1e6), string(0.0001), string(1.0 / 0.0), string(duration("1ns"))] == ["1e+06", "0.0001", "+Inf", "0.000000001s"]',
  'string(timestamp("2030-01-01T00:00:00.50-02:30") + duration("1h")) == "2030-01-01T01:00:00.5-02:30"',
  'timestamp("2030-07-01T00:00:00+02:00").getHours() == 22 && int(timestamp("1969-12-31T23:59:59.5Z")) == -1',
  'Now().getHours("Asia/Tokyo") == 9 && Now().getDayOfYear("-00:01") == 364 && Rand() == 0.25',
  'Quantity("1.5Gi") == Quantity("1536Mi") && Quantity("1e3") - Quantity("1k") == -Quantity("0")',
  'Quantity("1") / 3 == Quantity("333m") && Quantity("1n") * 1 == Quantity("1m") && dyn(Quantity("1")) != 1',
])('on a custom object, %s', (text) => expect(match(text)).toEqual({ ok: true, value: true }));

test.each([
  'has(self.spec.priority) && !has(self.spec.hostNetwork) && !has(self.status) && self.status.phase == ""',
  'self.spec.affinity == null && self.spec.runtimeClassName == null && self.metadata.labels == {}',
  'self.metadata.deletionTimestamp.getFullYear() == 1 && self.SinceSecond() == 30.0',
  'self.spec.containers.map(c, c.resources.limits["cpu"]) == [Quantity("1.5"), Quantity("0")]',
  'self.spec.containers[0].resources.limits["pods"] == Quantity("2")',
  'self.spec.containers[0] != self.spec.containers[1] && self.spec == self.spec',
])('on a Pod, %s', (text) => expect(match(text, pod)).toEqual({ ok: true, value: true }));

test.each([
  ['self.‸nope || false', widget, 'no such key "nope"; test for it first, with has() or in'],
  ['self.ratio ‸* 2 > 0', widget, 'cannot apply "*" to double and int'],
  ['self.tags[‸1] == ""', widget, 'no item 1 in a list of 1'],
  ['9223372036854775807 ‸+ self.count > 0', widget, 'the result does not fit in a 64-bit int'],
  ['Now().‸getHours("Mars") == 0', widget, '"Mars" is no time zone'],
  ['‸self.count', widget, 'a selector must give a bool, not int'],
  ['‸slef.count', widget, 'unknown variable "slef"; did you mean self?'],
  ['dyn(self).‸spec == null', pod, 'no such key "spec": dyn() hides the fields of v1.Pod'],
  [
    'size(self.spec.resources.‸limits) == 0',
    pod,
    'this is not set, so it has no "limits"; test it first with has()',
  ],
])('%s fails', (marked, context, message) => {
  const problem = { span: expect.objectContaining({ start: marked.indexOf('‸') }), message };
  expect(match(marked.replace('‸', ''), context)).toEqual({ ok: false, problem });
});

test('a weight or a delay never falls back on the fixed one', () => {
  const unusable = (message: string) => ({
    type: 'unusable',
    problem: { span: expect.objectContaining({ start: 0 }), message },
  });
  expect(['-2.9', 'true', '"3"'].map((text) => celWeight(text, widget))).toEqual([
    { type: 'value', value: -2 },
    { type: 'value', value: 1 },
    unusable('a weight must be a number, not string'),
  ]);
  expect(['5000', '"2s"', 'Now()'].map((text) => celDelay(text, widget))).toEqual([
    { type: 'value', value: 0.005 },
    { type: 'value', value: 2000 },
    unusable('a delay must be a duration, not timestamp; subtract Now()'),
  ]);
});

test('a weight that does not compile is told apart from one that fails', () => {
  expect(celWeight('1 +', widget)).toHaveProperty('isCompileError', true);
  expect(celWeight('self.nope', widget)).toEqual({ type: 'unusable', problem: expect.anything() });
});

test('what is not modelled is named, even beside a true', () => {
  const error = expect.objectContaining({ feature: 'building a v1.Pod in CEL', span: { start: 8, end: 16 } });
  expect(() => match('self == v1.Pod{} || true', pod)).toThrow(error);
});

describe('an explosive expression spends its budget, even beside a true', () => {
  test.each([
    ['nested loops', `${'[1, 2, 3, 4].all(x, '.repeat(20)}true${')'.repeat(20)}`],
    ['nested errors', `${'[1, 2, 3, 4].all(x, '.repeat(20)}self.nope${')'.repeat(20)}`],
    ['a doubled string', `["a"]${'.map(x, x + x)'.repeat(40)} == []`],
    ['a doubled list', `[[1]]${'.map(x, x + x)'.repeat(40)} == []`],
    ['a shared list', `[dyn(1)]${'.map(x, dyn([x, x]))'.repeat(60)}.all(x, x == x)`],
    ['a long search', `["a"]${'.map(x, x + x)'.repeat(17)}.all(x, (x + x + x).contains(x + "b" + x))`],
  ])('%s', (_, text) => expect(() => match(`${text} || true`)).toThrow(BudgetExceeded));
});

test.each([
  ['well typed', expressionsOf(WELL_TYPED, 'bool', 4)],
  ['careless', expressionsOf(CARELESS, 'e', 3).map((text) => `[dyn(1)].all(x, [self].all(y, dyn(${text})))`)],
])('no %s expression crashes the evaluator', (_, expressions) => {
  const endsInOrder = (text: string) => {
    let result;
    try {
      result = match(text);
    } catch (error) {
      if (error instanceof BudgetExceeded || error instanceof Unsupported) return;
      throw error;
    }
    if (!result.ok) expect(result.problem.span.start).toBeLessThan(text.length);
  };
  fc.assert(fc.property(expressions, endsInOrder), { numRuns: 1500 });
});
