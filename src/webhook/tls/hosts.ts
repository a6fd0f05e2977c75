import type { X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import { quote } from '../../core/wording.ts';

/** Underscores are no part of a host name, but container names have them and TLS clients accept them. */
const DNS_NAME = /^(?=.{1,253}$)(?!-)[\w-]{1,63}(\.(?!-)[\w-]{1,63})*$/;

/** A DNS name or an IP address in the one spelling that a certificate gives back. */
export function readHost(text: string): string {
  const bare = text.replace(/^\[(.*)\]$/, '$1');
  if (isIP(bare) === 6 && !bare.includes('%')) return new URL(`https://[${bare}]`).hostname.slice(1, -1);
  const name = text.replace(/\.$/, '');
  if (isIP(name) === 4 || (DNS_NAME.test(name) && !/(^|\.)\d+$/.test(name))) return name.toLowerCase();
  throw new Error(`${quote(text)} is no host name or IP address; give it with no scheme, port or wildcard`);
}

/** The DNS names and IP addresses that a certificate holds. */
export function hostsOf(certificate: X509Certificate): string[] {
  return (certificate.subjectAltName ?? '').split(', ').flatMap((entry) => {
    const host = /^(?:DNS|IP Address):(.*)$/.exec(entry)?.[1];
    if (host === undefined) return [];
    return isIP(host) === 6 ? [readHost(host)] : [host.toLowerCase()];
  });
}

/** Whether a client that dials `host` accepts the certificate. Go, unlike OpenSSL, never reads the subject. */
export function covers(certificate: X509Certificate, host: string): boolean {
  const match = isIP(host) ? certificate.checkIP(host) : certificate.checkHost(host, { subject: 'never' });
  return match !== undefined;
}
