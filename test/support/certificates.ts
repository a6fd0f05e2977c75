// Certificates as other issuers make them, and files as the kubelet mounts them.
import { createPublicKey, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import tls from 'node:tls';
import { generate } from 'selfsigned';

export interface Issued {
  name: string;
  cert: string;
  key: string;
}

const HOUR = 60 * 60 * 1000;
const AUTHORITY = [
  { name: 'basicConstraints', cA: true, critical: true },
  { name: 'keyUsage', keyCertSign: true, critical: true },
];

async function issue(name: string, options: object): Promise<Issued> {
  const dates = { notBeforeDate: new Date(Date.now() - 2 * HOUR), notAfterDate: new Date(Date.now() + HOUR) };
  const all = { keyType: 'ec' as const, algorithm: 'sha256', ...dates, ...options };
  const made = await generate([{ name: 'commonName', value: name }], all);
  return { name, cert: `${made.cert}\n`, key: made.private };
}

/** A whole second, as a certificate holds it. */
export function minutesFromNow(minutes: number): Date {
  return new Date(Math.floor(Date.now() / 1000 + minutes * 60) * 1000);
}

export function makeAuthority(notAfterDate = minutesFromNow(120)): Promise<Issued> {
  return issue(`test CA ${randomUUID()}`, { extensions: AUTHORITY, notAfterDate });
}

/** The name and key of one CA, vouched for by another. */
export function crossSign(
  { name, key }: Issued,
  by: Issued,
  notAfterDate = minutesFromNow(120),
): Promise<Issued> {
  const keyPair = {
    privateKey: key,
    publicKey: createPublicKey(key).export({ type: 'spki', format: 'pem' }),
  };
  return issue(name, { extensions: AUTHORITY, ca: by, keyPair, notAfterDate });
}

/** Good for a server named `host`, and for a client. `localhost` comes with 127.0.0.1. */
export function makeLeaf(ca: Issued, host = 'localhost', { expired = false } = {}): Promise<Issued> {
  return issue(host, { ca, ...(expired && { notAfterDate: new Date(Date.now() - HOUR) }) });
}

/** Writes a new folder, renames a `..data` link over the old one, and deletes the old folder. */
export function mountLikeKubelet(
  dir: string,
  { cert, key, ca }: { cert: string; key: string; ca?: string },
): void {
  fs.mkdirSync(dir, { recursive: true });
  const [data, fresh] = [path.join(dir, '..data'), fs.mkdtempSync(path.join(dir, '..version-'))];
  const old = fs.existsSync(data) ? fs.realpathSync(data) : undefined;
  fs.writeFileSync(path.join(fresh, 'tls.crt'), cert);
  fs.writeFileSync(path.join(fresh, 'tls.key'), key);
  if (ca !== undefined) fs.writeFileSync(path.join(fresh, 'ca.crt'), ca);
  fs.symlinkSync(path.basename(fresh), `${data}_tmp`);
  fs.renameSync(`${data}_tmp`, data);
  if (old) fs.rmSync(old, { recursive: true });
  else
    for (const name of ['tls.crt', 'tls.key', 'ca.crt'])
      fs.symlinkSync(`..data/${name}`, path.join(dir, name));
}

/** The leaf, in PEM, that a local server presents on a new connection. */
export async function servedLeaf(port: number, client?: Issued): Promise<string> {
  const socket = tls.connect({ host: '127.0.0.1', port, rejectUnauthorized: false, ...client });
  await once(socket, 'secureConnect');
  const leaf = String(socket.getPeerX509Certificate());
  socket.destroy();
  return leaf;
}
