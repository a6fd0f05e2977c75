import { LRUCache } from 'lru-cache';

/** After a failure, the same call is not made again for this long. */
const RETRY_MS = 5000;

/** Bounds what a silent API server can make us hold open. */
const MAX_LOADING = 32;

/** Keys hold users' text, and no real name comes near this. */
const MAX_KEY_LENGTH = 1000;

/** A new CRD changes a few times in its first moments, and each change drops the answer that is on its way. */
const MAX_ATTEMPTS = 5;

export interface CacheOptions<Value> {
  /** How many answers are kept. The one that was used longest ago goes first. */
  readonly max: number;
  /** A second bound, for large answers. */
  readonly bytes?: { readonly max: number; readonly of: (value: Value) => number };
  /** When an answer goes stale, in milliseconds; 0 for never. */
  readonly ttl: number;
  /** Whether a stale answer is still given while a new one loads. */
  readonly allowStale?: boolean;
}

/** It has no value if the call failed. */
interface Answer<Value> {
  readonly value?: Value;
}

/** Answers at once with what it has, and loads only what someone has asked for. */
export class FactCache<Value> {
  private readonly answers: LRUCache<string, Answer<Value>, () => Promise<Value>>;
  private loading = 0;

  constructor({ max, bytes, ttl, allowStale }: CacheOptions<Value>, failed: (error: unknown) => void) {
    this.answers = new LRUCache({
      max,
      ttl,
      allowStale,
      noDeleteOnStaleGet: true,
      maxSize: bytes?.max ?? max,
      sizeCalculation: ({ value }) => (bytes && value !== undefined ? bytes.of(value) : 1),
      fetchMethod: async (_key, stale, { context: load, options }) => {
        this.loading++;
        try {
          return { value: await load() };
        } catch (error) {
          failed(error);
          options.ttl = RETRY_MS;
          return allowStale && stale ? stale : {};
        } finally {
          this.loading--;
        }
      },
    });
  }

  /** On a miss, it adds to `misses` a promise that resolves when it is worth asking again. */
  get(key: string, load: () => Promise<Value>, misses: Promise<unknown>[]): Value | undefined {
    if (key.length > MAX_KEY_LENGTH) return undefined;
    const answer = this.answers.get(key);
    const isFresh = answer !== undefined && this.answers.has(key);
    if (!isFresh && this.loading < MAX_LOADING) {
      // It rejects if the key is deleted meanwhile.
      const loaded = this.answers.fetch(key, { context: load, allowStale: false }).catch(() => undefined);
      if (answer?.value === undefined) misses.push(loaded);
    }
    return answer?.value;
  }

  /** Like `get`, but it waits for an answer that it lacks, and throws if that cannot be had. */
  async fetch(key: string, load: () => Promise<Value>): Promise<Value> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const misses: Promise<unknown>[] = [];
      const value = this.get(key, load, misses);
      if (value !== undefined) return value;
      await Promise.all(misses);
    }
    throw new Error('a call to the API server failed');
  }

  /** What it has, however old. It loads nothing. */
  peek(key: string): Value | undefined {
    return this.answers.peek(key, { allowStale: true })?.value;
  }

  /** Makes an answer stale, so that it serves only until the next one has loaded. */
  expire(key: string): void {
    const value = this.peek(key);
    this.answers.delete(key);
    if (value !== undefined) this.answers.set(key, { value }, { start: 1, ttl: 1 });
  }

  /** One key, or all. An answer that is on its way is dropped too, since it may be from before the change. */
  invalidate(key?: string): void {
    if (key === undefined) this.answers.clear();
    else this.answers.delete(key);
  }
}
