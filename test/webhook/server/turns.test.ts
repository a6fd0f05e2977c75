// How reviews share the worker, and what becomes of them when it or the cluster is slow.
import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { STANDARD_POLICY } from '../../../src/admission/policy.ts';
import { declaredRules } from '../../../src/core/finding.ts';
import { hook } from '../../../src/kinds/execution-hook/example.ts';
import { stage } from '../../../src/kinds/stage/example.ts';
import { Unavailable } from '../../../src/kubernetes/facts.ts';
import { readCrd } from '../../../src/kubernetes/schema/from-crd.ts';
import { LIMITS, MIB } from '../../../src/webhook/server/limits.ts';
import { hookOfPods } from '../../support/costly.ts';
import { RawClient } from '../../support/raw-client.ts';
import { review } from '../../support/review.ts';
import { eventually } from '../../support/wait.ts';
import { type InProcess, startWebhook } from '../../support/webhook.ts';

const LARGE = LIMITS.smallBody + 1;

let lastStarted: ChildProcess;
subscribe('child_process', (started) => (lastStarted = (started as { process: ChildProcess }).process));

function from(username: string, object: object = hook(), size = LARGE): string {
  const body = review(object);
  body.request.userInfo = { username, groups: [] };
  return JSON.stringify(body).padEnd(size);
}

async function start(...args: Parameters<typeof startWebhook>) {
  const webhook = await startWebhook(...args);
  onTestFinished(webhook.stop);
  return webhook;
}

/** A cluster that allows everything, and knows only the facts that are given. */
function clusterWith({ facts = {}, learnMore = async () => false, review = async () => true }) {
  const all = new Proxy(facts, { get: (known, name) => known[name] ?? (() => undefined) });
  const stages = { refresh: async () => {}, latest: Buffer.from('{"metadata":{},"items":[]}') };
  return { cluster: { review, stages, facts: { lookUp: () => ({ facts: all, learnMore }) } } };
}

/** Starts the worker and freezes it, so that whatever comes next has to wait. */
async function frozenWorker(webhook: InProcess): Promise<ChildProcess> {
  await eventually(async () => (await webhook.post('/mutate', from('first'))).status === 200);
  const worker = lastStarted;
  worker.kill('SIGSTOP');
  onTestFinished(() => void worker.kill('SIGCONT'));
  webhook.logged.length = 0;
  return worker;
}

const untilMetric = (webhook: InProcess, line: string) =>
  eventually(async () => (await webhook.metrics()).includes(`\n${line}\n`));
const untilQueued = (webhook: InProcess, length: number) =>
  untilMetric(webhook, `stagedoor_worker_queue_length ${length}`);
const usersIn = ({ logged }: InProcess, msg: string) =>
  logged.filter((line) => line.msg === msg).map(({ user }) => user);

it('takes turns by requester, whom no name in the object can imitate', async () => {
  const webhook = await start();
  const worker = await frozenWorker(webhook);
  const posing = (index: number) => hook({ later: { userInfo: { username: `other-${index}` } } });
  const replies = [0, 1, 2, 3].map((index) => webhook.post('/validate', from('flood', posing(index))));
  await untilQueued(webhook, 3);
  replies.push(webhook.post('/validate', from('calm')));
  await untilQueued(webhook, 4);
  worker.kill('SIGCONT');
  await Promise.all(replies);
  expect(usersIn(webhook, 'allowed')).toEqual(['flood', 'calm', 'flood', 'flood', 'flood']);
});

it('compares a Stage only when no review waits', async () => {
  const webhook = await start({}, clusterWith({}));
  const worker = await frozenWorker(webhook);
  const replies = [];
  for (const body of [from('first'), from('comparing', stage({}), 0), from('second'), from('second')]) {
    replies.push(webhook.post('/validate', body));
    if (replies.length === 1) await untilMetric(webhook, 'stagedoor_worker_wait_seconds_count 2');
    else await untilQueued(webhook, replies.length - 1);
  }
  worker.kill('SIGCONT');
  await Promise.all(replies);
  expect(usersIn(webhook, 'allowed')).toEqual(['first', 'second', 'second', 'comparing']);
});

it('compares nothing if the policy turns every such rule off', async () => {
  const ids = [...declaredRules().keys()].filter((id) => id.startsWith('simulate/'));
  const policy = { ...STANDARD_POLICY, rules: new Map(ids.map((id) => [id, 'off' as const])) };
  const webhook = await start({}, { ...clusterWith({}), policy });
  expect((await webhook.post('/validate', from('a', stage({}), 0))).body.response.allowed).toBe(true);
  expect(await webhook.metrics()).toContain('stagedoor_worker_wait_seconds_count 0');
});

it.each(['hangs', 'is killed'])(
  'admits a Stage with one warning if the worker %s in its comparison',
  async (fate) => {
    const webhook = await start(fate === 'hangs' ? { comparison: 100 } : {}, clusterWith({}));
    const worker = await frozenWorker(webhook);
    const reply = webhook.post('/validate', from('a', stage({}), 0));
    await untilMetric(webhook, 'stagedoor_worker_wait_seconds_count 2');
    if (fate === 'is killed') worker.kill('SIGKILL');
    expect((await reply).body.response).toMatchObject({
      allowed: true,
      warnings: [expect.stringMatching(/worker.*\[simulate\/not-compared\]$/)],
    });
  },
);

it('makes room in the backlog at the cost of the requester who holds the most', async () => {
  const webhook = await start({ backlog: 3 * MIB });
  const worker = await frozenWorker(webhook);
  const replies = [0, 1].map(() => webhook.post('/validate', from('calm')));
  await untilQueued(webhook, 1);
  replies.push(...[0, 1, 2, 3].map(() => webhook.post('/validate', from('flood', hook(), MIB))));
  await untilQueued(webhook, 5);
  worker.kill('SIGCONT');
  await Promise.all(replies);
  expect(new Set(usersIn(webhook, 'unavailable'))).toEqual(new Set(['flood']));
});

it('spends no turn and no access review on a caller who has gone', async () => {
  const [hasHookAction, accessReview] = [vi.fn(() => true), vi.fn(async () => true)];
  const webhook = await start({}, clusterWith({ facts: { hasHookAction }, review: accessReview }));
  const worker = await frozenWorker(webhook);
  const clients = [0, 1, 2].map(() => new RawClient(webhook));
  for (const client of clients) client.send(RawClient.head(LARGE) + from('gone'));
  await untilQueued(webhook, 2);
  await Promise.all(clients.map(({ socket, closed }) => socket.end() && closed));
  await webhook.post('/mutate', review(hook()));
  worker.kill('SIGCONT');
  await eventually(() => webhook.logged.filter(({ status }) => status === 408).length === 3);
  // The first had begun when its caller left.
  expect(hasHookAction).toHaveBeenCalledOnce();
  expect(accessReview).not.toHaveBeenCalled();
});

it.each(['review', 'learnMore'])('is free for others while one review waits for %s', async (call) => {
  let release: ((answer: boolean) => void) | undefined;
  const usual = call === 'review';
  const slowOnce = async () => (release ? usual : new Promise<boolean>((resolve) => (release = resolve)));
  const webhook = await start({}, clusterWith({ [call]: slowOnce }));
  const slow = webhook.post('/validate', from('slow'));
  await eventually(() => release !== undefined);
  expect((await webhook.post('/validate', from('other'))).body.response.allowed).toBe(true);
  release!(true);
  expect((await slow).body.response.allowed).toBe(true);
});

it('asks for a permission once when a small review outgrows the fast path', async () => {
  const accessReview = vi.fn(async () => false);
  const webhook = await start({}, clusterWith({ review: accessReview }));
  const object = hookOfPods(1, ...Array(1500).fill({ podName: 'A' }));
  expect((await webhook.post('/validate', from('some', object, 0))).body.response.status.code).toBe(403);
  await untilMetric(webhook, 'stagedoor_worker_wait_seconds_count 1');
  const asked = accessReview.mock.calls.map((call) => JSON.stringify(call.slice(0, 2)));
  expect(asked).toEqual([...new Set(asked)]);
});

describe('HTTP 503, a log line and a new worker', () => {
  it('follow a worker that hangs, for the review in it and for those behind it', async () => {
    const webhook = await start({ deadline: 1000 });
    const worker = await frozenWorker(webhook);
    const replies = await Promise.all(['a', 'b'].map((user) => webhook.post('/validate', from(user))));
    expect(replies.map(({ status }) => status)).toContain(503);
    expect(JSON.stringify(replies.map(({ body }) => body))).not.toContain('too-costly');
    expect(webhook.logged).toContainEqual(expect.objectContaining({ msg: 'unavailable', level: 40 }));
    await eventually(() => worker.signalCode === 'SIGKILL');
    expect(await webhook.metrics()).toMatch(/stagedoor_worker_restarts_total\{reason="time"\} [1-9]/);
    await eventually(async () => (await webhook.post('/validate', from('a'))).status === 200);
  });

  it('follow a worker that is killed, for the review in it alone', async () => {
    const webhook = await start();
    const worker = await frozenWorker(webhook);
    const replies = ['a', 'b'].map((user) => webhook.post('/validate', from(user)));
    await untilQueued(webhook, 1);
    worker.kill('SIGKILL');
    expect((await Promise.all(replies)).map(({ status }) => status).sort()).toEqual([200, 503]);
    expect(webhook.logged).toContainEqual(
      expect.objectContaining({ msg: 'unavailable', reason: expect.stringContaining('SIGKILL') }),
    );
    await untilMetric(webhook, 'stagedoor_worker_restarts_total{reason="exit"} 1');
  });
});

it.each([0, LARGE])(
  'fails the call if a schema does not come, unless only metadata changes (%i)',
  async (size) => {
    const learnMore = async ({ bestEffort }) => {
      if (bestEffort) return false;
      throw new Unavailable('no schema');
    };
    const webhook = await start({}, clusterWith({ learnMore }));
    const reply = await webhook.post('/validate', from('a', stage({}), size));
    expect(reply).toMatchObject({ status: 503, body: { kind: 'Status', message: 'no schema' } });
    expect(usersIn(webhook, 'unavailable')).toEqual(['a']);
    const update = JSON.stringify(review(stage({}), { oldObject: stage({}) })).padEnd(size);
    expect((await webhook.post('/validate', update)).body.response.allowed).toBe(true);
  },
);

function widgetWith(deep: object) {
  const status = { type: 'object', properties: { size: { type: 'integer' }, deep } };
  const schema = { openAPIV3Schema: { type: 'object', properties: { status } } };
  const versions = [{ name: 'v1', schema, subresources: { status: {} } }];
  const names = { kind: 'Widget', plural: 'widgets' };
  const [widget] = readCrd({ spec: { group: 'example.com', names, versions } });
  const discovery = { groups: new Map([['example.com', [widget]]]), incomplete: new Set() };
  return clusterWith({ facts: { discovery: () => discovery, resourceOf: () => widget } });
}

const WRONG_SIZE = stage({
  resourceRef: { apiGroup: 'example.com/v1', kind: 'Widget' },
  steps: undefined,
  next: { statusTemplate: 'size: large' },
});

it('judges a large Stage by a CRD of any depth, as it does a small one', async () => {
  let deep: object = { type: 'string' };
  for (let depth = 0; depth < 1800; depth++) deep = { type: 'object', properties: { a: deep } };
  const webhook = await start({}, widgetWith(deep));
  const [small, large] = await Promise.all(
    [0, LARGE].map((size) => webhook.post('/validate', from('a', WRONG_SIZE, size))),
  );
  expect(large.body.response.status.message).toContain('size');
  expect(large.body.response.status).toEqual(small.body.response.status);
});

it('fails only the call if a fact cannot be sent to the worker', async () => {
  const webhook = await start({}, widgetWith({ type: 'string', default: Symbol('no copy') }));
  expect((await webhook.post('/validate', from('a', WRONG_SIZE))).status).toBe(503);
  expect((await webhook.post('/validate', from('a'))).status).toBe(200);
});
