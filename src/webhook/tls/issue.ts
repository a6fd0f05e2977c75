// The only file that loads selfsigned, which a plain `serve` does without.
import { randomBytes, type X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import { generate } from 'selfsigned';
import { type KeyPair, readKeyPair } from './key-pair.ts';

type Options = NonNullable<Parameters<typeof generate>[1]>;

/** A certificate is valid from this long before it is made, for peers whose clocks run behind. */
const BACKDATE_MS = 60 * 60 * 1000;
const ORGANIZATION = 'stagedoor';

/** Lifetimes are in seconds, and `now` in milliseconds since 1970. */
export function issueAuthority(lifetime: number, now: number): Promise<KeyPair> {
  // selfsigned writes no key identifiers, so only the name tells two CAs in a bundle apart.
  return issue(`stagedoor CA ${randomBytes(6).toString('hex')}`, now, {
    notAfterDate: new Date(now + lifetime * 1000),
    extensions: [
      { name: 'basicConstraints', cA: true, pathLenConstraint: 0, critical: true },
      { name: 'keyUsage', keyCertSign: true, critical: true },
    ],
  });
}

/** A server's certificate, which never outlives its authority. */
export function issueLeaf(
  authority: KeyPair,
  hosts: string[],
  lifetime: number,
  now: number,
): Promise<KeyPair> {
  return issue('stagedoor', now, {
    ca: { cert: authority.cert, key: authority.key },
    notAfterDate: new Date(Math.min(now + lifetime * 1000, authority.notAfter.getTime())),
    extensions: [
      { name: 'basicConstraints', cA: false, critical: true },
      { name: 'keyUsage', digitalSignature: true, critical: true },
      { name: 'extKeyUsage', serverAuth: true },
      {
        name: 'subjectAltName',
        altNames: hosts.map((host) => (isIP(host) ? { type: 7, ip: host } : { type: 2, value: host })),
      },
    ],
  });
}

/**
 * When a third of a certificate's life is left, in milliseconds since 1970. It goes by the certificate
 * and not by the settings, so that replicas with different settings agree.
 */
export function renewalTime({ notBefore, notAfter }: KeyPair): number {
  const issuedAt = notBefore.getTime() + BACKDATE_MS;
  return notAfter.getTime() - Math.max(0, notAfter.getTime() - issuedAt) / 3;
}

export function isIssuedByUs(certificate: X509Certificate): boolean {
  return certificate.issuer.split('\n').includes(`O=${ORGANIZATION}`);
}

async function issue(commonName: string, now: number, options: Options): Promise<KeyPair> {
  const subject = [
    { name: 'organizationName', value: ORGANIZATION },
    { name: 'commonName', value: commonName },
  ];
  // The default signature is SHA-1, which Go refuses.
  const common: Options = {
    keyType: 'ec',
    algorithm: 'sha256',
    notBeforeDate: new Date(now - BACKDATE_MS),
  };
  const made = await generate(subject, { ...common, ...options });
  // Without the newline, Go reads nothing from a bundle of two.
  return readKeyPair(`${made.cert.trimEnd()}\n`, made.private);
}
