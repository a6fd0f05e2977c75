/** After a failure, the same question is not sent again for this long. */
const RETRY_MS = 5000;

/** Bounds what a silent API server can make us hold open. */
const MAX_IN_FLIGHT = 32;

/** Keys hold users' text, and no real name comes near this. */
const MAX_KEY = 1000;

export interface Fetch {
  readonly began: number;
  /** Never rejects. */
  readonly done: Promise<void>;
}

/** One write, looking things up. */
export interface Asker {
  /** An answer that could be trusted at this time serves for the whole write. */
  readonly since: number;
  /** Told of each fetch that will bring an answer which was missing. */
  awaits(fetch: Fetch): void;
}

export interface CacheOptions<Value> {
  /** In all, by `weigh`. What was used longest ago goes first. */
  readonly capacity: number;
  readonly weigh?: (value: Value) => number;
  /** An older answer is still given, and is fetched anew in the background. */
  readonly refreshMs: number;
  /** An older answer is no longer given. */
  readonly trustMs: (value: Value) => number;
  readonly failed: (error: unknown) => void;
}

interface Entry<Value> {
  answer?: { readonly value: Value; readonly at: number };
  fetch?: Fetch | undefined;
  retryAt: number;
  weight: number;
}

/** Answers at once with what it has, and fetches only what someone has asked for. */
export class Cache<Value> {
  readonly #options: CacheOptions<Value>;
  /** In the order of their last use. */
  readonly #entries = new Map<string, Entry<Value>>();
  #weight = 0;
  #inFlight = 0;

  constructor(options: CacheOptions<Value>) {
    this.#options = options;
  }

  get(key: string, asker: Asker, load: () => Promise<Value>): Value | undefined {
    if (key.length > MAX_KEY) return undefined;
    const entry = this.#use(key);
    const { answer } = entry;
    if (answer && asker.since - answer.at <= this.#options.trustMs(answer.value)) {
      if (asker.since - answer.at > this.#options.refreshMs) this.#fetch(key, entry, load);
      return answer.value;
    }
    this.#fetch(key, entry, load);
    if (entry.fetch) asker.awaits(entry.fetch);
    return undefined;
  }

  /** One key, or all. A fetch that is under way is forgotten too, since its answer may be from before the change. */
  forget(only?: string): void {
    for (const key of only === undefined ? this.#entries.keys() : [only]) this.#remove(key);
  }

  #use(key: string): Entry<Value> {
    const known = this.#entries.get(key);
    const entry = known ?? { retryAt: 0, weight: 0 };
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    if (!known) this.#reweigh(entry, 1);
    return entry;
  }

  #fetch(key: string, entry: Entry<Value>, load: () => Promise<Value>): void {
    const began = performance.now();
    if (entry.fetch || began < entry.retryAt || this.#inFlight >= MAX_IN_FLIGHT) return;
    this.#inFlight++;
    const done = load()
      .then((value) => {
        entry.answer = { value, at: performance.now() };
        if (this.#entries.get(key) === entry) this.#reweigh(entry, 1 + (this.#options.weigh?.(value) ?? 0));
      })
      .catch((error: unknown) => {
        entry.retryAt = performance.now() + RETRY_MS;
        this.#options.failed(error);
      })
      .finally(() => {
        entry.fetch = undefined;
        this.#inFlight--;
      });
    entry.fetch = { began, done };
  }

  #reweigh(entry: Entry<Value>, weight: number): void {
    this.#weight += weight - entry.weight;
    entry.weight = weight;
    for (const [key, oldest] of this.#entries) {
      if (this.#weight <= this.#options.capacity) return;
      // One that is too heavy by itself stays, or every write would fetch it again.
      if (oldest !== entry) this.#remove(key);
    }
  }

  #remove(key: string): void {
    this.#weight -= this.#entries.get(key)?.weight ?? 0;
    this.#entries.delete(key);
  }
}
