import { expect, it } from 'vitest';
import { Turns } from '../../../src/cluster/facts/turns.ts';
import { sleep } from '../../support/wait.ts';

it('runs so many calls at once, in order, whether or not they fail', async () => {
  const turns = new Turns(2);
  const started: number[] = [];
  let [running, most] = [0, 0];
  const calls = [0, 1, 2, 3, 4, 5].map((index) =>
    turns.take(60_000, async () => {
      started.push(index);
      most = Math.max(most, ++running);
      await sleep(1);
      running--;
      if (index % 2 === 0) throw new Error('failed');
    }),
  );
  await Promise.allSettled(calls);
  expect({ started, most }).toEqual({ started: [0, 1, 2, 3, 4, 5], most: 2 });
});

it('gives up on a call whose turn does not come in time, and loses no turn by it', async () => {
  const turns = new Turns(1);
  let finish = () => {};
  const first = turns.take(60_000, () => new Promise<void>((resolve) => (finish = resolve)));
  await expect(turns.take(5, async () => 'late')).rejects.toThrow('timed out');
  finish();
  await first;
  expect(await turns.take(5, async () => 'next')).toBe('next');
});
