import { expect, it } from 'vitest';
import { stage } from '../../../src/kinds/stage/example.ts';
import { RawClient } from '../../support/raw-client.ts';
import { review } from '../../support/review.ts';
import { serve } from '../../support/stagedoor.ts';
import { eventually } from '../../support/wait.ts';

const BODY = JSON.stringify(review(stage({})));

it('on SIGTERM turns unready, serves on, finishes what is in flight, and exits 0', async () => {
  const webhook = await serve({ args: ['--shutdown-delay=2'] });
  const [idle, busy, slow] = [new RawClient(webhook), new RawClient(webhook), new RawClient(webhook)];
  const unused = new RawClient(webhook);
  for (const client of [idle, busy, slow]) expect(await client.post(BODY)).toMatch(/connection: keep-alive/i);
  slow.send(RawClient.head(BODY.length) + BODY.slice(0, 10));

  webhook.child.kill('SIGTERM');
  await eventually(async () => (await webhook.probe('/readyz')).status === 503, { interval: 5 });
  expect((await webhook.probe('/healthz')).status).toBe(200);
  for (const client of [busy, new RawClient(webhook)]) {
    expect(await client.post(BODY)).toMatch(/connection: close.*"allowed":true/is);
  }

  await Promise.all([idle.closed, unused.closed]);
  slow.send(BODY.slice(10));
  expect(await slow.reply()).toContain('"allowed":true');
  expect(await webhook.exited).toBe(0);
});

it('does not make Ctrl-C wait for the delay', async () => {
  const webhook = await serve({ args: ['--shutdown-delay=3600'] });
  expect(await webhook.stop('SIGINT')).toBe(0);
});
