import type { Asker, Fetch } from './cache.ts';

/** After a write has waited in vain, none waits for this long, unless a fetch comes back in good time. */
const REST_MS = 10_000;

export interface Waiter extends Asker {
  /** Waits for the fetches met since the last call, and says whether any came back. */
  readonly wait: () => Promise<boolean>;
}

/** How long writes wait for facts. A slow API server delays one of them a little, not each in turn. */
export class Patience {
  readonly #limitMs: number;
  #restUntil = 0;

  /** The limit is for all the waits of one write, and may be infinite. */
  constructor(limitMs: number) {
    this.#limitMs = limitMs;
  }

  waiter(): Waiter {
    const pending = new Set<Fetch>();
    let deadline: number | undefined;
    return {
      since: performance.now(),
      awaits: (fetch) => {
        if (this.#isYoung(fetch)) pending.add(fetch);
      },
      wait: async () => {
        if (pending.size === 0) return false;
        const fetches = [...pending];
        pending.clear();
        const isFirst = deadline === undefined;
        deadline ??= performance.now() + this.#limitMs;
        return this.#waitFor(fetches, deadline, isFirst);
      },
    };
  }

  async #waitFor(fetches: Fetch[], deadline: number, isFirst: boolean): Promise<boolean> {
    let arrived = 0;
    const all = Promise.all(
      fetches.map(async (fetch) => {
        await fetch.done;
        arrived++;
        if (this.#isYoung(fetch)) this.#restUntil = 0;
      }),
    );
    const now = performance.now();
    if (now < this.#restUntil || now >= deadline) return false;
    await within(deadline - now, all);
    if (arrived === 0 && isFirst) this.#restUntil = performance.now() + REST_MS;
    return arrived > 0;
  }

  #isYoung({ began }: Fetch): boolean {
    return performance.now() - began < this.#limitMs;
  }
}

function within(milliseconds: number, work: Promise<unknown>): Promise<unknown> {
  if (milliseconds === Infinity) return work;
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds);
    void work.then(resolve).finally(() => clearTimeout(timer));
  });
}
