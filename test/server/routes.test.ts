import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { hookNaming } from '../../src/kinds/execution-hook/example.ts';
import { hookActionRunning } from '../../src/kinds/hook-action/example.ts';
import { stage } from '../../src/kinds/stage/example.ts';
import { assertAnswered, mangledWrite } from '../support/mangled.ts';
import { review } from '../support/review.ts';
import { serve, type Served } from '../support/stagedoor.ts';
import { eventually } from '../support/wait.ts';

let webhook: Served;
beforeAll(async () => void (webhook = await serve()));
afterAll(() => webhook.stop());

const sound = review(stage({}));
const changed = (request: object) => ({ ...sound, request: { ...sound.request, ...request } });

describe('a body that is no AdmissionReview', () => {
  it.each([
    ['', 'the body is empty'],
    ['{"a":', 'the body is not JSON'],
    ['[]', 'body: expected object'],
    [stage({}), 'request: expected object'],
    [{ ...sound, apiVersion: 'admission.k8s.io/v1beta1' }, 'apiVersion: expected "admission.k8s.io/v1"'],
    [changed({ uid: undefined }), 'request.uid: expected string'],
    [changed({ operation: 'PUT' }), 'request.operation'],
    [changed({ object: null }), 'request.object: CREATE needs one'],
  ])('gets a 400 that says what is wrong: %#', async (body, fault) => {
    expect(await webhook.post('/validate', body)).toMatchObject({
      status: 400,
      body: { message: expect.stringContaining(fault) },
    });
  });
});

it('points a stray request at the routes', async () => {
  expect(await webhook.post('/', sound)).toMatchObject({
    status: 404,
    body: { message: expect.stringContaining('/validate') },
  });
});

it('reads a review saved with a byte order mark', async () => {
  const { body } = await webhook.post('/validate?timeout=5s', `\ufeff${JSON.stringify(sound)}`);
  expect(body).toEqual({
    apiVersion: sound.apiVersion,
    kind: sound.kind,
    response: { uid: sound.request.uid, allowed: true },
  });
});

it('judges an update of two 3 MiB objects', async () => {
  const pods = Array.from({ length: 130_000 }, (_, index) => ({ podName: `pod-${index + 100_000}` }));
  const [oldObject, object] = [hookNaming(), hookNaming()];
  oldObject.spec.podSelection.podContainerNamesList = [...pods, { podName: 'Old' }];
  object.spec.podSelection.podContainerNamesList = [...pods, { podName: 'Old' }, { podName: 'New' }];
  expect(JSON.stringify(object).length).toBeGreaterThan(3_000_000);
  const { response } = (await webhook.post('/validate', review(object, { oldObject }))).body;
  expect(response.status.details.causes).toMatchObject([{ field: expect.stringContaining('[130001]') }]);
  expect(response.warnings).toEqual([expect.stringContaining('[130000]')]);
});

it.each([
  ['an unknown field', 'later', true],
  ['a malformed field', 'weight', false],
])('answers very deep JSON in %s', async (_, field, allowed) => {
  const deep = '['.repeat(200_000) + ']'.repeat(200_000);
  const body = JSON.stringify(review(stage({ [field]: 'DEEP' }), { oldObject: stage({}) })).replace(
    '"DEEP"',
    deep,
  );
  expect((await webhook.post('/mutate', body)).body.response.allowed).toBe(true);
  expect((await webhook.post('/validate', body)).body.response.allowed).toBe(allowed);
});

it('refuses a body of millions of values, but not one of as many commas in a string', async () => {
  const post = (later: unknown) => webhook.post('/validate', review(stage({ later })));
  expect(await post(Array(700_000).fill({}))).toMatchObject({
    status: 413,
    body: { message: expect.stringContaining('2 million') },
  });
  expect((await post(`\\"${','.repeat(2_100_000)}\\`)).body.response.allowed).toBe(true);
});

it('answers generated and mangled reviews, with patches that apply', async () => {
  await fc.assert(
    fc.asyncProperty(mangledWrite, (write) => assertAnswered(write, webhook.post)),
    { numRuns: 500 },
  );
});

it("logs a refusal with its uid, and nothing of the object's body or of an ordinary admission", async () => {
  const admitted = review(hookActionRunning('sync'));
  const refused = review({
    ...hookActionRunning('login hunter2'),
    timeoutSeconds: -1,
    metadata: { name: 'a\u001b\u009b\n' },
  });
  for (const sent of [admitted, refused]) await webhook.post('/validate', sent);
  const line = await eventually(() => webhook.logs().find(({ uid }) => uid === refused.request.uid) ?? false);
  expect(line).toMatchObject({
    msg: 'refused',
    name: 'a\\u001b\\u009b\\n',
    user: 'admin',
    rules: ['hook-action/timeout', 'hook-action/shell-syntax'],
  });
  expect(webhook.output).not.toContain('hunter2');
  expect(webhook.output).not.toContain(admitted.request.uid);
});
