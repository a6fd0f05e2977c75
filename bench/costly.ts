// Three of each costly object in flight, with the heap that a container of 512 MiB gives.
import assert from 'node:assert/strict';
import { COSTLY } from '../test/support/costly.ts';
import { watchMemory } from '../test/support/memory.ts';
import { review } from '../test/support/review.ts';
import { serve, type Served } from '../test/support/stagedoor.ts';
import { sleep } from '../test/support/wait.ts';
import { hookOf, numbered, reviewOf } from './objects.ts';
import { report } from './report.ts';

const IN_FLIGHT = 3;
const SMALL_HOOK = numbered(reviewOf(hookOf()), 1);

export async function costly(): Promise<void> {
  for (const [name, make] of Object.entries(COSTLY)) {
    const webhook = await serve({ env: { NODE_OPTIONS: '--max-old-space-size=256' } });
    const body = JSON.stringify(review(make()));
    await timed(webhook, SMALL_HOOK); // Not counted: it opens a connection, and runs cold code.
    const peakMegabytes = watchMemory(webhook);
    const answers = Promise.all(Array.from({ length: IN_FLIGHT }, () => timed(webhook, body)));
    const slowestSmall = await slowestSmallHookUntil(answers, webhook);
    const outcomes = new Set((await answers).map(({ response }) => outcomeOf(response)));
    console.log(`  ${name}: ${[...outcomes].join(', ')}`);
    report('  the slowest small hook meanwhile', slowestSmall, 'ms', { atMost: 300 });
    report('  all three answered', Math.max(...(await answers).map(({ ms }) => ms)) / 1000, 's', {
      atMost: 4.5,
    });
    report('  peak memory, with the worker', peakMegabytes(), 'MB', { atMost: 450 });
    await webhook.stop();
  }
}

async function timed(webhook: Served, body: string) {
  const started = performance.now();
  const reply = await webhook.post('/validate', body);
  assert.ok([200, 503].includes(reply.status), reply.body.message);
  return { response: reply.body.response, ms: performance.now() - started };
}

async function slowestSmallHookUntil(end: Promise<unknown>, webhook: Served): Promise<number> {
  let slowest = 0;
  do {
    const { response, ms } = await timed(webhook, SMALL_HOOK);
    assert.ok(response?.allowed);
    slowest = Math.max(slowest, ms);
  } while (!(await Promise.race([end, sleep(20)])));
  return slowest;
}

function outcomeOf(response): string {
  if (!response) return 'HTTP 503';
  if (response.allowed) return 'admitted';
  return /past the .*?limit of \S+ \w+/.exec(response.status.message)?.[0] ?? 'refused';
}
