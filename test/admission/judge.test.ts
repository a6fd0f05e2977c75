import { describe, expect, it } from 'vitest';
import { hook, hookReporting } from '../../src/kinds/execution-hook/example.ts';
import { stage, stagePatching } from '../../src/kinds/stage/example.ts';
import { defaultsOf, findingsOf } from '../support/review.ts';

const outcomes = (...args: Parameters<typeof findingsOf>) =>
  findingsOf(...args).map((text) => text.split(' ')[0]);

describe('an update', () => {
  it('is judged on what it can store', () => {
    const object = { ...hookReporting({ podName: 'a' }), spec: {} };
    const fields = (subResource?: string) =>
      findingsOf(object, { oldObject: hook(), subResource }).map((text) => text.split(' ')[1]);
    expect(fields()).toEqual(['spec.actionName', 'spec.podSelection']);
    expect(fields('status')).toEqual(['status.hookStatuses[0].containerName']);
    expect(findingsOf(object)).toHaveLength(3);
  });

  it('gets defaults only in a part that it changes', () => {
    const oldObject = hook();
    expect(defaultsOf({ ...hook(), metadata: { labels: { a: 'b' } } }, { oldObject })).toEqual({});
    expect(defaultsOf(hookReporting(), { oldObject, subResource: 'status' })).toEqual({});
    expect(defaultsOf(hook({ actionName: 'thaw' }), { oldObject })).toEqual({
      '/spec/podSelection/type': 'NamesList',
    });
  });
});

describe('a policy', () => {
  const rules = (levels: object) => ({ policy: { rules: new Map(Object.entries(levels)) } });

  it('moves a rule either way, or switches it off', () => {
    const object = stage({ weight: -1, selector: null });
    expect(outcomes(object)).toEqual(['deny', 'warn']);
    expect(outcomes(object, rules({ 'stage/negative': 'warn' }))).toEqual(['warn', 'warn']);
    expect(findingsOf(object, rules({ 'stage/negative': 'off', 'stage/no-selector': 'deny' }))).toEqual([
      'deny spec.selector stage/no-selector',
    ]);
  });

  it('never refuses text that KWOK ignores', () => {
    const object = stage({ steps: [{ delete: true, patch: { template: '{{' } }] });
    expect(outcomes(object, rules({ 'stage/template': 'deny' }))).toEqual(['warn', 'warn']);
  });

  it('names the functions of a fork', () => {
    const object = stagePatching({ template: 'phase: {{ Phase }}' });
    expect(outcomes(object)).toEqual(['deny']);
    expect(outcomes(object, { policy: { templateFunctions: new Set(['Phase']) } })).toEqual([]);
  });
});
