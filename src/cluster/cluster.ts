// The one door to the API server. Objects go in and come out as plain JSON, so no field is lost on
// the way; callers read what comes out with zod. Load this file only in a command that needs it.
import type { IncomingMessage } from 'node:http';
import { unlessMissing } from './errors.ts';
import { type ClusterChoice, findTarget } from './kubeconfig/target.ts';
import { type ListOptions, listPages, type Page } from './list.ts';
import { type Collection, collectionPath, objectPath, type ObjectRef, selectName } from './paths.ts';
import { type Call, type CallListener, type CallOptions, readBody, Transport } from './transport.ts';
import { type CollectionEvents, Watch, type WatchOptions } from './watch.ts';

interface ConnectOptions extends ClusterChoice {
  onCall?: CallListener | undefined;
}

interface WriteOptions extends CallOptions {
  /** Runs admission and stores nothing. */
  dryRun?: boolean;
  /** Who owns the written fields; `stagedoor` by default. */
  fieldManager?: string;
}

interface ObjectEvents {
  /** The object as it is now, or undefined if there is none. The same state may come twice. */
  seen(object: unknown): void;
  /** For the log. The watch tries again by itself. */
  failed(error: Error): void;
}

const PATCH_TYPES = { json: 'application/json-patch+json', merge: 'application/merge-patch+json' };

/** Finds the cluster as kubectl does, or throws a one-line error. It makes no call yet. */
export function connect(options: ConnectOptions = {}): Cluster {
  const target = findTarget(options);
  return new Cluster(new Transport(target, options.onCall), target.namespace);
}

/** Every call that fails throws a ClusterError. */
export class Cluster {
  constructor(
    private readonly transport: Transport,
    /** That of the kubeconfig's context or of our own pod, and otherwise `default`. */
    readonly namespace: string,
  ) {}

  /** Like `Date.now()`, but by the API server's clock once it has answered. */
  now(): number {
    return this.transport.now();
  }

  request(call: Call): Promise<unknown> {
    return this.transport.call(call, readBody);
  }

  /** `request`, for a caller that reads the body itself. */
  stream<Result>(call: Call, read: (response: IncomingMessage) => Promise<Result>): Promise<Result> {
    return this.transport.call(call, read);
  }

  /** Gives undefined if there is no such object. */
  async get(ref: ObjectRef, options: CallOptions = {}): Promise<unknown> {
    return this.request({ ...options, method: 'GET', path: objectPath(ref) }).catch(unlessMissing);
  }

  list(collection: Collection, options: ListOptions = {}): AsyncGenerator<Page> {
    return listPages(this.transport, collection, options);
  }

  async create(collection: Collection, object: unknown, options: WriteOptions = {}): Promise<unknown> {
    return this.write({ method: 'POST', path: collectionPath(collection), body: object }, options);
  }

  /** Fails with 409 if the object's `resourceVersion` is no longer the stored one. */
  async replace(ref: ObjectRef, object: unknown, options: WriteOptions = {}): Promise<unknown> {
    return this.write({ method: 'PUT', path: objectPath(ref), body: object }, options);
  }

  async patch(
    ref: ObjectRef,
    type: keyof typeof PATCH_TYPES,
    patch: unknown,
    options: WriteOptions = {},
  ): Promise<unknown> {
    const contentType = PATCH_TYPES[type];
    return this.write({ method: 'PATCH', path: objectPath(ref), body: patch, contentType }, options);
  }

  /** Server-side apply, which takes our fields back from whoever changed them. */
  async apply(ref: ObjectRef, object: unknown, options: WriteOptions = {}): Promise<unknown> {
    const contentType = 'application/apply-patch+yaml';
    const forced = { ...options, query: { force: true, ...options.query } };
    return this.write({ method: 'PATCH', path: objectPath(ref), body: object, contentType }, forced);
  }

  /** An object that is not there is no failure. */
  async delete(ref: ObjectRef, options: WriteOptions = {}): Promise<void> {
    await this.write({ method: 'DELETE', path: objectPath(ref) }, options).catch(unlessMissing);
  }

  /** Follows a collection until it is stopped. */
  watchAll(collection: Collection, events: CollectionEvents, options: WatchOptions = {}): Watch {
    return new Watch(this.transport, collection, events, options);
  }

  /** Follows one object, whether or not it exists, until it is stopped. RBAC by name is enough. */
  watch(ref: ObjectRef, events: ObjectEvents, options: WatchOptions = {}): Watch {
    const all: CollectionEvents = {
      listed: (objects) => events.seen(objects[0]),
      changed: (object) => events.seen(object),
      deleted: () => events.seen(undefined),
      failed: (error) => events.failed(error),
    };
    return this.watchAll(ref, all, { ...options, fieldSelector: selectName(ref.name) });
  }

  /** Ends the open connections. Idle ones never keep the process alive; watches do, until stopped. */
  close(): void {
    this.transport.close();
  }

  private write(
    call: Call,
    { dryRun, fieldManager = 'stagedoor', ...options }: WriteOptions,
  ): Promise<unknown> {
    const query = { ...options.query, fieldManager, dryRun: dryRun ? 'All' : undefined };
    return this.request({ ...options, ...call, query });
  }
}
