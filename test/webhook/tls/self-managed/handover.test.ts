import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { DEFAULT_LIFETIMES } from '../../../../src/webhook/tls/names.ts';
import { alsoTrusting, newAuthority } from '../../../../src/webhook/tls/self-managed/authority.ts';
import { Handover } from '../../../../src/webhook/tls/self-managed/handover.ts';

const settings = { namespace: 'ns', now: () => Date.now(), ...DEFAULT_LIFETIMES };
const [old, stranger] = [await newAuthority(settings), await newAuthority(settings)];
const successor = alsoTrusting(stranger, old.trusted);

let served, handover;
beforeEach(() => {
  vi.useFakeTimers();
  served = [];
  handover = new Handover(2_000, (pair) => served.push(pair));
  handover.offer(old, false, Date.now());
});
afterEach(() => vi.useRealTimers());

describe('a leaf from another CA', () => {
  it('waits until that CA is published and has settled', () => {
    handover.offer(successor, false, Date.now());
    vi.advanceTimersByTime(60_000);
    expect(handover.offer(successor, true, Date.now())).toBe(Date.now() + 2_000);
    expect(served).toEqual([old.leaf]);
    vi.advanceTimersByTime(2_000);
    handover.offer(successor, true, Date.now());
    expect(served).toEqual([old.leaf, successor.leaf]);
  });

  it('is served at once if ours is no longer trusted', () => {
    handover.offer(stranger, true, Date.now());
    expect(served).toEqual([old.leaf, stranger.leaf]);
  });

  it('is served at once if ours has expired', () => {
    vi.setSystemTime(old.leaf.notAfter);
    handover.offer(successor, false, Date.now());
    expect(served).toEqual([old.leaf, successor.leaf]);
  });
});
