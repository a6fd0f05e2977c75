// The worker has no connection to the cluster. It asks the server what its cache holds.
import type { ClusterFacts, FactsLookup } from '../../../kubernetes/facts.ts';

export interface Query {
  readonly key: string;
  readonly method: keyof ClusterFacts;
  readonly args: readonly unknown[];
}

export type Answer = readonly [key: string, value: unknown];

/** The worker's side. */
export function remoteLookup(ask: (queries: Query[]) => Promise<readonly Answer[]>): FactsLookup {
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
      Object.assign(known, Object.fromEntries(answers));
      missed.clear();
      return answers.some(([, value]) => value !== undefined);
    },
  };
}

/** The server's side. */
export function answerQueries(facts: ClusterFacts, queries: readonly Query[]): Answer[] {
  return queries.map(({ key, method, args }) => [
    key,
    Reflect.apply(facts[method].bind(facts), undefined, args),
  ]);
}
