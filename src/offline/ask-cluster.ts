// `--cluster` for a command: the rules that ask the API server, and a failure if it did not answer.
import { judge, judgeInCluster } from '../admission/judge.ts';
import type { Policy } from '../admission/policy.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { hasStatus } from '../cluster/errors.ts';
import { CachedFacts } from '../cluster/facts/cached-facts.ts';
import { hookAction } from '../kinds/hook-action/index.ts';
import type { FactSource } from '../kubernetes/facts.ts';
import { messageOf } from '../core/text/phrases.ts';
import { identityOf, type Judge, type Outcome } from './outcome.ts';

export async function* askingCluster(
  cluster: Cluster,
  policy: Policy,
  run: (judge: Judge) => AsyncIterable<Outcome>,
): AsyncIterable<Outcome> {
  const errors: unknown[] = [];
  const actions = new Set<string>();
  const facts = withActions(new CachedFacts(cluster, { failed: (error) => errors.push(error) }), actions);
  yield* run((write) => {
    const { namespace = '', name = '' } = identityOf(write.object, write.kind.kind);
    if (write.kind === hookAction) actions.add(`${namespace}/${name}`);
    // After one failure, a cluster that is down would cost a time-out for each object.
    return errors.some((error) => hasStatus(error, 0, 401))
      ? judge(write, policy)
      : judgeInCluster(write, policy, facts);
  });
  for (const message of new Set(errors.map(messageOf))) {
    yield { type: 'failure', message: `some rules could not ask the cluster: ${message}` };
  }
}

/** A HookAction earlier in the same files will be there by the time that its hook is applied. */
function withActions(source: FactSource, actions: ReadonlySet<string>): FactSource {
  return {
    lookUp() {
      const lookup = source.lookUp();
      const hasHookAction = (namespace: string, name: string): boolean | undefined =>
        actions.has(`${namespace}/${name}`) ||
        actions.has(`/${name}`) ||
        lookup.facts.hasHookAction(namespace, name);
      return { ...lookup, facts: { ...lookup.facts, hasHookAction } };
    },
  };
}
