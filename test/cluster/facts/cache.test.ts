import { expect, it, vi } from 'vitest';
import { FactCache } from '../../../src/cluster/facts/cache.ts';
import { CachedFacts } from '../../../src/cluster/facts/cached-facts.ts';
import { eventually } from '../../support/wait.ts';

const never = () => new Promise(() => {});

function cacheWith(options = {}) {
  const failed = vi.fn();
  const cache = new FactCache({ max: 100, ttl: 0, ...options }, failed);
  const peek = (key, load = never) => cache.get(key, load, []);
  async function learn(key, load) {
    const misses = [];
    cache.get(key, load, misses);
    await Promise.all(misses);
    return cache.get(key, load, []);
  }
  return { cache, failed, peek, learn };
}

it('loads once for all who want an answer', async () => {
  const { learn } = cacheWith();
  const load = vi.fn(async () => false);
  expect(await Promise.all([learn('a', load), learn('a', load)])).toEqual([false, false]);
  expect(load).toHaveBeenCalledOnce();
});

it.each([
  [true, 1],
  [false, undefined],
])('with allowStale %s, gives %s while a stale answer loads again', async (allowStale, meanwhile) => {
  const { peek, learn } = cacheWith({ ttl: 100, allowStale });
  await learn('a', async () => 1);
  const reload = vi.fn(never);
  await eventually(() => {
    peek('a', reload);
    expect(reload).toHaveBeenCalledOnce();
  });
  expect(peek('a')).toBe(meanwhile);
});

it('reports a failure, and does not call again at once', async () => {
  const { learn, failed } = cacheWith();
  const load = vi.fn(() => Promise.reject(new Error('down')));
  expect([await learn('a', load), await learn('a', load)]).toEqual([undefined, undefined]);
  expect([load.mock.calls.length, failed.mock.calls.length]).toEqual([1, 1]);
});

it.each(['a', undefined])('drops an answer that was on its way when %s was invalidated', async (key) => {
  const { cache, peek, learn } = cacheWith();
  peek('a', async () => 'old');
  cache.invalidate(key);
  expect(await learn('a', async () => 'new')).toBe('new');
});

it('keeps within its bytes, dropping what was used longest ago', async () => {
  const { peek, learn } = cacheWith({ bytes: { max: 100, of: (value) => value } });
  for (const key of ['a', 'b', 'a', 'c']) await learn(key, async () => 40);
  expect(['a', 'c', 'b'].map((key) => peek(key))).toEqual([40, 40, undefined]);
});

it('holds only so many calls open to a silent server', () => {
  const { peek } = cacheWith();
  const load = vi.fn(never);
  for (let key = 0; key < 1000; key++) peek(String(key), load);
  expect(load).toHaveBeenCalledTimes(32);
});

it('makes one write wait for a silent server, and the next ones only after an answer in time', async () => {
  const cluster = {
    get: ({ name }) =>
      name === 'silent' ? never() : Promise.resolve({ metadata: { resourceVersion: '1' } }),
  };
  const source = new CachedFacts(cluster, { failed() {}, live: true });
  async function write(name) {
    const { facts, learnMore } = source.lookUp();
    facts.hasHookAction('default', name);
    const waited = await learnMore();
    await new Promise(setImmediate);
    return [waited, waited ? facts.hasHookAction('default', name) : undefined];
  }
  expect(await write('quick')).toEqual([true, true]);
  expect(await write('silent')).toEqual([true, undefined]);
  expect(await write('silent')).toEqual([false, undefined]);
  expect(await write('quick')).toEqual([false, undefined]);
  expect(await write('quick')).toEqual([true, true]);
});
