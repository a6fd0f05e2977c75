// What the server and its worker process say to each other.
import type { Decision, Phase } from '../../../admission/admit.ts';
import type { Policy } from '../../../admission/policy.ts';
import type { Request } from '../../../admission/review.ts';
import type { ClusterCall } from './remote-cluster.ts';

export type WorkerLimit = 'time' | 'memory';

export interface Job {
  readonly type: 'job';
  readonly phase: Phase;
  readonly chunks: readonly Uint8Array[];
  readonly policy: Policy;
  readonly hasCluster: boolean;
  /** Each as a refusal names it. */
  readonly limits: Record<WorkerLimit, string>;
}

export interface Answered {
  /** Without its objects. */
  readonly request: Request;
  readonly decision: Decision;
}

/** The outcome of a `call`. Only the caller knows the type of its value. */
export interface Reply {
  readonly type: 'reply';
  readonly id: number;
  readonly result: PromiseSettledResult<never>;
}

export type FromWorker =
  /** What to answer if the worker has to be killed. The server cannot say, as it never parses the body. */
  | { readonly type: 'parsed'; readonly fallbacks: Record<WorkerLimit, Answered> }
  | { readonly type: 'call'; readonly id: number; readonly call: ClusterCall }
  | { readonly type: 'answered'; readonly answered: Answered }
  | {
      readonly type: 'rejected';
      readonly statusCode: number;
      readonly message: string;
      readonly detail?: string | undefined;
    };
