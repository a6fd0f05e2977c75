import { Alarm } from '../cluster/alarm.ts';
import { Backoff } from '../cluster/backoff.ts';
import { hasStatus } from '../cluster/errors.ts';

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 30_000;

/** A conflict only means that someone else wrote first, unless it happens this often in a row. */
const QUIET_CONFLICTS = 5;

export interface Task {
  /** One look, with whatever writes it takes. Gives what is still awaited, if anything. */
  pass(): Promise<string | undefined>;
  /** Reports a failure, and gives its text. */
  failed(error: unknown): string;
}

/** Runs one task when woken, and again after a failure. Each has its own loop, so none waits for another. */
export class Loop {
  /** Why the task is not done, or nothing if it is. */
  pending: string | undefined = 'not looked at yet';

  readonly #task: Task;
  readonly #signal: AbortSignal;
  readonly #alarm: Alarm;
  readonly #backoff = new Backoff(FIRST_RETRY_MS, LONGEST_RETRY_MS);
  #failures = 0;

  constructor(task: Task, signal: AbortSignal) {
    this.#task = task;
    this.#signal = signal;
    this.#alarm = new Alarm(signal);
  }

  /** Resolves after the first pass, however that went. */
  async start(): Promise<void> {
    void this.#run(await this.#pass());
  }

  wake(): void {
    this.#alarm.ring();
  }

  async #run(firstDue: number): Promise<void> {
    await this.#alarm.waitUntil(firstDue);
    while (!this.#signal.aborted) await this.#alarm.waitUntil(await this.#pass());
  }

  /** Gives the time of the next pass. */
  async #pass(): Promise<number> {
    try {
      this.pending = await this.#task.pass();
      this.#failures = 0;
      this.#backoff.reset();
      return Infinity;
    } catch (error) {
      const isRace = ++this.#failures <= QUIET_CONFLICTS && hasStatus(error, 409);
      if (isRace) this.pending ??= 'someone else is writing it';
      else if (!this.#signal.aborted) this.pending = this.#task.failed(error);
      return Date.now() + this.#backoff.next();
    }
  }
}
