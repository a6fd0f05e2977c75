import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { hookActionRunning } from '../../../src/kinds/hook-action/example.ts';
import { stage } from '../../../src/kinds/stage/example.ts';
import { assertAnswered, mangledWrite } from '../../support/mangled.ts';
import { RawClient } from '../../support/raw-client.ts';
import { review } from '../../support/review.ts';
import { serve, type Served } from '../../support/stagedoor.ts';
import { eventually } from '../../support/wait.ts';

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
  ])('gets a 400 that says what is wrong: %#', async (body, problem) => {
    expect(await webhook.post('/validate', body)).toMatchObject({
      status: 400,
      body: { message: expect.stringContaining(problem) },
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

it('takes the null that Go writes for an empty list', async () => {
  const userInfo = { username: 'ada', groups: null, extra: { scopes: null } };
  expect((await webhook.post('/validate', changed({ userInfo }))).body.response.allowed).toBe(true);
});

it('logs a request that it rejects, without quoting it', async () => {
  const { body } = await webhook.post('/validate', '{"a": swordfish}');
  expect(body.message).toContain('swordfish');
  await webhook.post('/nowhere', sound);
  await expect.poll(() => webhook.logs().at(-1)).toMatchObject({ msg: 'rejected', status: 404 });
  expect(webhook.logs().at(-2)).toMatchObject({
    msg: 'rejected',
    status: 400,
    reason: 'the body is not JSON',
  });
  expect(webhook.output).not.toContain('swordfish');
});

it.each([
  ['a path that cannot be decoded', 'POST /%zz HTTP/1.1', 'no such route'],
  ['no Host header', 'POST /validate HTTP/1.1', 'the body is empty'],
  ['an unknown expectation', 'POST /validate HTTP/1.1\r\nExpect: more', 'an unknown Expect header'],
  ['a malformed content type', 'POST /validate HTTP/1.1\r\nContent-Type: ;', 'Unsupported Media Type'],
  ['an unknown method', 'FETCH /validate HTTP/1.1', 'HPE_INVALID_METHOD'],
  ['the method CONNECT', 'CONNECT localhost:1 HTTP/1.1', 'the method CONNECT'],
])('logs one line for a request with %s', async (_, head, reason) => {
  const [client, before] = [new RawClient(webhook), webhook.logs().length];
  client.send(`${head}\r\nConnection: close\r\n\r\n`);
  await client.closed;
  await expect
    .poll(() => webhook.logs().slice(before))
    .toMatchObject([{ msg: 'rejected', client: '127.0.0.1', reason: expect.stringContaining(reason) }]);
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
