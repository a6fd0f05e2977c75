import type { X509Certificate } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { messageOf, printable, series } from '../core/wording.ts';
import { SERVE_DEFAULTS } from '../webhook/defaults.ts';
import { covers, hostsOf, readHost } from '../webhook/tls/hosts.ts';
import { isTrustedBy, readCertificates } from '../webhook/tls/key-pair.ts';

/** The CAs in `dir`, in PEM, once it is certain that with them the API server will trust us at `url`. */
export function authorityFor(url: URL, dir: string): string {
  const host = readHost(url.hostname);
  const certs = `stagedoor certs${dir === SERVE_DEFAULTS.certDir ? '' : ` --cert-dir ${printable(dir, 200)}`}`;
  const remedy = `run "${certs} --name ${host}"`;
  const chain = read(dir, 'tls.crt', remedy);
  const authorities = read(dir, 'ca.crt', "put the certificate's CA there");
  const [leaf] = chain;
  const subject = `the certificate in ${printable(dir, 200)}`;
  if (!covers(leaf, host)) {
    const names = printable(series(hostsOf(leaf), 'and'), 200) || 'no host';
    throw new Error(`${subject} is for ${names}, not for ${host}; ${remedy}`);
  }
  if (Date.parse(leaf.validTo) <= Date.now()) throw new Error(`${subject} has expired; ${remedy}`);
  if (!isTrustedBy(chain, authorities)) {
    throw new Error(`${subject} is not from the CA in ca.crt; put its own CA there, or ${remedy}`);
  }
  // Only the certificates, so that a key in the same file is never published.
  return authorities.map((authority) => authority.toString()).join('');
}

function read(dir: string, name: string, remedy: string): [X509Certificate, ...X509Certificate[]] {
  const file = path.join(dir, name);
  if (!fs.existsSync(file)) throw new Error(`there is no ${printable(file, 200)}; ${remedy}`);
  try {
    const [first, ...rest] = readCertificates(fs.readFileSync(file, 'utf8'));
    if (!first) throw new Error('it holds no certificate in PEM');
    return [first, ...rest];
  } catch (error) {
    throw new Error(`cannot use ${printable(file, 200)}: ${messageOf(error)}; ${remedy}`, { cause: error });
  }
}
