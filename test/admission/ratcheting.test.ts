import { expect, it } from 'vitest';
import { BY_NAME, hook, hookNaming, hookSelecting } from '../../src/kinds/execution-hook/example.ts';
import { stage } from '../../src/kinds/stage/example.ts';
import { naming } from '../support/objects.ts';
import { findingsOf } from '../support/review.ts';

const outcomes = (oldObject: object, object: object) =>
  findingsOf(object, { oldObject }).map((text) => text.split(' ')[0]);

const printing = (message: string) => stage({ next: { statusTemplate: `message: ${message}` } });
const selecting = (...matchExpressions: object[]) => hookSelecting({ matchExpressions });
const lacksValues = (key: string) => ({ key, operator: 'In' });
const matching = (...matchExpressions: object[]) => stage({ selector: { matchExpressions } });
const jq = (key: string) => matching({ key, operator: 'Exists' });
const cel = (expression: string) => matching({ cel: { expression } });
const LONG = 'x'.repeat(300);

it.each([
  ['keeps a stored mistake', naming('Bad'), naming('Bad', 'ok'), ['warn']],
  ['moves it', naming('Bad', 'ok'), naming('ok', 'Bad'), ['warn']],
  ['changes its value', naming('Bad'), naming('Worse'), ['deny']],
  ['changes the end of a value too long to quote', naming(`${LONG}a`), naming(`${LONG}b`), ['deny']],
  ['adds one like it', naming(''), naming('', ''), ['deny', 'warn']],
  ['puts the same value elsewhere', naming('Bad'), hook({ actionName: 'Bad' }), ['deny']],
  ['moves a repeated name', naming('a', 'a'), naming('b', 'a', 'a'), ['warn']],
  ['keeps a malformed value', stage({ weight: [1] }), stage({ weight: [1] }), ['warn']],
  ['changes a malformed value', stage({ weight: [1] }), stage({ weight: [2] }), ['deny']],
  ['fixes one of two calls', printing('{{ one }} {{ two }}'), printing('ok {{ two }}'), ['warn']],
  ['swaps one unknown function for another', printing('{{ one }}'), printing('{{ two }}'), ['deny']],
  ['moves an unclosed block down', printing('{{ if 1 }}'), printing('a\nreason: {{ if 1 }}'), ['warn']],
  [
    'moves an item that lacks a value',
    selecting(lacksValues('a')),
    selecting({ key: 'b', operator: 'Exists' }, lacksValues('a')),
    ['warn'],
  ],
  [
    'fixes the other mistake of such an item',
    selecting(lacksValues('a!')),
    selecting(lacksValues('a')),
    ['warn'],
  ],
  [
    'edits the rest of such an item',
    hookNaming({ containerNames: ['a'] }),
    hookNaming({ containerNames: ['b'] }),
    ['warn'],
  ],
  [
    'fixes such an item and adds another',
    selecting(lacksValues('a')),
    selecting({ ...lacksValues('a'), values: ['x'] }, lacksValues('b')),
    ['deny'],
  ],
  [
    'differs only by our defaults',
    hook({ podSelection: { ...BY_NAME, podContainerSelector: { containerList: ['a'] } } }),
    hook({ podSelection: { podContainerSelector: { containerList: ['a'] }, ...BY_NAME } }),
    ['warn', 'warn'],
  ],
  [
    'brings ignored text to life',
    stage({ next: { statusTemplate: '{{' }, steps: [{ delete: true }] }),
    stage({ next: { statusTemplate: '{{' } }),
    ['deny'],
  ],
])('judges an update that %s', (_, oldObject, object, expected) => {
  expect(outcomes(oldObject, object)).toEqual(expected);
});

it.each([
  [jq, '.a | nope(1)', '.b | .c | nope(2)', '.a | nope(1; 2)'],
  [jq, '(.a', '.b | (.c', '[.a'],
  [jq, '.a |', '.b | .c |', '(.a'],
  [jq, '.a == "x', '.b == "xy', '.a == "\\x"'],
  [jq, '.metadata.labels.a-b', '. | .metadata.labels.a-b', '.metadata.labels.c-b'],
  [cel, '(true', 'false ||\n(true', '[true'],
  [cel, '1 + "a" == 2', 'true && 3 + "b" == 2', '1 + true == 2'],
  [cel, 'self.spec.nope', 'true && self.spec.nope', 'self.status.nope'],
  [cel, 'nope(1)', 'true && nope(2)', 'nope'],
])('tells the same mistake in code from another: %$', (having, stored, same, other) => {
  expect(outcomes(having(stored), having(same))).toEqual(['warn']);
  expect(outcomes(having(stored), having(other))).toEqual(['deny']);
});

it.each([
  [selecting(lacksValues('a')), selecting({ key: 'a', operator: 'Exists', values: ['x'] })],
  [matching({}), matching({ cel: { expression: 'true' }, key: '.a', operator: 'Exists' })],
  [hook({ podSelection: {} }), hook({ podSelection: { ...BY_NAME, podContainerSelector: {} } })],
])('refuses another mistake of the same rule and field: %$', (oldObject, object) => {
  expect(outcomes(oldObject, object)).toContain('deny');
});

it('blames the new item, not the stored one whose place it takes', () => {
  const oldObject = selecting(lacksValues('a'));
  expect(findingsOf(selecting(lacksValues('b'), lacksValues('a')), { oldObject })).toEqual([
    expect.stringMatching(/^deny .*\[0\]/),
    expect.stringMatching(/^warn .*\[1\]/),
  ]);
});

it('refuses a new mistake even while the object terminates', () => {
  const metadata = { name: 'a', deletionTimestamp: '2026-03-01T10:00:00Z' };
  expect(outcomes({ ...hook(), metadata }, { ...naming('Bad'), metadata })).toEqual(['deny']);
});
