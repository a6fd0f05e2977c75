import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Cache, type CacheOptions } from '../../../src/cluster/facts/cache.ts';
import { Patience } from '../../../src/cluster/facts/patience.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pass = (milliseconds = 0) => vi.advanceTimersByTimeAsync(milliseconds);
const after = (milliseconds: number, value: number) => () =>
  new Promise<number>((resolve) => setTimeout(resolve, milliseconds, value));

function cacheWith(options: Partial<CacheOptions<number>> = {}) {
  const failed = vi.fn();
  const cache = new Cache({ capacity: 100, refreshMs: 1000, trustMs: () => Infinity, failed, ...options });
  const patience = new Patience(200);
  const get = (key: string, load = after(0, -1)) => cache.get(key, patience.waiter(), load);

  /** One write that wants one fact: how long it waited, and what it then knew. */
  async function write(key: string, load: () => Promise<number>) {
    const waiter = patience.waiter();
    cache.get(key, waiter, load);
    const waited = waiter.wait().then(() => [performance.now() - waiter.since, cache.get(key, waiter, load)]);
    await pass(200);
    return waited;
  }
  return { cache, failed, get, write };
}

it('asks once for all who want an answer, and refreshes an old one in the background', async () => {
  const { get } = cacheWith();
  const load = vi.fn(after(0, 1));
  expect([get('a', load), get('a', load)]).toEqual([undefined, undefined]);
  await pass(500);
  expect([get('a', load), load.mock.calls.length]).toEqual([1, 1]);
  await pass(1000);
  expect(get('a', after(0, 2))).toBe(1);
  await pass();
  expect(get('a')).toBe(2);
});

it('reports a failure, and rests before it asks again', async () => {
  const { get, failed } = cacheWith();
  get('a', () => Promise.reject(new Error('down')));
  await pass();
  expect(failed).toHaveBeenCalledOnce();
  get('a', after(0, 1));
  await pass(5000);
  expect(get('a', after(0, 2))).toBeUndefined();
  await pass();
  expect(get('a')).toBe(2);
});

it('drops an answer that was on its way when the key was forgotten', async () => {
  const { cache, get } = cacheWith();
  get('a', after(10, 1));
  cache.forget('a');
  await pass(10);
  expect(get('a')).toBeUndefined();
});

it('keeps within its capacity, dropping what was used longest ago', async () => {
  const { get } = cacheWith({ weigh: (value) => value });
  for (const key of ['a', 'b', 'a', 'c']) {
    get(key, after(0, 40));
    await pass();
  }
  expect(['a', 'c', 'b'].map((key) => get(key))).toEqual([40, 40, undefined]);
});

it('holds only so many calls open to a silent server', () => {
  const { get } = cacheWith();
  const load = vi.fn(after(60_000, 1));
  for (let key = 0; key < 1000; key++) get(String(key), load);
  expect(load).toHaveBeenCalledTimes(32);
});

it('makes one write wait a little for a slow server, and the next ones not at all', async () => {
  const { write } = cacheWith();
  expect(await write('a', after(10, 1))).toEqual([10, 1]);
  expect(await write('b', after(5000, 1))).toEqual([200, undefined]);
  expect(await write('c', after(5000, 1))).toEqual([0, undefined]);
  // One answer in good time shows that it is worth waiting again.
  expect(await write('d', after(10, 1))).toEqual([0, undefined]);
  expect(await write('e', after(10, 1))).toEqual([10, 1]);
});
