import { X509Certificate } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { pino } from 'pino';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { watchCertificateFiles } from '../../../src/webhook/tls/files.ts';
import {
  crossSign,
  makeAuthority,
  makeLeaf,
  minutesFromNow,
  mountLikeKubelet,
} from '../../support/certificates.ts';
import { temporaryFolder } from '../../support/tether.ts';

const ca = await makeAuthority();
const [first, second] = [await makeLeaf(ca), await makeLeaf(ca)];
const expired = await makeLeaf(ca, 'localhost', { expired: true });

const MINUTE = 60_000;

let folder, expiry, loaded, failures, logged;
const mount = (pair) => mountLikeKubelet(folder.path, pair);
const twoSeconds = () => vi.advanceTimersByTime(2_000);
function watch(now) {
  const events = {
    loaded({ cert }, given) {
      loaded.push(cert);
      expiry = given;
    },
    failed: ({ message }) => failures.push(message),
  };
  const log = pino({ level: 'error' }, { write: (line) => logged.push(JSON.parse(line).msg) });
  return watchCertificateFiles(folder.path, events, log, now);
}

beforeEach(() => {
  [folder, loaded, failures, logged] = [temporaryFolder(), [], [], []];
  vi.useFakeTimers();
});
afterEach(() => {
  vi.useRealTimers();
  folder.remove();
});

const BAD_PAIRS = [
  ['a key of another certificate', { cert: second.cert, key: first.key }, 'does not belong'],
  ['half a certificate', { ...second, cert: second.cert.slice(0, 200) }, 'cut short'],
  ['half a chain', { ...second, cert: second.cert + ca.cert.slice(0, 200) }, 'cut short'],
  ['a chain cut in its first line', { ...second, cert: `${second.cert}---` }, 'cut short'],
  ['a damaged chain', { ...second, cert: second.cert + ca.cert.replace('MII', 'AAA') }, 'damaged'],
  ['half a key', { ...second, key: second.key.slice(0, 100) }, 'the key is cut short'],
  ['empty files', { cert: '', key: '' }, 'empty'],
];

describe('the expiry of certificate files', async () => {
  const soon = minutesFromNow(10);
  const brief = await makeAuthority(soon);
  const leaf = await makeLeaf(brief);
  const own = new Date(new X509Certificate(leaf.cert).validTo);
  const [renewed, underCa] = [await crossSign(brief, brief), await crossSign(brief, ca, soon)];
  const [underBrief, lasting] = [await crossSign(ca, brief), await crossSign(brief, ca)];
  const firstOwn = new Date(new X509Certificate(first.cert).validTo);

  it.each([
    ['no CA in sight', leaf, own],
    ['a CA that ends first', { ...leaf, ca: brief.cert }, soon],
    ['such a CA in the chain', { ...leaf, cert: leaf.cert + brief.cert }, soon],
    ['an intermediate that ends first', { ...leaf, cert: leaf.cert + underCa.cert, ca: ca.cert }, soon],
    ['a root that ends first', { ...first, cert: first.cert + underBrief.cert, ca: brief.cert }, soon],
    ['a CA beside its renewal', { ...leaf, ca: brief.cert + renewed.cert }, own],
    ['an unrelated CA that ends first', { ...first, ca: brief.cert + ca.cert }, firstOwn],
    [
      'a bridge to an old CA',
      { ...first, cert: first.cert + ca.cert + underBrief.cert, ca: brief.cert },
      firstOwn,
    ],
    ['CAs that sign each other', { ...leaf, ca: lasting.cert + underBrief.cert }, own],
    ['a damaged ca.crt', { ...leaf, ca: brief.cert.slice(0, 200) }, own],
  ])('is right with %s', (_, files, expected) => {
    mount(files);
    watch();
    expect(expiry).toEqual(expected);
  });

  it('is logged when the CA runs out, and follows a change of ca.crt alone', () => {
    mount({ ...leaf, ca: brief.cert });
    watch(() => soon.getTime());
    twoSeconds();
    mount({ ...leaf, ca: renewed.cert });
    twoSeconds();
    expect([logged, expiry]).toEqual([[expect.stringContaining("the certificate's CA has expired")], own]);
  });
});

describe('certificate files', () => {
  it('names the command that makes a missing pair', () => {
    expect(watch).toThrow(/^no usable certificate in .*: tls.crt is missing; run "stagedoor certs".*$/);
  });

  it.each(BAD_PAIRS)('does not start with %s', (_, pair, reason) => {
    mount(pair);
    expect(watch).toThrow(reason);
  });

  it('loads at once, and then follows any number of swaps until it is stopped', () => {
    mount(first);
    const source = watch();
    const swaps = [second, first, second, first];
    for (const pair of swaps) {
      mount(pair);
      twoSeconds();
    }
    source.stop();
    mount(second);
    twoSeconds();
    expect([loaded, failures]).toEqual([[first, ...swaps].map(({ cert }) => cert), []]);
  });

  it('notices a change of the chain alone', () => {
    mount(first);
    watch();
    mount({ ...first, cert: first.cert + ca.cert });
    twoSeconds();
    expect(loaded).toEqual([first.cert, first.cert + ca.cert]);
  });

  it.each([...BAD_PAIRS, ['an expired certificate', expired, 'expired']])(
    'reports %s once, keeps the last good pair, and recovers',
    (_, pair, reason) => {
      mount(first);
      watch();
      mount(pair);
      twoSeconds();
      expect([loaded, failures]).toEqual([[first.cert], [expect.stringContaining(reason)]]);
      mount(second);
      twoSeconds();
      expect(loaded).toEqual([first.cert, second.cert]);
    },
  );

  it('says nothing of a look between the writes of the two files', () => {
    mount(first);
    watch();
    fs.writeFileSync(path.join(folder.path, 'tls.crt'), second.cert);
    vi.advanceTimersToNextTimer();
    fs.writeFileSync(path.join(folder.path, 'tls.key'), second.key);
    twoSeconds();
    expect([loaded, failures]).toEqual([[first.cert, second.cert], []]);
  });

  it('holds back a pair from an issuer whose clock runs ahead, until its time has come', async () => {
    const now = Date.now();
    vi.setSystemTime(now + 130 * MINUTE);
    const early = await makeLeaf(ca); // Backdated by two hours.
    vi.setSystemTime(now);
    mount(first);
    watch();
    mount(early);
    twoSeconds();
    expect([loaded, failures]).toEqual([[first.cert], [expect.stringContaining('is not valid before')]]);
    vi.setSystemTime(now + 10 * MINUTE);
    twoSeconds();
    expect(loaded).toEqual([first.cert, early.cert]);
  });

  it('serves nothing and says why, if it starts with a pair that is not valid yet', () => {
    let now = Date.now() - 180 * MINUTE;
    mount(first);
    watch(() => now);
    twoSeconds();
    expect([loaded, logged]).toEqual([[], [expect.stringMatching(/is not valid before .*; not ready/)]]);
    now = Date.now();
    twoSeconds();
    expect(loaded).toEqual([first.cert]);
  });

  it('says once that the served certificate has run out', () => {
    mount(first);
    watch();
    twoSeconds();
    expect(logged).toEqual([]);
    vi.setSystemTime(Date.now() + 61 * MINUTE);
    twoSeconds();
    expect(logged).toEqual([expect.stringContaining('the certificate has expired')]);
  });

  it.each([
    ['Windows line ends', (pem) => pem.replace(/\r?\n/g, '\r\n')],
    ['a byte order mark', (pem) => `\uFEFF${pem}`],
    ['no last newline', (pem) => pem.trimEnd()],
    ["OpenSSL's notes on top", (pem) => `Bag Attributes\n    friendlyName: door\n${pem}`],
    ['the key and the chain together', () => `${first.key}\n${first.cert}${ca.cert}`],
  ])('loads files with %s', (_, saved) => {
    const cert = saved(first.cert + ca.cert);
    mount({ cert, key: saved(first.key) });
    watch();
    expect(loaded).toEqual([cert]);
  });

  it('starts with an expired certificate, so that a renewed one needs no restart', () => {
    mount(expired);
    watch();
    mount(first);
    twoSeconds();
    expect(loaded).toEqual([expired.cert, first.cert]);
  });
});
