import { ClusterError } from '../errors.ts';

/** Lets only so many calls run at once, since each holds a connection and its answer. The rest wait in order. */
export class Turns {
  readonly #waiting = new Set<() => void>();
  #free: number;

  constructor(atOnce: number) {
    this.#free = atOnce;
  }

  /** The time-out covers the wait too: `call` is given what is left of it. */
  async take<T>(timeoutMs: number, call: (timeoutMs: number) => Promise<T>): Promise<T> {
    const deadline = performance.now() + timeoutMs;
    if (this.#free > 0) this.#free--;
    else await this.#wait(timeoutMs);
    try {
      return await call(Math.max(1, Math.round(deadline - performance.now())));
    } finally {
      const [next] = this.#waiting;
      if (next) next();
      else this.#free++;
    }
  }

  #wait(timeoutMs: number): Promise<void> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.#waiting.delete(start);
        reject(new ClusterError(0, 'timed out behind other calls to the API server'));
      }, timeoutMs);
      const start = (): void => {
        this.#waiting.delete(start);
        clearTimeout(timer);
        resolve();
      };
      this.#waiting.add(start);
    });
  }
}
