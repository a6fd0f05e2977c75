import fs from 'node:fs';
import path from 'node:path';
import { messageOf, printable } from '../../core/wording.ts';
import { replaceFile } from '../../offline/replace-file.ts';
import { covers, hostsOf, readHost } from './hosts.ts';
import { isIssuedByUs, issueAuthority, issueLeaf, renewalTime } from './issue.ts';
import { isNotYetValid, isSignedBy, type KeyPair, leafOf, usablePair } from './key-pair.ts';
import { DEFAULT_LIFETIMES } from './names.ts';

const LOOPBACK = ['localhost', '127.0.0.1', '::1'];

export interface LocalCertificates {
  /** What had to be made. After a new authority, whoever trusted the old one must be told. */
  made: 'nothing' | 'leaf' | 'authority';
  hosts: string[];
  notAfter: Date;
}

/**
 * Makes sure that `dir` holds a CA (ca.crt, ca.key) and a certificate from it (tls.crt, tls.key) for
 * loopback and `names`. What is still good stays, and so do the names of earlier runs.
 */
export async function ensureLocalCertificates(dir: string, names: string[] = []): Promise<LocalCertificates> {
  const wanted = [...LOOPBACK, ...names.map(readHost)];
  const [oldAuthority, oldLeaf] = [readPair(dir, 'ca'), readPair(dir, 'tls')];
  if (oldLeaf && isGood(oldLeaf, read(dir, 'ca.crt'), wanted)) return outcome('nothing', oldLeaf);
  if ([oldAuthority, oldLeaf].some((pair) => pair && !isIssuedByUs(leafOf(pair.cert)))) {
    throw new Error(
      `${printable(dir, 200)} holds a working certificate from another issuer, which would be lost; ` +
        'move it away, or choose another --cert-dir',
    );
  }

  const keepsAuthority = oldAuthority !== undefined && isCurrent(oldAuthority);
  const authority = keepsAuthority
    ? oldAuthority
    : await issueAuthority(DEFAULT_LIFETIMES.caLifetime, Date.now());
  const hosts = [...new Set([...LOOPBACK, ...earlierHosts(dir), ...wanted])];
  const leaf = await issueLeaf(authority, hosts, DEFAULT_LIFETIMES.leafLifetime, Date.now());
  if (!keepsAuthority) writePair(dir, 'ca', authority);
  writePair(dir, 'tls', leaf);
  return outcome(keepsAuthority ? 'leaf' : 'authority', leaf);
}

function outcome(made: LocalCertificates['made'], { cert, notAfter }: KeyPair): LocalCertificates {
  return { made, hosts: hostsOf(leafOf(cert)), notAfter };
}

function isGood(pair: KeyPair, authority: string, hosts: string[]): boolean {
  const leaf = leafOf(pair.cert);
  if (!hosts.every((host) => covers(leaf, host))) return false;
  if (!isIssuedByUs(leaf)) return true; // Its renewal and its trust are its owner's business.
  try {
    return isSignedBy(leaf, leafOf(authority)) && isCurrent(pair);
  } catch {
    return false;
  }
}

function isCurrent(pair: KeyPair): boolean {
  return !isNotYetValid(pair, Date.now()) && Date.now() < renewalTime(pair);
}

/** A cluster may have been told one of these, even if the certificate has expired since. */
function earlierHosts(dir: string): string[] {
  try {
    return hostsOf(leafOf(read(dir, 'tls.crt')));
  } catch {
    return [];
  }
}

function readPair(dir: string, stem: string): KeyPair | undefined {
  return usablePair(read(dir, `${stem}.crt`), read(dir, `${stem}.key`), Date.now());
}

/** A missing file reads as empty. One that we may not read is an error, and never replaced. */
function read(dir: string, name: string): string {
  const file = path.join(dir, name);
  return inFolder(dir, () => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : ''));
}

function writePair(dir: string, stem: string, { cert, key }: KeyPair): void {
  inFolder(dir, () => {
    fs.mkdirSync(dir, { recursive: true });
    replaceFile(path.join(dir, `${stem}.key`), key, 0o600);
    replaceFile(path.join(dir, `${stem}.crt`), cert, 0o644);
  });
}

function inFolder<T>(dir: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const reason = printable(messageOf(error), 200);
    const message = `cannot keep certificates in ${printable(dir, 200)} (${reason}); choose another --cert-dir`;
    throw new Error(message, { cause: error });
  }
}
