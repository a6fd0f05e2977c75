/** Waits that double after each failure. Jitter keeps replicas from retrying in step. */
export class Backoff {
  /** Since the last reset. */
  failures = 0;

  constructor(
    private readonly firstMs: number,
    private readonly longestMs: number,
  ) {}

  /** Counts a failure, and gives the milliseconds to wait: from half of the current step to all of it. */
  next(): number {
    const step = Math.min(this.firstMs * 2 ** this.failures++, this.longestMs);
    return (step * (1 + Math.random())) / 2;
  }

  reset(): void {
    this.failures = 0;
  }
}
