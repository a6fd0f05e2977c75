import type { Socket } from 'node:net';
import type { Review, StageSource } from '../../admission/admit.ts';
import { assess, type Assessment, type Phase } from '../../admission/assess.ts';
import type { Policy } from '../../admission/policy.ts';
import type { Request } from '../../admission/review.ts';
import { type ClusterFacts, Unavailable } from '../../kubernetes/facts.ts';
import { type Backlog, type Body, parseReview, Rejection } from './body.ts';
import { inMebibytes, type Limits } from './limits.ts';
import type { Worker } from './worker/worker.ts';

interface Server {
  readonly policy: Policy;
  readonly limits: Limits;
  readonly backlog: Backlog;
  readonly worker: Worker;
}

/** A small review is tried here with a small budget. Any other goes to the worker, and holds up no small one. */
export class ReceivedReview implements Review {
  private readonly deadline: number;
  /** Set for as long as the review counts as small. */
  private request: Request | undefined;

  constructor(
    private readonly phase: Phase,
    private readonly body: Body,
    private readonly socket: Socket,
    private readonly server: Server,
  ) {
    this.deadline = performance.now() + server.limits.deadline;
    if (body.size <= server.limits.smallBody) this.request = parseReview(body.chunks);
  }

  async assess(facts: ClusterFacts | undefined): Promise<Assessment> {
    const assessment = (await this.assessHere(facts)) ?? (await this.assessInWorker(facts));
    // What follows would cost calls to the API server.
    this.ensureAwaited();
    return assessment;
  }

  async compare(stages: StageSource, facts: ClusterFacts): Promise<Assessment> {
    const { policy, limits, backlog, worker } = this.server;
    const timeoutMs = Math.min(limits.comparison, this.timeLeft());
    const deadline = performance.now() + timeoutMs;
    await stages.refresh(timeoutMs);
    backlog.hold(this.body);
    return worker.inTurn({ requester: this.body.requester, deadline, yields: true }, (child) =>
      child.run({ stages: stages.latest, chunks: this.chunksToSend(), policy }, facts),
    );
  }

  timeLeft(): number {
    return this.deadline + this.server.limits.grace - performance.now();
  }

  private async assessHere(facts: ClusterFacts | undefined): Promise<Assessment | undefined> {
    if (!this.request) return undefined;
    const { policy, limits } = this.server;
    const lookup = facts && { facts, learnMore: () => Promise.resolve(false) };
    const assessment = await assess(this.phase, this.request, { policy, lookup, allowance: limits.fastPath });
    if (!assessment.isPastLimit) return assessment;
    this.request = undefined;
    return undefined;
  }

  private async assessInWorker(facts: ClusterFacts | undefined): Promise<Assessment> {
    const { phase, body, deadline } = this;
    const { policy, backlog, worker } = this.server;
    backlog.hold(body);
    try {
      return await worker.inTurn({ requester: body.requester, deadline }, (child) =>
        child.run({ phase, chunks: this.chunksToSend(), policy }, facts),
      );
    } catch (error) {
      throw error instanceof Unavailable ? new Unavailable(`${error.message}; retry in a moment`) : error;
    }
  }

  /** It throws if the review is not to be worked on after all. */
  private chunksToSend(): Buffer[] {
    this.ensureAwaited();
    if (!this.body.isDropped) return this.body.chunks;
    const limit = `the limit of ${inMebibytes(this.server.limits.backlog)} of waiting reviews`;
    throw new Unavailable(`stagedoor is past ${limit}`);
  }

  private ensureAwaited(): void {
    if (this.socket.destroyed) throw new Rejection(408, 'the client left before its review was finished');
  }
}
