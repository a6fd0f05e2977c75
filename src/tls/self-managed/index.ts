import type { Logger } from 'pino';
import { Alarm } from '../../cluster/alarm.ts';
import { Backoff } from '../../cluster/backoff.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import { hasStatus } from '../../cluster/errors.ts';
import { messageOf } from '../../text/phrases.ts';
import type { CertificateEvents, CertificateSource, KeyPair } from '../source.ts';
import { checkLifetimes, type Settings } from './authority.ts';
import { CONFIGURATIONS } from './configurations.ts';
import { Keeper } from './keeper.ts';
import { secretRef } from './secret.ts';

const CALL_TIMEOUT_MS = 10_000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 30_000;

/**
 * Keeps a CA and a leaf in a Secret that all replicas share, and the CA in both webhook configurations.
 * It throws at once on lifetimes that cannot work. The first pair comes when the Secret has been read.
 */
export function selfManagedCertificates(
  cluster: Cluster,
  settings: Settings,
  events: CertificateEvents,
  log: Logger,
): CertificateSource {
  checkLifetimes(settings);
  const stopping = new AbortController();
  const { signal } = stopping;
  const backoff = new Backoff(FIRST_RETRY_MS, LONGEST_RETRY_MS);
  const alarm = new Alarm(signal);
  const keeper = new Keeper({ cluster, settings, log, serve, calls: { signal, timeoutMs: CALL_TIMEOUT_MS } });

  function serve(pair: KeyPair): void {
    events.loaded(pair);
    log.info({ notAfter: pair.notAfter }, 'loaded the certificate');
  }

  async function pass(): Promise<number> {
    try {
      const due = await keeper.reconcile();
      backoff.reset();
      return due;
    } catch (error) {
      // A conflict is another replica that got there first.
      if (!signal.aborted && !hasStatus(error, 409)) {
        log.error(`cannot keep the certificates up to date, and will try again: ${messageOf(error)}`);
        events.failed(new Error(messageOf(error), { cause: error }));
      }
      return Date.now() + backoff.next();
    }
  }

  async function run(): Promise<void> {
    while (!signal.aborted) await alarm.waitUntil(await pass());
  }

  // A watch only says when to look: a pass reads everything afresh.
  const watches = [secretRef(settings.namespace), ...CONFIGURATIONS].map((ref) => {
    let isBroken = false;
    return cluster.watch(ref, {
      seen() {
        isBroken = false;
        alarm.ring();
      },
      failed(error) {
        if (!isBroken)
          log.warn({ resource: ref.resource }, `lost a watch, and will try again: ${error.message}`);
        isBroken = true;
      },
    });
  });
  void run();

  return {
    stop() {
      stopping.abort();
      for (const watch of watches) watch.stop();
    },
  };
}
