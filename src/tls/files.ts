import fs from 'node:fs';
import path from 'node:path';
import type { Logger } from 'pino';
import { messageOf } from '../text/phrases.ts';
import { printable } from '../text/printable.ts';
import { hasExpired, readKeyPair, whyNotValidNow } from './key-pair.ts';
import type { CertificateEvents, CertificateSource, KeyPair } from './source.ts';

/**
 * We poll the files' content. A watch on a file dies with the kubelet's first swap of a mounted Secret,
 * and some mounts send no events at all.
 */
const POLL_MS = 400;

/** Loads tls.crt and tls.key from `dir`, or throws; then hands over each new pair that is fit to serve. */
export function watchCertificateFiles(
  dir: string,
  events: CertificateEvents,
  log: Logger,
): CertificateSource {
  let served: KeyPair | undefined;
  let reportedExpired: KeyPair | undefined;
  let fault = { message: '', polls: 0 };

  function load(): void {
    const [cert, key] = [read(dir, 'tls.crt'), read(dir, 'tls.key')];
    if (cert === served?.cert && key === served.key) return;
    const pair = readKeyPair(cert, key);
    const untimely = whyNotValidNow(pair);
    if (untimely && served && !whyNotValidNow(served)) throw new Error(`the new certificate ${untimely}`);
    events.loaded(pair);
    served = pair;
    log.info({ dir, notAfter: pair.notAfter }, 'loaded the certificate');
  }

  function reportExpiry(): void {
    if (!served || served === reportedExpired || !hasExpired(served)) return;
    reportedExpired = served;
    const facts = { dir, notAfter: served.notAfter };
    log.error(facts, 'the certificate has expired; renew it, or run "stagedoor certs"');
  }

  function poll(): void {
    reportExpiry();
    try {
      load();
      fault = { message: '', polls: 0 };
    } catch (error) {
      const message = messageOf(error);
      fault = { message, polls: message === fault.message ? fault.polls + 1 : 1 };
      // Two reads can straddle a swap, so a fault counts once it has lasted; and then only once.
      if (fault.polls !== 2) return;
      log.error({ dir }, `${message}; still serving the last good certificate`);
      events.failed(new Error(message, { cause: error }));
    }
  }

  try {
    load();
  } catch (error) {
    throw new Error(
      `no usable certificate in ${printable(dir, 200)}: ${printable(messageOf(error), 200)}; ` +
        'run "stagedoor certs" to make one, or point --cert-dir at yours',
      { cause: error },
    );
  }
  const timer = setInterval(poll, POLL_MS).unref();
  return { stop: () => clearInterval(timer) };
}

function read(dir: string, name: string): string {
  const file = path.join(dir, name);
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) throw new Error(`${name} is missing`);
  return fs.readFileSync(file, 'utf8');
}
