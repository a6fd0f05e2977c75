import { describe, expect, it } from 'vitest';
import { readAuthority, writeAuthority } from '../../../../src/webhook/tls/self-managed/secret.ts';
import { makeAuthority, makeLeaf } from '../../../support/certificates.ts';

const [signer, next] = [await makeAuthority(), await makeAuthority()];
const [leaf, strayLeaf] = [await makeLeaf(signer), await makeLeaf(next)];

// Running clusters hold Secrets like this one. A release must read it, whatever else it learns to store.
const STORED = {
  'tls.crt': leaf.cert,
  'tls.key': leaf.key,
  'ca.crt': signer.cert + next.cert,
  'ca.key': signer.key,
  'next-ca.key': next.key,
  'overlap-since': '2030-01-02T03:04:05.678Z',
};

function secretWith(texts, annotations = {}) {
  const data = Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, btoa(text)]));
  const metadata = {
    name: 'stagedoor-tls-self-managed',
    labels: { 'app.kubernetes.io/name': 'stagedoor' },
    annotations,
  };
  return { apiVersion: 'v1', kind: 'Secret', type: 'kubernetes.io/tls', metadata, data };
}

const read = (secret) => readAuthority(secret, Date.now());

describe('the stored format', () => {
  it('reads a Secret in mid-rotation', () => {
    const authority = read(secretWith(STORED));
    expect(authority.trusted.map(String)).toEqual([signer.cert, next.cert]);
    expect(authority).toMatchObject({
      signer: { cert: signer.cert, key: signer.key },
      next: { cert: next.cert, key: next.key },
      leaf: { cert: leaf.cert, key: leaf.key },
      overlapSince: new Date(STORED['overlap-since']),
      rotationRequested: false,
    });
  });

  it('writes the same Secret back', () => {
    expect(writeAuthority(read(secretWith(STORED)))).toEqual(secretWith(STORED));
  });

  it('keeps keys and annotations that it does not know', () => {
    const secret = secretWith({ ...STORED, 'from-a-later-release': 'x' }, { backup: 'nightly' });
    expect(writeAuthority(read(secret), secret)).toEqual(secret);
  });

  it.each([
    [{ 'tls.crt': 'junk' }, 'leaf'],
    [{ 'tls.key': next.key }, 'leaf'],
    [{ 'tls.crt': strayLeaf.cert, 'tls.key': strayLeaf.key }, 'leaf'],
    [{ 'next-ca.key': 'junk' }, 'next'],
    [{ 'overlap-since': 'junk' }, 'overlapSince'],
  ])('keeps the CA when another part is damaged (%#)', (damage, lost) => {
    const authority = read(secretWith({ ...STORED, ...damage }));
    expect([authority.signer.cert, authority[lost]]).toEqual([signer.cert, undefined]);
  });

  it.each([
    { 'ca.crt': 'junk' },
    { 'ca.key': '', 'next-ca.key': '' },
    { 'ca.crt': leaf.cert, 'ca.key': leaf.key },
  ])('reads nothing without a CA that can sign (%#)', (damage) =>
    expect(read(secretWith({ ...STORED, ...damage }))).toBeUndefined(),
  );
});
