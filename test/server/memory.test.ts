import fs from 'node:fs';
import { expect, it } from 'vitest';
import { stage } from '../../src/kinds/stage/example.ts';
import { LIMITS } from '../../src/server/limits.ts';
import { peakMegabytes } from '../support/memory.ts';
import { RawClient } from '../support/raw-client.ts';
import { review } from '../support/review.ts';
import { ROOT, serve } from '../support/stagedoor.ts';
import { eventually } from '../support/wait.ts';

const manifests = fs.readFileSync(`${ROOT}/manifests/self-managed/stagedoor.yaml`, 'utf8');
const LIMIT_MIB = Number(/limits:\s+memory: (\d+)Mi/.exec(manifests)?.[1]);
const IMAGE_OPTIONS = /NODE_OPTIONS=(\S+)/.exec(fs.readFileSync(`${ROOT}/Dockerfile`, 'utf8'))?.[1];

const largest = (object: object) => Buffer.from(JSON.stringify(review(object)).padEnd(LIMITS.body));

it.runIf(process.platform === 'linux')(
  "takes fifty of the largest bodies at once within the Deployment's memory limit",
  async () => {
    // In a container, Node gives its heap half of the limit.
    const NODE_OPTIONS = `--max-old-space-size=${LIMIT_MIB / 2} ${IMAGE_OPTIONS}`;
    const webhook = await serve({ env: { NODE_OPTIONS } });
    const bodies = [
      largest(stage({ later: Array(660_000).fill({}) })),
      largest(stage({ next: { statusTemplate: '{{.}}'.repeat(333_000) } })),
      ...Array(48).fill(largest(stage({ later: 'a'.repeat(LIMITS.body - 1000) }))),
    ];
    const clients = bodies.map(() => new RawClient(webhook));
    for (const [index, client] of clients.entries()) {
      client.send(RawClient.head(LIMITS.body));
      client.send(bodies[index]);
    }
    // On a slow machine the last in line may run into the time limit, and be dropped.
    const isOver = ({ received, socket }: RawClient) => received !== '' || socket.destroyed;
    await eventually(() => clients.every(isOver), { timeout: 100_000 });
    expect(await webhook.metrics()).toMatch(/^stagedoor_reviews_total.*"allowed"/m);
    for (const { received } of clients) expect(received).toMatch(/^(HTTP\/1.1 (200|408)|$)/);
    expect(peakMegabytes(webhook) * 1e6).toBeLessThan(LIMIT_MIB * 2 ** 20);
    await webhook.stop();
  },
  120_000,
);
