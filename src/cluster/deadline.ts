/**
 * Ends one call, at its time-out or when it is cancelled. An AbortController for each call would do,
 * but it is slow, and on Node 20 `AbortSignal.any` leaks memory through a long-lived signal.
 */
export class Deadline {
  /** Why it ended, if it has. */
  reason: string | undefined;

  private readonly at: number;
  private readonly timer: NodeJS.Timeout;
  private readonly cancel = (): void => this.end('the call was cancelled');
  private interrupt: ((error: Error) => void) | undefined;

  constructor(
    timeoutMs: number,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.at = performance.now() + timeoutMs;
    this.timer = setTimeout(() => this.end(`timed out after ${timeoutMs / 1000} s`), timeoutMs);
    signal?.addEventListener('abort', this.cancel);
    if (signal?.aborted) this.cancel();
  }

  get leftMs(): number {
    return this.at - performance.now();
  }

  /** Says how to interrupt the step that the call is now at. It throws if the call has ended already. */
  onEnd(interrupt: (error: Error) => void): void {
    if (this.reason !== undefined) throw new Error(this.reason);
    this.interrupt = interrupt;
  }

  sleep(milliseconds: number): Promise<void> {
    return new Promise((resolve, reject) => {
      this.onEnd((error) => {
        clearTimeout(timer);
        reject(error);
      });
      const timer = setTimeout(resolve, milliseconds);
    });
  }

  release(): void {
    clearTimeout(this.timer);
    this.signal?.removeEventListener('abort', this.cancel);
  }

  private end(reason: string): void {
    this.reason ??= reason;
    this.interrupt?.(new Error(reason));
  }
}
