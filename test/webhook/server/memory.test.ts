import fs from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { stage } from '../../../src/kinds/stage/example.ts';
import { LIMITS, MIB } from '../../../src/webhook/server/limits.ts';
import { watchMemory } from '../../support/memory.ts';
import { RawClient } from '../../support/raw-client.ts';
import { review } from '../../support/review.ts';
import { ROOT, serve, type Served } from '../../support/stagedoor.ts';
import { eventually } from '../../support/wait.ts';

const manifests = fs.readFileSync(`${ROOT}/manifests/self-managed/stagedoor.yaml`, 'utf8');
const LIMIT_MIB = Number(/limits:\s+memory: (\d+)Mi/.exec(manifests)?.[1]);

async function inContainer(work: (webhook: Served) => Promise<void>): Promise<void> {
  // There, Node gives its heap half of the limit.
  const webhook = await serve({ env: { NODE_OPTIONS: `--max-old-space-size=${LIMIT_MIB / 2}` } });
  onTestFinished(() => webhook.stop());
  const peakMegabytes = watchMemory(webhook);
  await work(webhook);
  expect(peakMegabytes() * 1e6).toBeLessThan(LIMIT_MIB * MIB);
}

/** A request that gets no answer fails the test. */
async function send(webhook: Served, body: Buffer): Promise<string> {
  const client = new RawClient(webhook);
  client.send(RawClient.head(body.length));
  client.send(body);
  return client.reply().finally(() => client.socket.destroy());
}

it.runIf(process.platform === 'linux')(
  "answers each of fifty of the largest bodies, sent at once, within the Deployment's memory limit",
  () =>
    inContainer(async (webhook) => {
      const body = Buffer.from(JSON.stringify(review(stage({ later: 'a'.repeat(LIMITS.body - 1000) }))));
      const replies = await Promise.all(Array.from({ length: 50 }, () => send(webhook, body)));
      const turnedAway = replies.filter((reply) => !reply.includes('"allowed":true'));
      // On a slow machine, some run out of time while they wait.
      for (const reply of turnedAway) expect(reply).toMatch(/^HTTP\/1.1 503.*(waiting reviews|worker)/s);
      const overBacklog = turnedAway.filter((reply) => reply.includes('limit of 64 MiB of waiting reviews'));
      expect(overBacklog).not.toEqual([]);
      // As many as the backlog holds are let in, and it is empty again afterwards.
      expect(replies.length - overBacklog.length).toBeGreaterThanOrEqual(LIMITS.backlog / LIMITS.body);
      await eventually(async () => (await send(webhook, body)).includes('"allowed":true'));
    }),
  120_000,
);

it.runIf(process.platform === 'linux')('stays within it for bodies that no JSON parser could hold', () =>
  inContainer(async (webhook) => {
    const bodies = ['['.repeat(LIMITS.body), `[${'{},'.repeat(LIMITS.body / 3 - 1)}1]`];
    for (const reply of await Promise.all(bodies.map((body) => send(webhook, Buffer.from(body))))) {
      expect(reply).toMatch(/^HTTP\/1.1 503.*stagedoor's worker/s);
    }
  }),
);

it('holds a body that comes byte by byte within a heap of 64 MB', async () => {
  const webhook = await serve({ env: { NODE_OPTIONS: '--max-old-space-size=64' } });
  onTestFinished(() => webhook.stop());
  const body = JSON.stringify(review(stage({ later: 'a'.repeat(500_000) })));
  const client = new RawClient(webhook);
  client.send('POST /validate HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n');
  client.send(`${body.replace(/./g, '1\r\n$&\r\n')}0\r\n\r\n`);
  expect(await client.reply()).toContain('"allowed":true');
});
