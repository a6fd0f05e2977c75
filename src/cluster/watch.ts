import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { messageOf } from '../core/wording.ts';
import { Backoff } from './backoff.ts';
import { hasStatus, refusal } from './errors.ts';
import { acceptMetadata, listPages, type Selection } from './list.ts';
import { type Collection, collectionPath } from './paths.ts';
import type { Transport } from './transport.ts';

export interface CollectionEvents {
  /** All there is, in place of all that came before: at the start, and after every gap. */
  listed(objects: unknown[]): void;
  /** Added or modified. */
  changed(object: unknown): void;
  deleted(object: unknown): void;
  /** For the log. The watch tries again by itself. */
  failed(error: Error): void;
}

export interface WatchOptions extends Selection {
  /** The server is asked to end each connection after this long. One that outlives it has gone silent. */
  renewSeconds?: number;
  /** A list ends after about this many objects, for a caller that can do without the rest. */
  listLimit?: number;
  /** What to keep of each listed object, so that a long list takes little memory. */
  listAs?: (object: unknown) => unknown;
  longestRetryMs?: number;
}

const DEFAULT_RENEW_SECONDS = 45;
const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 5_000;

/** An object's metadata alone can take 256 KiB. */
const PAGE_SIZE = 100;

/** A connection that ends sooner than this counts as a failure, however cleanly it ends. */
const HEALTHY_MS = 900;

const watchEvent = z.object({ type: z.string(), object: z.unknown() });
const versioned = z.object({ metadata: z.object({ resourceVersion: z.string() }) });
const failure = z.object({ code: z.number() });

/** Lists, then follows the changes; after any failure it waits and lists again, so nothing is missed. */
export class Watch {
  private readonly stopping = new AbortController();
  private readonly backoff: Backoff;
  private resourceVersion: string | undefined;

  constructor(
    private readonly transport: Transport,
    private readonly collection: Collection,
    private readonly events: CollectionEvents,
    private readonly options: WatchOptions,
  ) {
    this.backoff = new Backoff(FIRST_RETRY_MS, options.longestRetryMs ?? LONGEST_RETRY_MS);
    void this.run();
  }

  stop(): void {
    this.stopping.abort();
  }

  private async run(): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      if (await this.connect()) this.backoff.reset();
      else await sleep(this.backoff.next(), undefined, { signal }).catch(() => undefined);
    }
  }

  /** Lives through one connection, and says whether it was a healthy one. */
  private async connect(): Promise<boolean> {
    let since = Infinity;
    try {
      this.resourceVersion ??= await this.list();
      await this.follow(() => (since = performance.now()));
    } catch (error) {
      this.resourceVersion = undefined;
      // A 410 says that our place in the history is gone, which is routine.
      if (!this.stopping.signal.aborted && !hasStatus(error, 410)) {
        this.events.failed(error instanceof Error ? error : new Error(messageOf(error)));
      }
    }
    return performance.now() - since >= HEALTHY_MS;
  }

  private async list(): Promise<string> {
    const { signal } = this.stopping;
    const { listLimit = Infinity, listAs } = this.options;
    const options = { ...this.options, signal, pageSize: Math.min(listLimit, PAGE_SIZE) };
    const objects: unknown[] = [];
    let resourceVersion = '';
    for await (const page of listPages(this.transport, this.collection, options)) {
      resourceVersion = page.resourceVersion;
      for (const item of page.items) objects.push(listAs ? listAs(item) : item);
      if (objects.length >= listLimit) break;
    }
    signal.throwIfAborted();
    this.events.listed(objects);
    return resourceVersion;
  }

  private async follow(onOpen: () => void): Promise<void> {
    const { labelSelector, fieldSelector, metadataOnly, renewSeconds = DEFAULT_RENEW_SECONDS } = this.options;
    const position = { resourceVersion: this.resourceVersion, allowWatchBookmarks: true };
    await this.transport.call(
      {
        method: 'GET',
        path: collectionPath(this.collection),
        query: { watch: true, labelSelector, fieldSelector, timeoutSeconds: renewSeconds, ...position },
        accept: metadataOnly ? acceptMetadata('PartialObjectMetadata') : undefined,
        timeoutMs: (renewSeconds * 1.2 + 1) * 1000,
        signal: this.stopping.signal,
      },
      async (response) => {
        onOpen();
        for await (const line of linesOf(response)) this.handle(line);
      },
    );
  }

  private handle(line: string): void {
    this.stopping.signal.throwIfAborted();
    const { type, object } = watchEvent.parse(JSON.parse(line));
    if (type === 'ERROR') throw refusal(failure.parse(object).code, object);
    this.resourceVersion = versioned.parse(object).metadata.resourceVersion;
    if (type === 'DELETED') this.events.deleted(object);
    else if (type !== 'BOOKMARK') this.events.changed(object);
  }
}

/** A last line with no end was cut short, and is dropped: the next connection sends it again. */
async function* linesOf(response: IncomingMessage): AsyncGenerator<string> {
  let unfinished = '';
  for await (const chunk of response.setEncoding('utf8')) {
    const lines = String(chunk).split('\n');
    lines[0] = unfinished + (lines[0] ?? '');
    unfinished = lines.pop() ?? '';
    yield* lines.filter((line) => line !== '');
  }
}
