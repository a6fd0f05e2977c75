import type { Logger } from 'pino';
import type { Cluster } from '../../cluster/cluster.ts';
import { ReconcileLoop } from '../../cluster/reconcile-loop.ts';
import { messageOf } from '../../text/phrases.ts';
import type { CertificateEvents, CertificateSource, KeyPair } from '../source.ts';
import { checkLifetimes, type Settings } from './authority.ts';
import { CONFIGURATIONS } from './configurations.ts';
import { CertRotator } from './rotator.ts';
import { secretRef } from './secret.ts';

const CALL_TIMEOUT_MS = 10_000;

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
  const rotator = new CertRotator({
    cluster,
    settings,
    log,
    serve,
    calls: { signal, timeoutMs: CALL_TIMEOUT_MS },
  });

  function serve(pair: KeyPair): void {
    events.loaded(pair);
    log.info({ notAfter: pair.notAfter }, 'loaded the certificate');
  }

  function failed(error: unknown): string {
    const message = messageOf(error);
    log.error(`cannot keep the certificates up to date, and will try again: ${message}`);
    events.failed(new Error(message, { cause: error }));
    return message;
  }

  const reconcile = async () => ({ requeueAfterMs: (await rotator.reconcile()) - Date.now() });
  const loop = new ReconcileLoop({ reconcile, failed }, signal);
  for (const ref of [secretRef(settings.namespace), ...CONFIGURATIONS]) {
    loop.watch(cluster, ref, ({ message }) =>
      log.warn({ resource: ref.resource }, `lost a watch, and will try again: ${message}`),
    );
  }
  void loop.start();
  return { stop: () => stopping.abort() };
}
