// Judges large and costly reviews in a child process. A worker thread would not do: when JSON.parse outgrows a
// thread's heap, V8 aborts the whole process.
import { type ChildProcess, fork } from 'node:child_process';
import fs from 'node:fs';
import pLimit from 'p-limit';
import type { AdmissionContext, Phase } from '../../admission/admit.ts';
import { type Backlog, type Body, Rejection } from '../body.ts';
import { inMebibytes, type Limits, MIB } from '../limits.ts';
import type { Answered, FromWorker, Job, WorkerLimit } from './messages.ts';
import { answerCalls } from './remote-cluster.ts';

/** How often a review is held against its limits, in milliseconds. */
const WATCH_INTERVAL = 10;

/** How V8 ends a process whose heap is full, and the kernel one whose container is. */
const OUT_OF_MEMORY: readonly unknown[] = ['SIGABRT', 'SIGTRAP', 'SIGKILL'];

export interface WorkerOptions extends AdmissionContext {
  /** The built form of ./main.ts. */
  readonly workerFile: string | URL;
  readonly limits: Limits;
}

/** Starts its process when a review needs one, and ends it past a limit or when it has been idle. */
export class Worker {
  readonly #queue = pLimit(1);
  readonly #limitNames: Record<WorkerLimit, string>;
  #child: ChildProcess | undefined;
  #hasStarted = false;
  #idle: NodeJS.Timeout | undefined;

  constructor(
    private readonly options: WorkerOptions,
    private readonly backlog: Backlog,
  ) {
    const { deadline, workerHeap } = options.limits;
    this.#limitNames = {
      time: `the time limit of ${deadline / 1000} s`,
      memory: `the memory limit of ${inMebibytes(workerHeap)}`,
    };
  }

  /** Reviews take turns. One whose client has gone by then is passed over. */
  answer(phase: Phase, body: Body, isAbandoned: () => boolean): Promise<Answered> {
    const { policy, cluster, limits } = this.options;
    const deadline = performance.now() + limits.deadline;
    this.backlog.hold(body);
    return this.#queue(async () => {
      this.backlog.release(body);
      if (isAbandoned()) throw new Rejection(408, 'the client left while the review was waiting');
      if (body.isDropped) {
        const limit = `the limit of ${inMebibytes(limits.backlog)} of waiting reviews`;
        throw new Rejection(503, `stagedoor is past ${limit}; retry in a moment`);
      }
      const chunks = body.chunks.splice(0);
      const job: Job = {
        type: 'job',
        phase,
        chunks,
        policy,
        hasCluster: Boolean(cluster),
        limits: this.#limitNames,
      };
      clearTimeout(this.#idle);
      return this.#run(job, deadline).finally(() => {
        this.#idle = setTimeout(() => this.stop(), limits.workerIdle).unref();
      });
    });
  }

  stop(): void {
    this.#child?.kill('SIGKILL');
    this.#child = undefined;
  }

  #start(): ChildProcess {
    const { workerFile, limits } = this.options;
    const execArgv = [`--max-old-space-size=${limits.workerHeap / MIB}`, '--max-semi-space-size=8'];
    const child = fork(workerFile, {
      execArgv,
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const forget = (): void => {
      if (this.#child === child) this.#child = undefined;
    };
    this.#hasStarted = false;
    return (this.#child = child.on('exit', forget).on('error', forget));
  }

  #run(job: Job, deadline: number): Promise<Answered> {
    const { cluster, limits } = this.options;
    const child = this.#child ?? this.#start();
    const answerCall = cluster && answerCalls(cluster);
    let fallbacks: Record<WorkerLimit, Answered> | undefined;
    let cleanUp: () => void;
    return new Promise<Answered>((resolve, reject) => {
      const begin = (): void => {
        this.#hasStarted = true;
        deadline = Math.max(deadline, performance.now() + limits.shortestTurn);
        post(child, job);
      };
      const giveUp = (limit: WorkerLimit): void => {
        this.stop();
        if (fallbacks) resolve(fallbacks[limit]);
        else
          reject(
            new Rejection(413, `reading the body goes past ${this.#limitNames[limit]}; split the object`),
          );
      };
      const onMessage = (message: FromWorker): void => {
        if (message.type === 'started') begin();
        else if (message.type === 'parsed') fallbacks = message.fallbacks;
        else if (message.type === 'answered') resolve(message.answered);
        else if (message.type === 'rejected')
          reject(new Rejection(message.statusCode, message.message, message.detail));
        else
          void Promise.allSettled([answerCall?.(message.call)]).then(([result]) =>
            post(child, { type: 'reply', id: message.id, result }),
          );
      };
      const onExit = (status: number | null, signal: string | null): void => {
        if (OUT_OF_MEMORY.includes(signal)) giveUp('memory');
        else reject(new Error(`the worker process ended with ${signal ?? `status ${String(status)}`}`));
      };
      const watch = setInterval(() => {
        if (privateMemoryOf(child) > limits.workerMemory) giveUp('memory');
        else if (this.#hasStarted && performance.now() > deadline) giveUp('time');
      }, WATCH_INTERVAL);
      child.on('message', onMessage).on('exit', onExit).on('error', reject);
      cleanUp = () => {
        clearInterval(watch);
        child.off('message', onMessage).off('exit', onExit).off('error', reject);
      };
      if (this.#hasStarted) begin();
    }).finally(() => cleanUp());
  }
}

/** A message is lost only on a process that has ended, and its exit says why. */
function post(child: ChildProcess, message: object): void {
  child.send(message, () => undefined);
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
