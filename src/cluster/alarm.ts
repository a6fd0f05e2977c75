import { setTimeout as sleep } from 'node:timers/promises';

/** Even a fight over a field with another controller makes only a few writes a second. */
const SHORTEST_WAIT_MS = 100;

/** A timer cannot run for years, and does not follow a clock that is set or a machine that sleeps. */
const LONGEST_WAIT_MS = 10 * 60 * 1000;

/** Lets a loop sleep until a time, or until something happens. A ring while the loop works is not lost. */
export class Alarm {
  #rung = new AbortController();

  /** `stop` rings it for the last time. */
  constructor(stop: AbortSignal) {
    stop.addEventListener('abort', () => this.ring());
  }

  ring(): void {
    this.#rung.abort();
  }

  /** May return early. `time` is in milliseconds since 1970. */
  async waitUntil(time: number): Promise<void> {
    await sleep(SHORTEST_WAIT_MS);
    const wait = Math.max(0, Math.min(time - Date.now(), LONGEST_WAIT_MS));
    await sleep(wait, undefined, { signal: this.#rung.signal }).catch(() => undefined);
    this.#rung = new AbortController();
  }
}
