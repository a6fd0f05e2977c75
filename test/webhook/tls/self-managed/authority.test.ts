import { afterEach, describe, expect, it, vi } from 'vitest';
import { hostsOf } from '../../../../src/webhook/tls/hosts.ts';
import { isSignedBy, leafOf } from '../../../../src/webhook/tls/key-pair.ts';
import { DEFAULT_LIFETIMES } from '../../../../src/webhook/tls/names.ts';
import {
  checkLifetimes,
  newAuthority,
  nextStep,
} from '../../../../src/webhook/tls/self-managed/authority.ts';
import {
  readAuthority,
  storedSecret,
  writeAuthority,
} from '../../../../src/webhook/tls/self-managed/secret.ts';

const DEFAULTS = { namespace: 'ns', now: () => Date.now(), ...DEFAULT_LIFETIMES };
const throughSecret = (authority) =>
  readAuthority(storedSecret.parse(JSON.parse(JSON.stringify(writeAuthority(authority)))), Date.now());

/** Takes each step when it is due, for some CA lifetimes, and gives each state with when it began. */
async function live(settings, caLifetimes, isPublished = true, first = undefined) {
  const end = Date.now() + caLifetimes * settings.caLifetime * 1000;
  const history = [{ at: Date.now(), done: 'began', state: first ?? (await newAuthority(settings)) }];
  while (true) {
    const step = nextStep(history.at(-1).state, settings, isPublished);
    if (step.at > end) return history;
    vi.setSystemTime(Math.max(Math.ceil(step.at), Date.now()));
    history.push({ at: Date.now(), done: step.done, state: throughSecret(await step.take()) });
  }
}

afterEach(() => vi.useRealTimers());

describe('the life of an authority', () => {
  it.each([
    ['the defaults', DEFAULTS],
    ['the shortest CA allowed', { ...DEFAULTS, caLifetime: 60, leafLifetime: 45, overlap: 10 }],
    ['a leaf that would outlive its CA', { ...DEFAULTS, caLifetime: 600, leafLifetime: 9000, overlap: 10 }],
  ])('with %s, a leaf works for a whole overlap on either side of its time', async (_, settings) => {
    const history = await live(settings, 1.5);
    const overlap = settings.overlap * 1000;
    const end = (index) => history[index + 1]?.at ?? Date.now();
    expect(history.filter(({ done }) => done === 'dropped the old CA').length).toBeGreaterThanOrEqual(2);

    for (const [index, { at, state }] of history.entries()) {
      expect(state.leaf.notAfter.getTime()).toBeGreaterThanOrEqual(end(index) + overlap);
      // Later bundles meet a replica that lags, and earlier ones an API server that does.
      const nearby = history.filter(
        (other, place) => other.at < end(index) + overlap && end(place) > at - overlap,
      );
      for (const other of nearby) {
        expect(other.state.trusted.some((ca) => isSignedBy(leafOf(state.leaf.cert), ca))).toBe(true);
      }
    }
  });

  it.each([1.5, 0.5, 0.01])(
    'switches halfway to the end of a CA that has %d overlaps left',
    async (overlaps) => {
      const old = await newAuthority({ ...DEFAULTS, caLifetime: overlaps * DEFAULTS.overlap });
      const history = await live(DEFAULTS, 0.001, true, old);
      const { at } = history.find(({ done }) => done === 'switched to the new CA');
      const left = (old.signer.notAfter.getTime() - at) / 1000;
      expect(left / (overlaps * DEFAULTS.overlap)).toBeCloseTo(0.5, 1);
      expect(history.at(-1).state.trusted.map(String)).toEqual([
        history.at(-1).state.signer.cert.replaceAll('\r', ''),
      ]);
    },
  );

  it('goes on renewing the leaf, but never switches, while the next CA cannot be published', async () => {
    const history = await live({ ...DEFAULTS, caLifetime: 900, leafLifetime: 150, overlap: 10 }, 0.99, false);
    const steps = history.map(({ done }) => done);
    expect(new Set(steps.slice(steps.indexOf('made the next CA') + 1))).toEqual(
      new Set(['issued a new certificate']),
    );
    expect(history.at(-1).state.signer.cert).toBe(history[0].state.signer.cert);
  });

  it('ends with a CA made after the request, if one comes in the middle of a rotation', async () => {
    const requested = (authority) => throughSecret({ ...authority, rotationRequested: true });
    const midway = await nextStep(requested(await newAuthority(DEFAULTS)), DEFAULTS, true).take();
    const history = await live(DEFAULTS, 0.01, true, requested(midway));
    const { trusted } = history.at(-1).state;
    expect([midway.trusted.length, trusted.length]).toEqual([2, 1]);
    expect(midway.trusted.map(String)).not.toContain(String(trusted[0]));
  });

  it('starts an overlap again if its start lies ahead', async () => {
    const midway = await nextStep(
      { ...(await newAuthority(DEFAULTS)), rotationRequested: true },
      DEFAULTS,
      true,
    ).take();
    const step = nextStep({ ...midway, overlapSince: new Date(Date.now() + 1e10) }, DEFAULTS, true);
    expect([step.at, step.done]).toEqual([0, expect.stringContaining('the overlap begins')]);
  });

  it('reissues a leaf that was made for another namespace', async () => {
    const step = nextStep(await newAuthority(DEFAULTS), { ...DEFAULTS, namespace: 'moved' }, true);
    expect(step.at).toBe(0);
    expect(hostsOf(leafOf((await step.take()).leaf.cert))).toContain('stagedoor.moved.svc');
  });

  it.each([
    [{ overlap: 0 }, '--ca-overlap'],
    [{ leafLifetime: 2 }, '--leaf-lifetime'],
    [{ leafLifetime: NaN }, '--leaf-lifetime'],
    [{ caLifetime: 59, overlap: 10 }, 'at least 60 seconds'],
    [{ caLifetime: 1e15 }, 'at most 100 years'],
  ])('refuses %j', (change, message) => {
    expect(() => checkLifetimes({ ...DEFAULT_LIFETIMES, ...change })).toThrow(message);
  });
});
