import { expect, test } from 'vitest';
import { jqDelay, jqWeight, matchJq } from '../../../src/kwok/runtime/jq.ts';
import { contextOf } from './query-context.ts';

const pod = contextOf({
  apiVersion: 'v1',
  kind: 'Pod',
  spec: { priority: 3, names: ['a', 'b', 'c', 'd', 'e'] },
});

test.each([
  ['.spec.names[]', 'In', ['e'], true, '"a", "b", "c" and 2 more'],
  ['.spec.priority', 'In', ['3'], false, '3 (a float never equals a value; add | tostring)'],
  ['.spec.names | length', 'In', ['5'], true, '5'],
  ['null, false', 'Exists', [], true, 'false'],
  ['.kind', 'DoesNotExist', [], true, 'nothing'],
  ['"a", .status[]', 'NotIn', ['a'], true, 'an error (cannot iterate over: null)'],
])('%s %s %j is %s, and finds %s', (key, operator, values, matches, found) => {
  const { value } = matchJq({ key, operator, values }, pod);
  expect([value.matches, value.found()]).toEqual([matches, found]);
});

test.each([
  [{ key: '. | lenght', operator: 'Exists' }, 'did you mean length?'],
  [{ key: '.', operator: 'Equals' }, 'no operator "Equals"'],
  [{ key: '.', operator: 'In' }, 'needs values'],
  [{ key: '.', operator: 'Exists', values: ['a'] }, 'takes no values'],
])('KWOK cannot compile %j', (requirement, message) => {
  expect(matchJq(requirement, pod)).toMatchObject({
    ok: false,
    problem: { message: expect.stringContaining(message) },
  });
});

test.each([
  ['.spec.priority * 1.5', { type: 'value', value: 4 }],
  ['1 +', { type: 'unusable', problem: expect.anything(), isCompileError: true }],
  ['"010"', { type: 'value', value: 8 }],
  ['.spec.nope', { type: 'fixed' }],
  ['3', { type: 'fixed', ignored: expect.stringContaining('add | tostring') }],
  ['"3" | fromjson', { type: 'fixed', ignored: expect.stringContaining('add | tostring') }],
  [
    '"soon"',
    {
      type: 'unusable',
      problem: { span: expect.objectContaining({ start: 0 }), message: '"soon" is not a whole number' },
    },
  ],
])('the weight %s is %j', (text, computed) => expect(jqWeight(text, pod)).toEqual(computed));

test.each([
  ['"1m0.5s"', { type: 'value', value: 60_500 }],
  ['now - 2 | todate', { type: 'value', value: -2000 }],
  ['.spec.absent[]', { type: 'fixed' }],
  ['.spec.absent * 2', { type: 'fixed' }],
  ['.spec.absent | tonumber', { type: 'fixed' }],
  ['error("a null")', { type: 'fixed', ignored: 'a null' }],
  ['1 + "s"', { type: 'fixed', ignored: 'cannot add: number (1) and string ("s")' }],
  ['.spec.priority', { type: 'fixed', ignored: expect.stringContaining('it gives number (3)') }],
  [
    '""',
    {
      type: 'unusable',
      problem: { span: expect.objectContaining({ start: 0 }), message: 'an empty string cancels the delay' },
    },
  ],
])('the delay %s is %j', (text, computed) => expect(jqDelay(text, pod)).toEqual(computed));
