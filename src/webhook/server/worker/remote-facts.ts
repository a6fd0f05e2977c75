// The worker has no connection to the cluster. It asks the server what its cache holds.
import type { ClusterFacts, FactsLookup } from '../../../kubernetes/facts.ts';

export interface Query {
  readonly key: string;
  readonly method: keyof ClusterFacts;
  readonly args: readonly unknown[];
}

export interface Answer extends Pick<Query, 'key' | 'method'> {
  /** Absent where it is the method's latest value over again. */
  readonly fresh?: { readonly value: unknown };
}

/**
 * Each side keeps the latest value of each method, for as long as the worker lives. Most jobs ask for the same
 * discovery and the same schema, which take about as long to copy as the job takes to compute.
 */
export type LatestValues = Map<keyof ClusterFacts, unknown>;

/** The worker's side. */
export function remoteLookup(
  ask: (queries: Query[]) => Promise<readonly Answer[]>,
  latest: LatestValues,
): FactsLookup {
  // Each answer has the type of its method, which the compiler cannot follow to another process.
  const known: Record<string, never> = {};
  const missed = new Map<string, Query>();
  const fact =
    <Method extends keyof ClusterFacts>(method: Method) =>
    (...args: Parameters<ClusterFacts[Method]>): ReturnType<ClusterFacts[Method]> | undefined => {
      const key = JSON.stringify([method, args]);
      if (!(key in known)) missed.set(key, { key, method, args });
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
      const answers = await ask([...missed.values()]);
      const values = answers.map(({ key, method, fresh }) => {
        if (fresh) latest.set(method, fresh.value);
        return [key, latest.get(method)] as const;
      });
      Object.assign(known, Object.fromEntries(values));
      missed.clear();
      return values.some(([, value]) => value !== undefined);
    },
  };
}

/** The server's side. */
export function answerQueries(
  facts: ClusterFacts,
  queries: readonly Query[],
  latest: LatestValues,
): Answer[] {
  return queries.map(({ key, method, args }) => {
    const value: unknown = Reflect.apply(facts[method].bind(facts), undefined, args);
    if (value === latest.get(method)) return { key, method };
    latest.set(method, value);
    return { key, method, fresh: { value } };
  });
}
