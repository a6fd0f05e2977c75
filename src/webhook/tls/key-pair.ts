import { createPrivateKey, type KeyObject, X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';

/** A certificate and its private key, both in PEM. */
export interface KeyPair {
  /** The whole chain, leaf first. */
  cert: string;
  key: string;
  /** When the leaf is valid. */
  notBefore: Date;
  notAfter: Date;
}

/** How a source talks to the server. The source writes the log lines itself. */
export interface CertificateEvents {
  /** Serve this pair from now on. At `expiry` it or its CA runs out. */
  loaded(pair: KeyPair, expiry: Date): void;
  /** Something went wrong; keep serving the last pair. */
  failed(error: Error): void;
}

/** Keeps the served certificate up to date until it is stopped. */
export interface CertificateSource {
  stop(): void;
}

const PEM_BLOCK = /-----BEGIN ([A-Z0-9 ]+)-----[^]*?-----END \1-----/g;

/** Every certificate in a PEM text. It throws if one is damaged, or the text was cut short. */
export function readCertificates(pem: string): X509Certificate[] {
  if (/^-/m.test(pem.replace(PEM_BLOCK, ''))) throw new Error('a certificate is cut short');
  const blocks = [...pem.matchAll(PEM_BLOCK)].filter(([, label]) => label?.endsWith('CERTIFICATE'));
  try {
    return blocks.map(([block]) => new X509Certificate(block));
  } catch (error) {
    throw new Error('a certificate is damaged', { cause: error });
  }
}

/** The certificates in base64 PEM, as a Secret or a `caBundle` holds them. Damaged PEM holds none. */
export function decodeCertificates(base64 = ''): X509Certificate[] {
  try {
    return readCertificates(Buffer.from(base64, 'base64').toString());
  } catch {
    return [];
  }
}

/** The first certificate of a chain. */
export function leafOf(chain: string): X509Certificate {
  const [leaf] = readCertificates(chain);
  if (!leaf) throw new Error('the certificate is empty, or not in PEM');
  return leaf;
}

/** Checks that a chain and a key can be served together, and throws the reason if not. */
export function readKeyPair(cert: string, key: string): KeyPair {
  const leaf = leafOf(cert);
  if (!leaf.checkPrivateKey(readKey(key))) throw new Error('the key does not belong to the certificate');
  createSecureContext({ cert, key });
  return { cert, key, notBefore: new Date(leaf.validFrom), notAfter: new Date(leaf.validTo) };
}

/** `readKeyPair`, for callers that replace a bad pair and need no reason. */
export function usablePair(cert: string, key: string, now: number): KeyPair | undefined {
  try {
    const pair = readKeyPair(cert, key);
    return hasExpired(pair, now) ? undefined : pair;
  } catch {
    return undefined;
  }
}

/** Times are in milliseconds since 1970. */
export function hasExpired({ notAfter }: KeyPair, now: number): boolean {
  return notAfter.getTime() <= now;
}

/** An issuer whose clock runs ahead makes such a certificate. */
export function isNotYetValid({ notBefore }: KeyPair, now: number): boolean {
  return notBefore.getTime() > now;
}

export function isSignedBy(certificate: X509Certificate, authority: X509Certificate): boolean {
  return certificate.checkIssued(authority) && certificate.verify(authority.publicKey);
}

export function isTrustedBy(chain: X509Certificate[], authorities: X509Certificate[]): boolean {
  return chain.some((link) => authorities.some((one) => link.raw.equals(one.raw) || isSignedBy(link, one)));
}

/**
 * When a chain stops working, in milliseconds since 1970: a client refuses a leaf whose CA has expired.
 * Of a CA that was renewed or cross-signed, the version that lasts longest counts.
 */
export function expiryOf([leaf, ...rest]: X509Certificate[], authorities: X509Certificate[]): number {
  if (!leaf) return Infinity;
  const others = [...rest, ...authorities].filter((one) => !one.raw.equals(leaf.raw));
  const issuers = isSignedBy(leaf, leaf) ? [] : others.filter((one) => isSignedBy(leaf, one));
  const own = Date.parse(leaf.validTo);
  if (issuers.length === 0) return own;
  return Math.min(own, Math.max(...issuers.map((issuer) => expiryOf([issuer], others))));
}

function readKey(pem: string): KeyObject {
  try {
    return createPrivateKey(pem);
  } catch (error) {
    throw new Error('the key is cut short, encrypted or not in PEM', { cause: error });
  }
}
