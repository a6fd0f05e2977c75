import { expect, it } from 'vitest';
import { stage } from '../../../src/kinds/stage/example.ts';
import { defaultsOf } from '../../support/review.ts';

it('writes down what KWOK assumes', () => {
  expect(defaultsOf(stage({ resourceRef: { kind: 'Pod' }, weight: null, next: {} }))).toEqual({
    '/spec/resourceRef/apiGroup': 'v1',
    '/spec/weight': 0,
    '/spec/next/statusSubresource': 'status',
  });
});

it('keeps the empty strings that mean something', () => {
  const spec = { resourceRef: { apiGroup: '', kind: 'Pod' }, weight: 0, next: { statusSubresource: '' } };
  expect(defaultsOf(stage(spec))).toEqual({});
});

it('leaves malformed parts alone', () => {
  expect(defaultsOf(stage({ resourceRef: { apiGroup: 1 }, weight: '1', next: [] }))).toEqual({});
});

it.each([
  ['Pod', 'strategic'],
  ['Service', 'merge'],
])('fills in types for a %s only when the policy asks', (kind, type) => {
  const steps = [{ patch: { type: '' }, apply: {} }, { patch: { type: 'json' } }];
  const object = stage({ resourceRef: { apiGroup: 'v1', kind }, steps });
  const defaults = new Map(
    Object.entries({ 'stage/weight': false, 'stage/patch-type': true, 'stage/apply-type': true }),
  );
  expect(defaultsOf(object)).toEqual({ '/spec/weight': 0 });
  expect(defaultsOf(object, { policy: { defaults } })).toEqual({
    '/spec/steps/0/patch/type': type,
    '/spec/steps/0/apply/type': 'apply',
  });
});
