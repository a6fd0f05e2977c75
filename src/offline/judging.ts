// The webhook's rules as a command runs them: alone, or with the facts of a cluster.
import { judge, judgeInCluster, untilSettled } from '../admission/judge.ts';
import type { Policy } from '../admission/policy.ts';
import type { Verdict } from '../admission/verdict.ts';
import type { Write } from '../admission/write.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { hasStatus } from '../cluster/errors.ts';
import { collectionOf } from '../cluster/paths.ts';
import { isRecord } from '../core/record.ts';
import { messageOf } from '../core/wording.ts';
import { executionHook } from '../kinds/execution-hook/index.ts';
import { hookAction } from '../kinds/hook-action/index.ts';
import { stage } from '../kinds/stage/index.ts';
import type { ClusterFacts, FactSource } from '../kubernetes/facts.ts';
import type { JsonObject } from '../kubernetes/json.ts';
import { HookTargets } from './hook-targets.ts';
import { identityOf, type Notice } from './outcome.ts';

export interface JudgeOptions {
  readonly policy: Policy;
  /** With a cluster, the rules that ask the API server run too. */
  readonly cluster?: Cluster | undefined;
}

/** A page of real Nodes, with their lists of images, is a few megabytes. */
export const PAGE_SIZE = 250;

export class Judge {
  private readonly errors: unknown[] = [];
  private readonly hookActions = new Set<string>();
  private facts: FactSource | undefined;
  private deployed: Promise<JsonObject[]> | undefined;
  private readonly targets: HookTargets | undefined;

  /** `audit` has a cluster to list pods in, even where the webhook's rules are not to ask it. */
  constructor(
    private readonly options: JudgeOptions,
    podsFrom = options.cluster,
  ) {
    this.targets = podsFrom && new HookTargets(podsFrom, this.errors);
  }

  async verdict(write: Write): Promise<Verdict> {
    const verdict = await this.webhookVerdict(write);
    if (write.kind === executionHook && !this.isDown()) await this.targets?.check(write.object, verdict);
    return verdict;
  }

  /** After one failure, a cluster that is down would cost a time-out for each object. */
  private isDown(): boolean {
    return this.errors.some((error) => hasStatus(error, 0, 401));
  }

  private async webhookVerdict(write: Write): Promise<Verdict> {
    const { policy, cluster } = this.options;
    if (!cluster || this.isDown()) return judge(write, policy);
    const { namespace = '', name = '' } = identityOf(write.object, write.kind.kind);
    if (write.kind === hookAction) this.hookActions.add(`${namespace}/${name}`);
    this.facts ??= withHookActions(await factsOf(cluster, this.errors), this.hookActions);
    return judgeInCluster(write, policy, this.facts);
  }

  /** Runs `work` with the cluster's facts, if a verdict has had any. */
  async withFacts<Result>(work: (facts: ClusterFacts | undefined) => Result): Promise<Result> {
    const lookup = this.facts?.lookUp();
    return lookup ? untilSettled(lookup, () => work(lookup.facts)) : work(undefined);
  }

  /** The cluster's Stages, which are listed once. There are none without a cluster, or without their CRD. */
  deployedStages(): Promise<JsonObject[]> {
    return (this.deployed ??= this.listStages().catch((error: unknown) => {
      if (!hasStatus(error, 404)) this.errors.push(error);
      return [];
    }));
  }

  private async listStages(): Promise<JsonObject[]> {
    const pages = this.options.cluster?.list(collectionOf(stage), { pageSize: PAGE_SIZE }) ?? [];
    const stages = [];
    for await (const { items } of pages) stages.push(...items.filter(isRecord));
    return stages;
  }

  /** The questions that the cluster has left unanswered so far. */
  notices(): Notice[] {
    const failures = [...new Set(this.errors.map(messageOf))].map((message): Notice => ({
      type: 'failure',
      message: `some rules could not ask the cluster: ${message}`,
    }));
    return [...failures, ...(this.targets?.notes ?? [])];
  }
}

/** A lookup that fails adds to `errors`. The cache is imported here, since most runs have no cluster. */
export async function factsOf(cluster: Cluster, errors: unknown[]): Promise<FactSource> {
  const { CachedFacts } = await import('../cluster/facts/cached-facts.ts');
  return new CachedFacts(cluster, { failed: (error) => errors.push(error) });
}

/** A HookAction earlier in the same files will be there by the time that its hook is applied. */
function withHookActions(source: FactSource, actions: ReadonlySet<string>): FactSource {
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
