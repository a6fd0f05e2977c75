// Judges large and costly reviews in a child process. A worker thread would not do: when JSON.parse outgrows a
// thread's heap, V8 aborts the whole process.
import { type ChildProcess, fork } from 'node:child_process';
import pLimit from 'p-limit';
import type { AdmissionContext, Phase } from '../../../admission/admit.ts';
import { type Backlog, type Body, Rejection } from '../body.ts';
import { inMebibytes, type Limits, MIB } from '../limits.ts';
import type { Answered } from './messages.ts';
import { Turn } from './turn.ts';

export interface WorkerOptions extends AdmissionContext {
  /** The built form of ./main.ts. */
  readonly workerFile: string | URL;
  readonly limits: Limits;
}

/** Starts its process when a review needs one, and ends it when it has been idle. */
export class Worker {
  private readonly queue = pLimit(1);
  private child: ChildProcess | undefined;
  private idle: NodeJS.Timeout | undefined;

  constructor(
    private readonly options: WorkerOptions,
    private readonly backlog: Backlog,
  ) {}

  /** Reviews take turns. One whose client has gone by then is passed over. */
  answer(phase: Phase, body: Body, isAbandoned: () => boolean): Promise<Answered> {
    const { limits } = this.options;
    const deadline = performance.now() + limits.deadline;
    this.backlog.hold(body);
    return this.queue(async () => {
      this.backlog.release(body);
      if (isAbandoned()) throw new Rejection(408, 'the client left while its review was waiting');
      if (body.isDropped) {
        const limit = `the limit of ${inMebibytes(limits.backlog)} of waiting reviews`;
        throw new Rejection(503, `stagedoor is past ${limit}; retry in a moment`);
      }
      clearTimeout(this.idle);
      try {
        return await new Turn(this.running(), this.options, deadline).take(phase, body.chunks.splice(0));
      } finally {
        this.idle = setTimeout(() => this.stop(), limits.workerIdle).unref();
      }
    });
  }

  stop(): void {
    this.child?.kill('SIGKILL');
  }

  private running(): ChildProcess {
    if (this.child?.connected && !this.child.killed) return this.child;
    const { workerFile, limits } = this.options;
    return (this.child = fork(workerFile, {
      execArgv: [`--max-old-space-size=${limits.workerHeap / MIB}`, '--max-semi-space-size=8'],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    }));
  }
}
