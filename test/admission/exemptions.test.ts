// The two ways out for one object: its annotation, and the policy's exemptions.
import { describe, expect, it } from 'vitest';
import { STANDARD_POLICY } from '../../src/admission/policy.ts';
import { IGNORE_ANNOTATION } from '../../src/admission/verdict.ts';
import { hook } from '../../src/kinds/execution-hook/example.ts';
import { stage } from '../../src/kinds/stage/example.ts';
import { naming } from '../support/objects.ts';
import { admit, findingsOf, policyFrom, review } from '../support/review.ts';
import { stagedoor } from '../support/stagedoor.ts';

const ignoring = (ids: string, object) => ({
  ...object,
  metadata: { ...object.metadata, annotations: { [IGNORE_ANNOTATION]: ids } },
});

describe('the annotation', () => {
  const object = ignoring('stage/negative , stage/no-selector,', stage({ weight: -1, selector: null }));

  it('silences the warnings of the rules that it names', () => {
    expect(findingsOf(object)).toEqual(['deny spec.weight stage/negative']);
    expect(findingsOf(object, { policy: policyFrom('rules: {stage/negative: warn}') })).toEqual([]);
    expect(findingsOf(ignoring('stage/jq', stage({ selector: null })))).toHaveLength(1);
  });

  it('silences no refusal, even one that became a warning', () => {
    expect(findingsOf(object, { policy: { warnOnly: true } })).toEqual(['waive spec.weight stage/negative']);
    expect(findingsOf(object, { oldObject: object })).toEqual(['warn spec.weight stage/negative']);
    expect(findingsOf(object, { policy: policyFrom('rules: {stage/no-selector: deny}') })).toHaveLength(2);
  });

  it('silences no missing permission', async () => {
    const id = 'execution-hook/author-rights';
    const facts = { hasHookAction: () => true };
    const cluster = {
      review: async () => false,
      facts: { lookUp: () => ({ facts, learnMore: async () => false }) },
    };
    const policy = { ...STANDARD_POLICY, rules: new Map([[id, 'warn']]) };
    const { response } = await admit('validate', review(ignoring(id, hook())).request, { policy, cluster });
    expect(response.warnings).toEqual([expect.stringContaining(id)]);
  });

  it('holds in check', async () => {
    const input = JSON.stringify(ignoring('stage/no-selector', stage({ selector: null })));
    expect((await stagedoor(['check', '--strict', '-'], { input })).status).toBe(0);
  });
});

describe('an exemption', () => {
  const outcomeUnder = (...exemptions: string[]) =>
    findingsOf(
      { ...naming('Bad'), metadata: { name: 'old-1', namespace: 'db' } },
      {
        policy: policyFrom(`exemptions: [${exemptions.map((one) => `{${one}}`)}]`),
      },
    )[0]?.split(' ')[0];

  it.each([
    ['kind: ExecutionHook', 'warn'],
    ['kind: Stage', 'deny'],
    ['namespace: db', 'warn'],
    ['namespace: d', 'deny'],
    ['name: old-1', 'warn'],
    ['name: old-*', 'warn'],
    ['name: new-*', 'deny'],
    ['kind: ExecutionHook, namespace: db, name: other', 'deny'],
  ])('with %s leaves a refusal at %s', (chooser, outcome) => {
    expect(outcomeUnder(`${chooser}, rules: {execution-hook/name: warn}`)).toBe(outcome);
  });

  it('touches only its own rules, and never raises one', () => {
    expect(outcomeUnder('name: old-1, rules: {execution-hook/duplicate: off}')).toBe('deny');
    const [off, warn] = ['off', 'warn'].map((level) => `name: old-1, rules: {execution-hook/name: ${level}}`);
    expect([outcomeUnder(off, warn), outcomeUnder(warn, off)]).toEqual([undefined, undefined]);
  });

  it('finds no namespace on a kind that has none', () => {
    const policy = policyFrom('exemptions: [{namespace: db, rules: {stage/negative: off}}]');
    const object = { ...stage({ weight: -1 }), metadata: { name: 'a', namespace: 'db' } };
    expect(findingsOf(object, { policy })).toHaveLength(1);
  });
});
