import fs from 'node:fs';
import path from 'node:path';
import { pino } from 'pino';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { watchCertificateFiles } from '../../src/tls/files.ts';
import { makeAuthority, makeLeaf, mountLikeKubelet } from '../support/certificates.ts';
import { temporaryFolder } from '../support/tether.ts';

const ca = await makeAuthority();
const [first, second] = [await makeLeaf(ca), await makeLeaf(ca)];
const expired = await makeLeaf(ca, 'localhost', { expired: true });

let folder, loaded, failures;
const mount = (pair) => mountLikeKubelet(folder.path, pair);
const twoSeconds = () => vi.advanceTimersByTime(2_000);
function watch() {
  const events = { loaded: ({ cert }) => loaded.push(cert), failed: ({ message }) => failures.push(message) };
  return watchCertificateFiles(folder.path, events, pino({ enabled: false }));
}

beforeEach(() => {
  [folder, loaded, failures] = [temporaryFolder(), [], []];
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

  it('starts with an expired certificate, so that a renewed one needs no restart', () => {
    mount(expired);
    watch();
    mount(first);
    twoSeconds();
    expect(loaded).toEqual([expired.cert, first.cert]);
  });
});
