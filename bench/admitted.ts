import assert from 'node:assert/strict';
import type { Served } from '../test/support/stagedoor.ts';

/** wrk reads no reply, so the server's own counts show that it judged every object and had no finding. */
export async function assertAllAdmitted(webhook: Served): Promise<void> {
  const counts = (await webhook.metrics()).match(/^stagedoor_reviews_total.*/gm) ?? ['no review was counted'];
  for (const count of counts) assert.match(count, /kind="[A-Z].*outcome="(allowed|patched)"/);
}
