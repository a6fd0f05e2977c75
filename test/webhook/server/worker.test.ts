// Large and costly reviews, which are judged in the worker process.
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { hook, hookSelecting } from '../../../src/kinds/execution-hook/example.ts';
import { stage } from '../../../src/kinds/stage/example.ts';
import { LIMITS, MIB } from '../../../src/webhook/server/limits.ts';
import { COSTLY, hookOfPods } from '../../support/costly.ts';
import { RawClient } from '../../support/raw-client.ts';
import { operationsIn, review, type WriteOptions } from '../../support/review.ts';
import { sleep } from '../../support/wait.ts';
import { type InProcess, startWebhook } from '../../support/webhook.ts';

const EMPTY_EXPRESSIONS = COSTLY['640,000 empty matchExpressions']();
const padded = (object: object, size = LIMITS.smallBody + 1) => JSON.stringify(review(object)).padEnd(size);
const withoutFinalizer = (object): [object, WriteOptions] => [
  object,
  { oldObject: { ...object, metadata: { ...object.metadata, finalizers: ['example.com/a'] } } },
];

async function validate(to: InProcess, object: object, options?: WriteOptions) {
  return (await to.post('/validate', review(object, options))).body.response;
}

async function startForTest(...args: Parameters<typeof startWebhook>) {
  const webhook = await startWebhook(...args);
  onTestFinished(webhook.stop);
  return webhook;
}

describe('with the usual limits', () => {
  let webhook: InProcess;
  beforeAll(async () => void (webhook = await startWebhook()));
  afterAll(() => webhook.stop());

  it.each([
    ['/validate', stage({ weight: -1, selector: null })],
    ['/mutate', hook()],
    ['/validate', { apiVersion: 'v1', kind: 'Other' }],
  ])('gives the same answer at %s as the main thread (%#)', async (route, object) => {
    const body = padded(object);
    expect((await webhook.post(route, body)).body).toEqual((await webhook.post(route, body.trim())).body);
  });

  it('rejects a large body that is no review', async () => {
    const { status, body } = await webhook.post('/validate', '{'.padEnd(100_000));
    expect([status, body.message]).toEqual([400, expect.stringContaining('the body is not JSON: ')]);
  });

  it('judges an update of two 3 MiB objects', async () => {
    const oldObject = hookOfPods(130_000, { podName: 'Old' });
    const object = hookOfPods(130_000, { podName: 'Old' }, { podName: 'New' });
    expect(JSON.stringify(object).length).toBeGreaterThan(3_000_000);
    const { status, warnings } = await validate(webhook, object, { oldObject });
    expect(status.details.causes).toMatchObject([{ field: expect.stringContaining('[130001]') }]);
    expect(warnings).toEqual([expect.stringContaining('[130000]')]);
    const { body } = await webhook.post('/mutate', review(object, { oldObject }));
    expect(operationsIn(body.response)).toMatchObject([{ value: 'NamesList' }]);
  });

  it('finishes a small review that outgrew the fast path', async () => {
    const object = hookSelecting({ matchExpressions: Array(20_000).fill({}) });
    expect(JSON.stringify(review(object)).length).toBeLessThan(LIMITS.smallBody);
    expect((await validate(webhook, object)).status.message).toContain('39950 more errors left out');
  });

  it('names the budget that an object goes past, and answers a small review meanwhile', async () => {
    const costly = validate(webhook, EMPTY_EXPRESSIONS);
    expect(await Promise.race([costly, validate(webhook, hook())])).toMatchObject({ allowed: true });
    expect((await costly).status.message).toMatch(/the limit of [\d,]+ steps.*\[object\/too-costly\]/);
  });

  it('lets the costliest object that can be stored lose its finalizer', async () => {
    const object = hookSelecting({ matchExpressions: Array(1_000_000).fill({}) });
    expect(await validate(webhook, ...withoutFinalizer(object))).toMatchObject({
      allowed: true,
      warnings: [expect.stringContaining('[object/too-costly]')],
    });
  });

  it.each([
    ['an unknown field', 'later', true],
    ['a malformed field', 'weight', false],
  ])('answers very deep JSON in %s', async (_, field, allowed) => {
    const object = stage({ [field]: 'DEEP' });
    const deepened = (oldObject: object) =>
      JSON.stringify(review(object, { oldObject })).replaceAll(
        '"DEEP"',
        '['.repeat(200_000) + ']'.repeat(200_000),
      );
    expect((await webhook.post('/mutate', deepened(stage({})))).body.response.allowed).toBe(true);
    expect((await webhook.post('/validate', deepened(stage({})))).body.response.allowed).toBe(allowed);
    expect((await webhook.post('/validate', deepened(object))).body.response.allowed).toBe(true);
  });
});

it('fails the call past the heap limit, and goes on with a new worker', async () => {
  const webhook = await startForTest({ workerHeap: 80 * MIB });
  for (const object of [EMPTY_EXPRESSIONS, stage({ later: Array(3_000_000).fill({}) })]) {
    expect(await webhook.post('/validate', review(object))).toMatchObject({
      status: 503,
      body: { message: expect.stringContaining('memory limit of 80 MiB') },
    });
  }
  expect(await webhook.metrics()).toContain('stagedoor_worker_restarts_total{reason="memory"} 2');
  expect((await webhook.post('/validate', padded(hook()))).body.response.allowed).toBe(true);
});

it('finishes a review in the worker before it shuts down', async () => {
  let stopped: Promise<void> | undefined;
  const facts = { lookUp: () => ({ facts: { hasHookAction: () => true }, learnMore: async () => false }) };
  const stopAndAllow = async () => {
    stopped = webhook.stop();
    return sleep(200, true);
  };
  const webhook = await startWebhook({}, { cluster: { facts, review: stopAndAllow } });
  expect((await webhook.post('/validate', padded(hook()))).body.response.allowed).toBe(true);
  await stopped;
});

it('fails the call if the worker cannot start, and still answers small reviews', async () => {
  const webhook = await startForTest({}, { workerFile: '/nonexistent.js' });
  expect((await webhook.post('/validate', padded(hook()))).status).toBe(503);
  expect((await validate(webhook, hook())).allowed).toBe(true);
});

it('keeps no review waiting for clients that stall or hang up', async () => {
  const webhook = await startForTest({ body: MIB, backlog: 2 * MIB });
  const large = padded(hook(), MIB);
  const stall = async (sent: string) => {
    const client = new RawClient(webhook);
    await new Promise((written) => client.socket.write(RawClient.head(MIB) + sent, written));
    onTestFinished(() => void client.socket.destroy());
    return client;
  };
  const stalled = await stall(large.slice(0, -1));
  for (const sent of ['', '', large.slice(0, -1)]) await stall(sent);
  (await stall(`${large}${RawClient.head(MIB)}${large}${RawClient.head(MIB)}{`)).socket.destroy();
  await expect
    .poll(async () => (await webhook.post('/validate', large)).status, { timeout: 30_000 })
    .toBe(200);

  stalled.send(' ');
  expect(await stalled.reply()).toMatch(
    /^HTTP\/1.1 503.*retry-after: 1.*the limit of 2 MiB of waiting reviews/s,
  );
});
