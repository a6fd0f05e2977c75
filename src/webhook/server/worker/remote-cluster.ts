// The worker has no connection to the cluster. It asks the server, and so shares its cache and its limits.
import type { ClusterAccess } from '../../../admission/admit.ts';
import type { ClusterFacts, FactsLookup } from '../../../kubernetes/facts.ts';
import type { AccessReview } from '../../../kubernetes/permission.ts';

interface FactQuery {
  readonly method: keyof ClusterFacts;
  readonly args: readonly unknown[];
}

export type ClusterCall =
  | { readonly type: 'facts'; readonly queries: readonly [key: string, FactQuery][] }
  | { readonly type: 'recheck' }
  | { readonly type: 'review'; readonly args: Parameters<AccessReview> };

/** Has the server answer a call. The value's type is whatever the method that was called gives. */
export type CallServer = (call: ClusterCall) => Promise<never>;

/** The worker's side. */
export function remoteCluster(call: CallServer): ClusterAccess {
  return { facts: { lookUp: () => remoteLookup(call) }, review: (...args) => call({ type: 'review', args }) };
}

function remoteLookup(call: CallServer): FactsLookup {
  // By query. Each answer has the type of its method, which the compiler cannot follow to another process.
  let known: Record<string, never> = {};
  const missed = new Map<string, FactQuery>();
  const fact =
    <Method extends keyof ClusterFacts>(method: Method) =>
    (...args: Parameters<ClusterFacts[Method]>): ReturnType<ClusterFacts[Method]> | undefined => {
      const key = JSON.stringify([method, args]);
      if (!(key in known)) missed.set(key, { method, args });
      return known[key];
    };
  return {
    facts: {
      minorVersion: fact('minorVersion'),
      discovery: fact('discovery'),
      resourceOf: fact('resourceOf'),
      hasAccount: fact('hasAccount'),
      accountHolds: fact('accountHolds'),
      hasHookAction: fact('hasHookAction'),
    },
    async learnMore() {
      if (missed.size === 0) return false;
      const answers: [string, never][] = await call({ type: 'facts', queries: [...missed] });
      for (const [key, answer] of answers) known[key] = answer;
      missed.clear();
      return true;
    },
    async recheck() {
      const isOutOfDate: unknown = await call({ type: 'recheck' });
      if (isOutOfDate) known = {};
      return Boolean(isOutOfDate);
    },
  };
}

/** The server's side, for the calls of one review. */
export function answerCalls({
  facts: source,
  review,
}: ClusterAccess): (call: ClusterCall) => Promise<unknown> {
  const { facts, learnMore, recheck } = source.lookUp();
  const ask = ([key, { method, args }]: [string, FactQuery]): unknown[] => [
    key,
    Reflect.apply(facts[method].bind(facts), undefined, args),
  ];
  return async (call) => {
    if (call.type === 'review') return review(...call.args);
    if (call.type === 'recheck') return recheck?.();
    const answers = call.queries.map(ask);
    return (await learnMore()) ? call.queries.map(ask) : answers;
  };
}
