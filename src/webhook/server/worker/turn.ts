import type { ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import type { AdmissionContext, Phase } from '../../../admission/admit.ts';
import { Rejection } from '../body.ts';
import { inMebibytes, type Limits } from '../limits.ts';
import type { Answered, FromWorker, Job, WorkerLimit } from './messages.ts';
import { answerCalls, type ClusterCall } from './remote-cluster.ts';

/** How often the process is held against its limits, in milliseconds. */
const WATCH_INTERVAL = 10;

/** How V8 ends a process whose heap is full, and the kernel one whose container is. */
const OUT_OF_MEMORY: readonly unknown[] = ['SIGABRT', 'SIGTRAP', 'SIGKILL'];

/** One review in the worker process, which it kills past a limit on time or memory. */
export class Turn {
  private readonly limitNames: Record<WorkerLimit, string>;
  private readonly answerCall: ((call: ClusterCall) => Promise<unknown>) | undefined;
  private fallbacks: Record<WorkerLimit, Answered> | undefined;
  private end: number;
  private settle: (outcome: Answered | Error) => void = () => undefined;

  constructor(
    private readonly child: ChildProcess,
    private readonly context: AdmissionContext & { readonly limits: Limits },
    private readonly deadline: number,
  ) {
    // Until the body is parsed there is no answer to give, so only a hang ends the turn for time.
    this.end = performance.now() + context.limits.request;
    this.answerCall = context.cluster && answerCalls(context.cluster);
    this.limitNames = {
      time: `the time limit of ${context.limits.deadline / 1000} s`,
      memory: `the memory limit of ${inMebibytes(context.limits.workerHeap)}`,
    };
  }

  async take(phase: Phase, chunks: Uint8Array[]): Promise<Answered> {
    const { policy, cluster } = this.context;
    const settled = new Promise<Answered | Error>((resolve) => (this.settle = resolve));
    const watch = setInterval(() => this.enforceLimits(), WATCH_INTERVAL);
    this.child.removeAllListeners().on('error', this.settle);
    this.child.on('message', (message: FromWorker) => this.received(message));
    this.child.on('exit', (status, signal) => this.exited(status, signal));
    const job: Job = {
      type: 'job',
      phase,
      chunks,
      policy,
      hasCluster: Boolean(cluster),
      limits: this.limitNames,
    };
    this.send(job);
    const outcome = await settled;
    clearInterval(watch);
    if (outcome instanceof Error) throw outcome;
    return outcome;
  }

  private received(message: FromWorker): void {
    switch (message.type) {
      case 'parsed':
        this.end = Math.max(this.deadline, performance.now() + this.context.limits.shortestTurn);
        this.fallbacks = message.fallbacks;
        return;
      case 'call':
        void this.reply(message.id, message.call);
        return;
      case 'answered':
        this.settle(message.answered);
        return;
      case 'rejected':
        this.settle(new Rejection(message.statusCode, message.message, message.detail));
    }
  }

  private async reply(id: number, call: ClusterCall): Promise<void> {
    const [result] = await Promise.allSettled([this.answerCall?.(call)]);
    this.send({ type: 'reply', id, result });
  }

  /** A message is lost only on a process that has ended, and its exit says why. */
  private send(message: object): void {
    if (this.child.connected) this.child.send(message, () => undefined);
  }

  private enforceLimits(): void {
    if (privateMemoryOf(this.child) > this.context.limits.workerMemory) this.giveUp('memory');
    else if (performance.now() > this.end) this.giveUp('time');
  }

  private exited(status: number | null, signal: string | null): void {
    if (OUT_OF_MEMORY.includes(signal)) this.giveUp('memory');
    else this.settle(new Error(`the worker process ended with ${signal ?? `status ${String(status)}`}`));
  }

  private giveUp(limit: WorkerLimit): void {
    this.child.kill('SIGKILL');
    const unread = `reading the body goes past ${this.limitNames[limit]}; split the object`;
    this.settle(this.fallbacks?.[limit] ?? new Rejection(413, unread));
  }
}

/** In bytes, where Linux tells. The heap's limit is not enough: JSON.parse keeps its stack outside the heap. */
function privateMemoryOf({ pid }: ChildProcess): number {
  try {
    return (
      Number(/^RssAnon:\s*(\d+)/m.exec(fs.readFileSync(`/proc/${String(pid)}/status`, 'utf8'))?.[1]) * 1024
    );
  } catch {
    return 0;
  }
}
