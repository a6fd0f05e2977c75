import { expect, it } from 'vitest';
import { STANDARD_POLICY } from '../../src/admission/policy.ts';
import { hookNaming } from '../../src/kinds/execution-hook/example.ts';
import { nodeConfiguredBy } from '../../src/kinds/node/example.ts';
import { stage } from '../../src/kinds/stage/example.ts';
import { admit, decide, review } from '../support/review.ts';

const NEGATIVE = '-1 is negative; write 0 or more';

it('refuses for kubectl and for other clients, with the warnings too', () => {
  expect(decide('validate', stage({ weight: -1, selector: null })).response).toEqual({
    uid: expect.any(String),
    allowed: false,
    status: {
      status: 'Failure',
      code: 422,
      reason: 'Invalid',
      message: `Stage "example" is invalid: spec.weight: ${NEGATIVE} [stage/negative]`,
      details: {
        name: 'example',
        group: 'kwok.x-k8s.io',
        kind: 'Stage',
        causes: [
          { reason: 'FieldValueInvalid', field: 'spec.weight', message: `${NEGATIVE} [stage/negative]` },
        ],
      },
    },
    warnings: [expect.stringMatching(/^spec\.selector: .+ \[stage\/no-selector\]$/)],
  });
});

it('turns a refusal into a warning and an audit annotation under --warn-only', () => {
  expect(decide('validate', stage({ weight: -1 }), { policy: { warnOnly: true } }).response).toEqual({
    uid: expect.any(String),
    allowed: true,
    warnings: [`spec.weight: ${NEGATIVE} (refused without --warn-only) [stage/negative]`],
    auditAnnotations: { 'would-refuse': 'stage/negative' },
  });
});

it('answers 50,000 errors briefly, and says how many it left out', () => {
  const object = hookNaming(...Array(50_000).fill({}));
  const { response } = decide('validate', object);
  expect(JSON.stringify(response).length).toBeLessThan(20_000);
  expect(response.status?.details?.causes.at(-1)?.message).toContain('49950 more errors left out');

  const { warnings = [] } = decide('validate', object, { oldObject: object }).response;
  expect(warnings.join('').length).toBeLessThanOrEqual(4096);
  expect(warnings.at(-1)).toContain(`${50_000 - warnings.length + 1} more warnings left out`);
});

it("escapes and cuts users' text", () => {
  const nasty = `\u001b[2J\n\u202e${'x'.repeat(100_000)}`;
  const object = {
    ...stage({ selector: { matchLabels: { [nasty]: nasty } }, steps: [{ event: { type: nasty } }] }),
    metadata: { name: nasty },
  };
  const { status, warnings = [] } = decide('validate', object).response;
  const text = [status?.message, status?.details?.name, ...warnings].join('');
  expect(text).toContain('\\u001b[2J\\n\\u202e');
  expect(text).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  expect(text.length).toBeLessThan(2000);
});

it.each([
  ['a delete', { operation: 'DELETE' }],
  ['an unknown kind', { kind: { group: 'example.com', version: 'v1alpha1', kind: 'Stage' } }],
  ['an unknown version', { kind: { group: 'kwok.x-k8s.io', version: 'v2', kind: 'Stage' } }],
  ['an unknown subresource', { subResource: 'scale' }],
])('admits %s', async (_, change) => {
  const request = { ...review(stage({ weight: -1 })).request, ...change };
  expect((await admit('validate', request, { policy: STANDARD_POLICY })).response).toEqual({
    uid: request.uid,
    allowed: true,
  });
});

it('refuses with 500 on a bug, unless that could stop a cluster', async () => {
  const bug = new Error('a bug');
  const failing = (object: object, policy = STANDARD_POLICY) => {
    const sabotaged = Object.defineProperty(object, 'spec', {
      get() {
        throw bug;
      },
    });
    return admit('validate', review(sabotaged).request, { policy });
  };
  expect(await failing(stage({}))).toMatchObject({
    error: bug,
    response: { allowed: false, status: { code: 500 } },
  });
  const admitted = { error: bug, response: { allowed: true, warnings: [expect.stringContaining('bug')] } };
  expect(await failing(nodeConfiguredBy())).toMatchObject(admitted);
  expect(await failing(stage({}), { ...STANDARD_POLICY, warnOnly: true })).toMatchObject(admitted);
});
