// Shares one worker process among comparisons, and reviews that are too large or too costly for the server's thread.
import { Unavailable } from '../../../kubernetes/facts.ts';
import { Child, type ChildOptions } from './child.ts';
import { FairQueue } from './fair-queue.ts';

export type WorkerOptions = ChildOptions;

interface Ticket {
  readonly requester: string;
  /** By `performance.now()`. */
  readonly deadline: number;
  /** Set for a comparison, which lets every review that waits go first. */
  readonly yields?: boolean;
}

interface Turn extends Ticket {
  /** It never rejects. */
  take(child: Child): Promise<void>;
}

export class Worker {
  private readonly reviews = new FairQueue<Turn>();
  private readonly comparisons = new FairQueue<Turn>();
  private readonly child: Child;
  private isBusy = false;
  private idle: NodeJS.Timeout | undefined;

  constructor(private readonly options: WorkerOptions) {
    this.child = new Child(options);
  }

  /**
   * Lends the process to `work` in the requester's turn. It rejects with `Unavailable` at the deadline. Work that has
   * begun then goes on: the budget soon ends it, and a new process would cost the next review more.
   */
  inTurn<Result>(ticket: Ticket, work: (child: Child) => Promise<Result>): Promise<Result> {
    const { workerQueue, workerWait } = this.options.metrics;
    const endWait = workerWait.startTimer();
    return new Promise((resolve, reject) => {
      const leaveQueue = (): boolean => {
        if (!this.queueOf(turn).delete(turn)) return false;
        workerQueue.dec();
        endWait();
        return true;
      };
      const timeout = setTimeout(() => {
        const reason = leaveQueue() ? 'was busy with other reviews' : 'did not finish in time';
        reject(new Unavailable(`stagedoor's worker ${reason}`));
      }, ticket.deadline - performance.now());
      const take = async (child: Child): Promise<void> => {
        leaveQueue();
        resolve(await work(child));
      };
      const turn: Turn = {
        ...ticket,
        take: (child) =>
          take(child)
            .catch(reject)
            .finally(() => clearTimeout(timeout)),
      };
      this.queueOf(turn).add(turn);
      workerQueue.inc();
      if (!this.isBusy) void this.serve();
    });
  }

  stop(): void {
    this.child.stop();
  }

  private queueOf({ yields }: Turn): FairQueue<Turn> {
    return yields ? this.comparisons : this.reviews;
  }

  private next(): Turn | undefined {
    return this.reviews.peek() ?? this.comparisons.peek();
  }

  private async serve(): Promise<void> {
    this.isBusy = true;
    clearTimeout(this.idle);
    for (let turn = this.next(); turn; turn = this.next()) {
      await turn.take(this.child);
      this.queueOf(turn).sendToBack(turn.requester);
    }
    this.idle = setTimeout(() => this.stop(), this.options.limits.workerIdle).unref();
    this.isBusy = false;
  }
}
