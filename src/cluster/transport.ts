import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../text/phrases.ts';
import { Credentials } from './credentials.ts';
import { ClusterError, refusal } from './errors.ts';
import type { Target } from './kubeconfig.ts';

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** Told of every attempt. The status is 0 when no answer came. */
export type CallListener = (method: Method, status: number) => void;

export interface CallOptions {
  /** Parameters that are undefined are left out. */
  query?: Record<string, string | number | boolean | undefined>;
  accept?: string;
  signal?: AbortSignal;
  /** For the whole call, with its retries and its body. */
  timeoutMs?: number;
  /** Gets the text of each Warning header. */
  onWarning?: (warning: string) => void;
}

export interface Call extends CallOptions {
  method: Method;
  /** Build it with `pathOf` if any part comes from a user. */
  path: string;
  /** Sent as JSON, exactly as it is. */
  body?: unknown;
  contentType?: string;
}

/** Longer than a write can spend in a chain of slow webhooks. */
const DEFAULT_TIMEOUT_MS = 30_000;
const MOST_ATTEMPTS = 5;

/** HTTP to the API server: kept-alive connections, time-outs, and the retries that are always safe. */
export class Transport {
  readonly server: string;
  readonly #credentials: Credentials;
  readonly #onCall: CallListener | undefined;

  constructor(target: Target, onCall?: CallListener) {
    this.server = target.cluster.server;
    this.#credentials = new Credentials(target);
    this.#onCall = onCall;
  }

  /** Makes a call, and hands a successful response to `read`. Every failure is a ClusterError. */
  async call<T>(call: Call, read: (response: IncomingMessage) => Promise<T>): Promise<T> {
    const { signal, timeoutMs = DEFAULT_TIMEOUT_MS } = call;
    // Not AbortSignal.any, which on Node 20 leaks memory through a long-lived signal.
    const ending = new AbortController();
    const cancel = (): void => ending.abort('the call was cancelled');
    const timer = setTimeout(() => ending.abort(`timed out after ${timeoutMs / 1000} s`), timeoutMs);
    signal?.addEventListener('abort', cancel);
    if (signal?.aborted) cancel();
    try {
      return await read(await this.#succeed(call, ending.signal));
    } catch (error) {
      if (error instanceof ClusterError) throw error;
      const reason = reasonOf(ending.signal.aborted ? ending.signal.reason : error);
      throw new ClusterError(0, `no answer from the API server at ${new URL(this.server).origin}: ${reason}`);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
    }
  }

  close(): void {
    this.#credentials.close();
  }

  /** A 401 or a 429 means that nothing was done, so the call can be made again. */
  async #succeed(call: Call, signal: AbortSignal): Promise<IncomingMessage> {
    for (let attempt = 1; ; attempt++) {
      const response = await this.#send(call, signal);
      const status = response.statusCode ?? 0;
      this.#onCall?.(call.method, status);
      for (const header of response.headersDistinct.warning ?? []) call.onWarning?.(warningText(header));
      if (status >= 200 && status < 300) return response;
      const error = refusal(status, await readBody(response));
      const retryAfter = Number(response.headers['retry-after']);
      if (status === 401 && attempt === 1) this.#credentials.forget();
      else if (status !== 429 || !(retryAfter <= 60) || attempt === MOST_ATTEMPTS) throw error;
      else await sleep(retryAfter * 1000, undefined, { signal });
    }
  }

  async #send(call: Call, signal: AbortSignal): Promise<IncomingMessage> {
    signal.throwIfAborted();
    const access = await Promise.race([this.#credentials.get(), once(signal, 'abort').then(() => undefined)]);
    if (!access)
      throw new ClusterError(0, `cannot get credentials for the cluster: ${messageOf(signal.reason)}`);
    const body = call.body === undefined ? '' : JSON.stringify(call.body);
    const headers = {
      ...access.headers,
      'user-agent': 'stagedoor',
      accept: call.accept ?? 'application/json',
      ...(body && { 'content-type': call.contentType ?? 'application/json' }),
      'content-length': Buffer.byteLength(body),
    };
    const url = urlOf(this.server, call);
    const client = url.protocol === 'https:' ? https : http;
    const request = client.request(url, { method: call.method, headers, agent: access.agent, signal });
    try {
      return await new Promise((resolve, reject) =>
        request.on('response', resolve).on('error', reject).end(body),
      );
    } catch (error) {
      this.#onCall?.(call.method, 0);
      // The other end closed a kept-alive connection just as we took it. There are only so many of those.
      if (request.reusedSocket && /^(ECONNRESET|EPIPE)$/.test(codeOf(error))) return this.#send(call, signal);
      throw error;
    }
  }
}

/** Parsed if it is JSON, and otherwise the text. */
export async function readBody(response: IncomingMessage): Promise<unknown> {
  const body = await text(response);
  return body !== '' && response.headers['content-type']?.includes('json') ? JSON.parse(body) : body;
}

function urlOf(server: string, { path, query = {} }: Call): URL {
  const url = new URL(server + path);
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined) url.searchParams.set(name, String(value));
  }
  return url;
}

/** A header reads `299 - "text"`, in UTF-8 that Node has taken for Latin-1. */
function warningText(header: string): string {
  const decoded = Buffer.from(header, 'latin1').toString();
  return /^\d+ \S+ "(.*)"$/su.exec(decoded)?.[1]?.replace(/\\(.)/gsu, '$1') ?? decoded;
}

function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

/** When every address of a host refuses, Node's error has a code but no message. */
function reasonOf(error: unknown): string {
  return messageOf(error) || codeOf(error);
}
