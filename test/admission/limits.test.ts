import { expect, it } from 'vitest';
import { STANDARD_POLICY } from '../../src/admission/policy.ts';
import { hook } from '../../src/kinds/execution-hook/example.ts';
import { nodeConfiguredBy } from '../../src/kinds/node/example.ts';
import { stage } from '../../src/kinds/stage/example.ts';
import { COSTLY } from '../support/costly.ts';
import { admit, findingsOf, review } from '../support/review.ts';

const PAST = expect.stringMatching(/the limit of 1 steps.*\[object\/too-costly\]/);

async function withNoBudget(
  phase,
  object,
  { oldObject, warnOnly = false }: { oldObject?: object; warnOnly?: boolean } = {},
) {
  const context = { policy: { ...STANDARD_POLICY, warnOnly }, allowance: { steps: 1, bytes: 1e6 } };
  return (await admit(phase, review(object, { oldObject }).request, context)).response;
}

it.each(['mutate', 'validate'])('past the budget, /%s refuses and names it', async (phase) => {
  const refused = { allowed: false, status: { code: 422, message: PAST } };
  expect(await withNoBudget(phase, hook())).toMatchObject(refused);
  expect(await withNoBudget(phase, hook(), { oldObject: hook({ later: 1 }) })).toMatchObject(refused);
});

it.each(['mutate', 'validate'])(
  'past the budget, /%s admits where a refusal could stop a cluster',
  async (phase) => {
    const admitted = { allowed: true, warnings: [PAST] };
    const oldObject = { ...hook(), metadata: { name: 'a', finalizers: ['example.com/a'] } };
    expect(await withNoBudget(phase, hook(), { oldObject })).toMatchObject(admitted);
    expect(await withNoBudget(phase, nodeConfiguredBy())).toMatchObject(admitted);
    expect(await withNoBudget(phase, hook(), { warnOnly: true })).toMatchObject(admitted);
  },
);

it('spends the budget on suggestions only for the findings that are shown', async () => {
  const object = stage({ next: { patches: Array(2500).fill({ template: `{{${' Qoute'.repeat(20)}}}` }) } });
  const { response } = await admit('validate', review(object).request, { policy: STANDARD_POLICY });
  expect(response.status?.message).toMatch(/did you mean Quote\?.*49950 more errors left out/);
});

it('holds check and audit to the same budget, through judge', () => {
  expect(findingsOf(COSTLY['640,000 empty matchExpressions']())).toEqual(['deny spec object/too-costly']);
});
