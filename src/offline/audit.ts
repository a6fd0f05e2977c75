// Judges what a cluster holds, one page at a time.
import type { Cluster } from '../cluster/cluster.ts';
import { ClusterError, hasStatus } from '../cluster/errors.ts';
import { collectionOf } from '../cluster/paths.ts';
import { isRecord } from '../core/record.ts';
import { kinds } from '../kinds/index.ts';
import type { Kind } from '../kinds/kind.ts';
import { stage } from '../kinds/stage/index.ts';
import type { JsonObject } from '../kubernetes/json.ts';
import { apiVersionOf } from '../kubernetes/schema/resource.ts';
import { compareSet, type StageSet } from './comparing.ts';
import { Judge, type JudgeOptions, PAGE_SIZE } from './judging.ts';
import { checked, identityOf, type Outcome, reportedFindings } from './outcome.ts';

interface Observers {
  /** Called with each object before it is judged. */
  readonly visit?: ((object: JsonObject) => void) | undefined;
  /** Called after each page. */
  readonly progress?: (text: string) => void;
}

export async function* audit(
  cluster: Cluster,
  options: JudgeOptions & Pick<Observers, 'progress'>,
): AsyncIterable<Outcome> {
  const judge = new Judge(options, cluster);
  for (const kind of kinds) {
    try {
      const stages: StageSet = new Map();
      const visit = kind === stage ? (object: JsonObject) => void stages.set(object, undefined) : undefined;
      yield* auditKind(cluster, kind, judge, { ...options, visit });
      if (stages.size > 0) yield* await compareSet(stages, { ...options, judge });
    } catch (error) {
      if (!(error instanceof ClusterError)) throw error;
      // Every API server has Nodes, so a 404 for them is a failure.
      if (error.status === 404 && kind.group !== '') {
        yield { type: 'note', message: `the CRD for ${kind.kind} (${apiVersionOf(kind)}) is not installed` };
        continue;
      }
      yield { type: 'failure', message: `cannot list ${kind.kind}s: ${error.message}` };
      // With no answer, or no credentials, the other kinds would fail alike.
      if (hasStatus(error, 0, 401)) break;
    }
  }
  yield* judge.notices();
}

/** Throws if the kind cannot be listed. */
export async function* auditKind(
  cluster: Cluster,
  kind: Kind,
  judge: Judge,
  { visit, progress }: Observers,
): AsyncIterable<Outcome> {
  let done = 0;
  for await (const { items, remaining } of cluster.list(collectionOf(kind), { pageSize: PAGE_SIZE })) {
    for (const object of items.filter(isRecord)) {
      visit?.(object);
      const verdict = await judge.verdict({ kind, object });
      yield* reportedFindings(verdict, identityOf(object, kind.kind));
      yield checked(verdict);
    }
    done += items.length;
    progress?.(`${kind.kind}s: ${done}${remaining === undefined ? '' : ` of ${done + remaining}`}`);
  }
}
