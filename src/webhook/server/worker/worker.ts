// Shares one worker process among the reviews that are too large or too costly for the server's own thread.
import { Unavailable } from '../../../kubernetes/facts.ts';
import { Child, type ChildOptions } from './child.ts';
import { FairQueue } from './fair-queue.ts';

export type WorkerOptions = ChildOptions;

export interface Ticket {
  readonly requester: string;
  /** By `performance.now()`. */
  readonly deadline: number;
}

interface Turn extends Ticket {
  /** It never rejects. */
  take(child: Child): Promise<void>;
}

export class Worker {
  private readonly queue = new FairQueue<Turn>();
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
        if (!this.queue.delete(turn)) return false;
        workerQueue.dec();
        endWait();
        return true;
      };
      const timeout = setTimeout(() => {
        const reason = leaveQueue() ? 'was busy with other reviews' : 'did not finish in time';
        reject(new Unavailable(`stagedoor's worker ${reason}; retry in a moment`));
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
      this.queue.add(turn);
      workerQueue.inc();
      if (!this.isBusy) void this.serve();
    });
  }

  stop(): void {
    this.child.stop();
  }

  private async serve(): Promise<void> {
    this.isBusy = true;
    clearTimeout(this.idle);
    for (let turn = this.queue.peek(); turn; turn = this.queue.peek()) {
      await turn.take(this.child);
      this.queue.sendToBack(turn.requester);
    }
    this.idle = setTimeout(() => this.stop(), this.options.limits.workerIdle).unref();
    this.isBusy = false;
  }
}
