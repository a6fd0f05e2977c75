import type { Logger } from 'pino';
import type { Cluster } from '../../cluster/cluster.ts';

/**
 * The time by which certificates are issued and judged. It is the API server that verifies them, and
 * replicas that all go by its clock agree, whatever their own say. A difference is logged once.
 */
export function apiServerClock(cluster: Cluster, log: Logger): () => number {
  let isReported = false;
  return () => {
    const now = cluster.now();
    const aheadSeconds = Math.round((Date.now() - now) / 1000);
    if (Math.abs(aheadSeconds) > 30 && !isReported) {
      isReported = true;
      log.warn(
        { aheadSeconds },
        "this machine's clock differs from the API server's; certificates go by the API server's",
      );
    }
    return now;
  };
}
