import { X509Certificate } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { ensureLocalCertificates } from '../../../src/webhook/tls/local.ts';
import { makeAuthority, makeLeaf } from '../../support/certificates.ts';
import { temporaryFolder } from '../../support/tether.ts';

const DAY = 24 * 60 * 60 * 1000;
let folder, dir;
const file = (name) => path.join(dir, name);
const read = (name) => fs.readFileSync(file(name), 'utf8');
const everything = () => fs.readdirSync(dir).map((name) => [name, read(name)]);
const isSigned = () =>
  new X509Certificate(read('tls.crt')).verify(new X509Certificate(read('ca.crt')).publicKey);

beforeEach(() => {
  folder = temporaryFolder();
  dir = path.join(folder.path, 'new', 'certs');
});
afterEach(() => {
  vi.useRealTimers();
  folder.remove();
});

describe('local certificates', () => {
  it('makes a CA and a leaf for loopback, with private keys', async () => {
    const hosts = ['localhost', '127.0.0.1', '::1'];
    expect(await ensureLocalCertificates(dir)).toMatchObject({ made: 'authority', hosts });
    expect(fs.readdirSync(dir)).toEqual(['ca.crt', 'ca.key', 'tls.crt', 'tls.key']);
    expect(isSigned()).toBe(true);
    for (const key of ['ca.key', 'tls.key']) expect(fs.statSync(file(key)).mode & 0o777).toBe(0o600);
  });

  it('leaves good ones alone', async () => {
    await ensureLocalCertificates(dir, ['one.test']);
    const before = everything();
    expect((await ensureLocalCertificates(dir)).made).toBe('nothing');
    expect((await ensureLocalCertificates(dir, ['ONE.test.', '[0::1]'])).made).toBe('nothing');
    expect(everything()).toEqual(before);
  });

  it('adds names under the same CA, and keeps the earlier ones', async () => {
    await ensureLocalCertificates(dir, ['one.test']);
    const ca = read('ca.crt');
    const names = ['kwok_host', '192.0.2.7', '2001:db8::7', '::ffff:c000:207', '2001:db8::'];
    const { made, hosts } = await ensureLocalCertificates(dir, names);
    expect([made, ...hosts.slice(3)]).toEqual(['leaf', 'one.test', ...names]);
    expect((await ensureLocalCertificates(dir, names)).made).toBe('nothing');
    expect([read('ca.crt'), isSigned()]).toEqual([ca, true]);
  });

  it.each([
    '',
    'https://a.test',
    'a.test:8443',
    '*.test',
    'a b',
    'a..b',
    '1.2.3.256',
    'fe80::1%eth0',
    'é.test',
  ])('refuses the name %j before it writes anything', async (name) => {
    await expect(ensureLocalCertificates(dir, [name])).rejects.toThrow('is no host name or IP address');
    expect(fs.existsSync(dir)).toBe(false);
  });

  it.each([
    [200, 'nothing'],
    [300, 'leaf'],
    [400, 'leaf'],
    [3000, 'authority'],
  ])('after %i days makes %s', async (days, made) => {
    await ensureLocalCertificates(dir, ['one.test']);
    vi.setSystemTime(Date.now() + days * DAY);
    expect(await ensureLocalCertificates(dir)).toMatchObject({
      made,
      hosts: expect.arrayContaining(['one.test']),
    });
  });

  it.each([
    ['tls.crt', 'leaf'],
    ['tls.key', 'leaf'],
    ['ca.crt', 'authority'],
  ])('replaces a damaged %s', async (name, made) => {
    await ensureLocalCertificates(dir);
    fs.writeFileSync(file(name), read(name).slice(0, 100));
    expect((await ensureLocalCertificates(dir)).made).toBe(made);
    expect(isSigned()).toBe(true);
  });

  it('replaces what it made while the clock was ahead', async () => {
    vi.setSystemTime(Date.now() + 250 * DAY);
    await ensureLocalCertificates(dir);
    vi.useRealTimers();
    expect((await ensureLocalCertificates(dir)).made).toBe('authority');
  });

  it("never overwrites someone else's working certificate", async () => {
    const { cert, key } = await makeLeaf(await makeAuthority(), 'theirs.test');
    fs.mkdirSync(dir, { recursive: true });
    fs.writeFileSync(file('tls.crt'), cert);
    fs.writeFileSync(file('tls.key'), key);
    await expect(ensureLocalCertificates(dir)).rejects.toThrow('from another issuer');
    expect(everything()).toEqual([
      ['tls.crt', cert],
      ['tls.key', key],
    ]);
  });

  it('says so when the folder cannot be made', async () => {
    fs.writeFileSync(path.dirname(dir), '');
    await expect(ensureLocalCertificates(dir)).rejects.toThrow(/^cannot keep certificates in .*--cert-dir$/);
  });
});
