import type { X509Certificate } from 'node:crypto';
import { readCertificates } from '../key-pair.ts';

/** The PEM of some CAs in base64, as both a Secret and a `caBundle` hold it. */
export function encodeBundle(authorities: X509Certificate[]): string {
  return Buffer.from(authorities.map((one) => one.toString()).join('')).toString('base64');
}

/** The CAs of a bundle that have not expired. A damaged bundle has none. */
export function decodeBundle(base64 = ''): X509Certificate[] {
  try {
    const all = readCertificates(Buffer.from(base64, 'base64').toString());
    return all.filter((one) => one.ca && Date.parse(one.validTo) > Date.now());
  } catch {
    return [];
  }
}
