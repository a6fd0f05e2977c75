import type { X509Certificate } from 'node:crypto';
import { decodeCertificates } from '../key-pair.ts';

/** The PEM of some CAs in base64, as both a Secret and a `caBundle` hold it. */
export function encodeBundle(authorities: X509Certificate[]): string {
  return Buffer.from(authorities.map((one) => one.toString()).join('')).toString('base64');
}

/** The CAs of a bundle that have not expired. A damaged bundle has none. */
export function decodeBundle(base64 = ''): X509Certificate[] {
  return decodeCertificates(base64).filter((one) => one.ca && Date.parse(one.validTo) > Date.now());
}
