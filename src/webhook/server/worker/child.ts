// The worker process, as the server sees it. A thread would not do: when JSON.parse outgrows a thread's heap, V8
// aborts the whole process.
import { type ChildProcess, fork } from 'node:child_process';
import type { Logger } from 'pino';
import type { Assessment } from '../../../admission/assess.ts';
import { messageOf } from '../../../core/wording.ts';
import { type ClusterFacts, Unavailable } from '../../../kubernetes/facts.ts';
import { Rejection } from '../body.ts';
import { inMebibytes, type Limits, MIB } from '../limits.ts';
import type { Metrics, RestartReason } from '../metrics.ts';
import { type FromWorker, type Job, pack, type ToWorker } from './messages.ts';
import { answerQueries, type LatestValues } from './remote-facts.ts';
import { Usage } from './usage.ts';

export interface ChildOptions {
  /** The built form of ./main.ts. */
  readonly workerFile: string | URL;
  readonly limits: Limits;
  readonly log: Logger;
  readonly metrics: Metrics;
}

/** How often the process is held against its limits, in milliseconds. */
const WATCH_INTERVAL = 10;

/** How V8 ends a process whose heap is full. */
const OUT_OF_MEMORY: readonly unknown[] = ['SIGABRT', 'SIGTRAP'];

/** Runs one job at a time. It starts a process when a job needs one, and kills it past a limit. */
export class Child {
  private process: ChildProcess | undefined;
  private readonly latestFacts: LatestValues = new Map();
  /** Takes the next message of the process, or its loss. */
  private receive: ((message: FromWorker | Unavailable) => void) | undefined;

  constructor(private readonly options: ChildOptions) {}

  /** The job's questions are answered with what `facts` knows at once, so it never waits for the cluster. */
  async run(job: Job, facts: ClusterFacts | undefined): Promise<Assessment> {
    const usage = new Usage((this.process ??= this.start()).pid);
    const watch = setInterval(() => this.enforceLimits(usage), WATCH_INTERVAL);
    try {
      let reply = await this.exchange({ type: 'job', job, hasFacts: facts !== undefined });
      while (reply.type === 'queries')
        reply = await this.exchange({
          type: 'answers',
          answers: facts ? answerQueries(facts, reply.queries, this.latestFacts) : [],
        });
      if (reply.type === 'rejected') throw new Rejection(reply.statusCode, reply.message, reply.detail);
      return reply.result;
    } finally {
      clearInterval(watch);
    }
  }

  /** Fails the job, if there is one. The next job gets a new process. */
  stop(what = 'was stopped'): void {
    this.process?.kill('SIGKILL');
    this.process = undefined;
    this.receive?.(new Unavailable(`stagedoor's worker ${what}`));
  }

  private async exchange(message: ToWorker): Promise<FromWorker> {
    const reply = await new Promise<FromWorker | Unavailable>((resolve) => {
      this.receive = resolve;
      try {
        // A message is lost only on a process that has ended, and its exit says why.
        this.process?.send(pack(message), () => undefined);
      } catch (error) {
        this.lose('exit', `could not be reached (${messageOf(error)})`);
      }
    });
    if (reply instanceof Unavailable) throw reply;
    return reply;
  }

  private start(): ChildProcess {
    const { workerFile, limits } = this.options;
    this.latestFacts.clear();
    const child = fork(workerFile, {
      execArgv: [`--max-old-space-size=${limits.workerHeap / MIB}`, '--max-semi-space-size=8'],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    // A process that we have let go of may still be heard from.
    const isCurrent = (): boolean => child === this.process;
    child.on('message', ({ message }: { message: FromWorker }) => {
      if (isCurrent()) this.receive?.(message);
    });
    child.on('error', (error) => {
      if (isCurrent()) this.lose('exit', `could not start (${error.message})`);
    });
    child.on('exit', (status, signal) => {
      if (!isCurrent()) return;
      if (OUT_OF_MEMORY.includes(signal)) this.loseToMemory();
      else this.lose('exit', `ended with ${signal ?? `status ${String(status)}`}`);
    });
    return child;
  }

  private enforceLimits(usage: Usage): void {
    const { workerMemory, deadline } = this.options.limits;
    if (usage.privateMemory() > workerMemory) this.loseToMemory();
    else if (usage.hangs(deadline)) this.lose('time', 'hung');
  }

  private loseToMemory(): void {
    this.lose('memory', `went past its memory limit of ${inMebibytes(this.options.limits.workerHeap)}`);
  }

  private lose(reason: RestartReason, what: string): void {
    this.options.metrics.workerRestarts.inc({ reason });
    this.options.log.warn({ reason: `it ${what}` }, 'lost the worker process');
    this.stop(what);
  }
}
