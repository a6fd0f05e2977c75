import type { Logger } from 'pino';
import type { Cluster } from '../../../cluster/cluster.ts';
import { ReconcileLoop } from '../../../cluster/reconcile-loop.ts';
import { apiServerClock } from '../clock.ts';
import type { CertificateEvents, CertificateSource } from '../key-pair.ts';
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
  given: Omit<Settings, 'now'>,
  events: CertificateEvents,
  log: Logger,
): CertificateSource {
  checkLifetimes(given);
  const stopping = new AbortController();
  const { signal } = stopping;
  const settings = { ...given, now: apiServerClock(cluster, log) };
  const calls = { signal, timeoutMs: CALL_TIMEOUT_MS };
  const loop = new ReconcileLoop(new CertRotator({ cluster, settings, events, log, calls }), signal);
  for (const ref of [secretRef(settings.namespace), ...CONFIGURATIONS]) {
    loop.watch(cluster, ref, ({ message }) =>
      log.warn({ resource: ref.resource }, `lost a watch, and will try again: ${message}`),
    );
  }
  void loop.start();
  return { stop: () => stopping.abort() };
}
