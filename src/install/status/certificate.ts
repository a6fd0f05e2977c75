// The webhook's certificate as far as it can be seen from here, and what the API server would hold against it.
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { isIP } from 'node:net';
import tls, { type DetailedPeerCertificate } from 'node:tls';
import * as z from 'zod';
import { unlessForbidden } from '../../cluster/errors.ts';
import { printable, series } from '../../core/wording.ts';
import { covers, hostsOf, readHost } from '../../webhook/tls/hosts.ts';
import { decodeCertificates, expiryOf } from '../../webhook/tls/key-pair.ts';
import type { TlsMode } from '../../webhook/tls/names.ts';
import { SECRETS_OF } from '../inventory.ts';
import { type InstallContext, read } from '../live/objects.ts';

const HANDSHAKE_MS = 3000;

const secret = z.object({ data: z.object({ 'tls.crt': z.string() }) });

/** Empty if there is none, or we may not read it. */
export async function chainInSecret(context: InstallContext, mode: TlsMode): Promise<X509Certificate[]> {
  const live = await read(context, SECRETS_OF[mode][0]).catch(unlessForbidden);
  return decodeCertificates(secret.safeParse(live).data?.data['tls.crt']);
}

/** Only a handshake, which trusts nothing and sends nothing. It throws if there is no answer. */
export async function chainAt(url: URL): Promise<X509Certificate[]> {
  const host = readHost(url.hostname);
  const name = isIP(host) ? {} : { servername: host };
  const socket = tls.connect({ host, port: Number(url.port || 443), rejectUnauthorized: false, ...name });
  socket.setTimeout(HANDSHAKE_MS, () => socket.destroy(new Error('the connection timed out')));
  try {
    await once(socket, 'secureConnect');
    return chainFrom(socket.getPeerCertificate(true));
  } finally {
    socket.destroy();
  }
}

/** A self-signed certificate is its own issuer. */
function chainFrom(leaf: DetailedPeerCertificate): X509Certificate[] {
  const links = new Set([leaf]);
  for (const link of links) if (Object.hasOwn(link, 'issuerCertificate')) links.add(link.issuerCertificate);
  return [...links].map(({ raw }) => new X509Certificate(raw));
}

/** When the first of the `caBundle`s stops accepting the chain. Infinity if the chain cannot be seen. */
export function expiryUnder(bundles: string[], chain: X509Certificate[]): number {
  const expiries = bundles.map((bundle) => expiryOf(chain, decodeCertificates(bundle)));
  return expiries.length > 0 ? Math.min(...expiries) : expiryOf(chain, []);
}

export function whyUnusable(chain: X509Certificate[], bundles: string[], host: string): string | undefined {
  const [leaf] = chain;
  if (!leaf) return undefined;
  const notAfter = new Date(leaf.validTo);
  if (notAfter.getTime() <= Date.now()) return `the certificate expired at ${notAfter.toISOString()}`;
  const expiry = expiryUnder(bundles, chain);
  if (expiry <= Date.now()) return `the certificate's CA expired at ${new Date(expiry).toISOString()}`;
  if (covers(leaf, host)) return undefined;
  return `the certificate is for ${printable(series(hostsOf(leaf), 'and'), 200)}, not for ${printable(host)}`;
}
