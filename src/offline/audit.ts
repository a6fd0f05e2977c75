// Judges what a cluster holds, one page at a time.
import type { Cluster } from '../cluster/cluster.ts';
import { ClusterError, hasStatus } from '../cluster/errors.ts';
import { kinds } from '../kinds/index.ts';
import type { Kind } from '../kinds/kind.ts';
import { apiVersionOf } from '../kubernetes/schema/resource.ts';
import { isRecord } from '../kubernetes/schema/value.ts';
import { checked, identityOf, type Judge, type Outcome, reportedFindings } from './outcome.ts';

/** Told after each page. The total is absent if the server does not say it. */
export type Progress = (kind: string, done: number, total: number | undefined) => void;

/** A page of real Nodes, with their lists of images, is a few megabytes. */
const PAGE_SIZE = 250;

export async function* auditCluster(
  cluster: Cluster,
  judge: Judge,
  progress: Progress,
): AsyncIterable<Outcome> {
  for (const kind of kinds) {
    try {
      yield* auditKind(cluster, kind, judge, progress);
    } catch (error) {
      if (!(error instanceof ClusterError)) throw error;
      // Nodes are always there, so whatever says otherwise is no API server.
      if (error.status === 404 && kind.group !== '') {
        yield { type: 'note', message: `the CRD for ${kind.kind} (${apiVersionOf(kind)}) is not installed` };
        continue;
      }
      yield { type: 'failure', message: `cannot list ${kind.kind}s: ${error.message}` };
      // With no answer, or no credentials, the other kinds would fail alike.
      if (hasStatus(error, 0, 401)) return;
    }
  }
}

async function* auditKind(
  cluster: Cluster,
  kind: Kind,
  judge: Judge,
  progress: Progress,
): AsyncIterable<Outcome> {
  const collection = { apiVersion: apiVersionOf(kind), resource: kind.resource };
  let done = 0;
  for await (const { items, remaining } of cluster.list(collection, { pageSize: PAGE_SIZE })) {
    for (const object of items.filter(isRecord)) {
      const verdict = await judge({ kind, object });
      yield* reportedFindings(verdict, identityOf(object, kind.kind));
      yield checked(verdict);
    }
    done += items.length;
    progress(kind.kind, done, remaining === undefined ? undefined : done + remaining);
  }
}
