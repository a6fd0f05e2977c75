import fs from 'node:fs';
import path from 'node:path';
import type { Logger } from 'pino';
import { messageOf, printable } from '../../core/wording.ts';
import {
  type CertificateEvents,
  type CertificateSource,
  decodeCertificates,
  expiryOf,
  hasExpired,
  isNotYetValid,
  type KeyPair,
  readCertificates,
  readKeyPair,
} from './key-pair.ts';

/**
 * We poll the files' content. A watch on a file dies with the kubelet's first swap of a mounted Secret,
 * and some mounts send no events at all.
 */
const POLL_MS = 400;

class NotYetValid extends Error {}

interface Served extends KeyPair {
  /** ca.crt, in base64. */
  ca: string;
  /** When the leaf or its CA runs out. */
  expiry: Date;
}

/**
 * Hands over each pair of tls.crt and tls.key in `dir` that is fit to serve. It throws if there is no
 * pair at the start. `now` should be the clock of whoever verifies the certificate.
 */
export function watchCertificateFiles(
  dir: string,
  events: CertificateEvents,
  log: Logger,
  now: () => number = () => Date.now(),
): CertificateSource {
  let served: Served | undefined;
  let reportedExpired: Served | undefined;
  let failure = { message: '', polls: 0 };

  function load(): void {
    const [cert, key, ca] = [read(dir, 'tls.crt'), read(dir, 'tls.key'), readCa(dir)];
    if (cert === served?.cert && key === served.key && ca === served.ca) return;
    const pair = readKeyPair(cert, key);
    if (isNotYetValid(pair, now())) {
      throw new NotYetValid(`the certificate is not valid before ${pair.notBefore.toISOString()}`);
    }
    if (hasExpired(pair, now()) && served && !hasExpired(served, now())) {
      throw new Error('the new certificate has expired');
    }
    const expiry = new Date(expiryOf(readCertificates(cert), decodeCertificates(ca)));
    events.loaded(pair, expiry);
    served = { ...pair, ca, expiry };
    log.info({ dir, notAfter: expiry }, 'loaded the certificate');
  }

  function reportExpiry(): void {
    if (!served || served === reportedExpired || served.expiry.getTime() > now()) return;
    reportedExpired = served;
    const facts = { dir, notAfter: served.expiry };
    const what = hasExpired(served, now()) ? 'the certificate' : "the certificate's CA";
    log.error(facts, `${what} has expired; renew it, or run "stagedoor certs"`);
  }

  function poll(): void {
    reportExpiry();
    try {
      load();
      failure = { message: '', polls: 0 };
    } catch (error) {
      const message = messageOf(error);
      failure = { message, polls: message === failure.message ? failure.polls + 1 : 1 };
      // Two reads can straddle a swap, so a failure counts once it has lasted; and then only once.
      if (failure.polls !== 2) return;
      log.error(
        { dir },
        `${message}; ${served ? 'still serving the last good certificate' : 'not ready until there is a valid one'}`,
      );
      events.failed(new Error(message, { cause: error }));
    }
  }

  try {
    load();
  } catch (error) {
    // Unready, a new pod leaves the old ones to serve their last good pair.
    if (!(error instanceof NotYetValid)) throw noCertificate(dir, error);
  }
  const timer = setInterval(poll, POLL_MS).unref();
  return { stop: () => clearInterval(timer) };
}

function noCertificate(dir: string, cause: unknown): Error {
  return new Error(
    `no usable certificate in ${printable(dir, 200)}: ${printable(messageOf(cause), 200)}; ` +
      'run "stagedoor certs" to make one, or point --cert-dir at yours',
    { cause },
  );
}

/** Only the expiry depends on ca.crt, so one that is missing or unreadable never keeps a pair from being served. */
function readCa(dir: string): string {
  try {
    return Buffer.from(read(dir, 'ca.crt')).toString('base64');
  } catch {
    return '';
  }
}

function read(dir: string, name: string): string {
  const file = path.join(dir, name);
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) throw new Error(`${name} is missing`);
  return fs.readFileSync(file, 'utf8');
}
