import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { messageOf } from '../core/wording.ts';
import { Deadline } from './deadline.ts';
import { ClusterError, refusal } from './errors.ts';
import { type Access, Credentials } from './kubeconfig/credentials.ts';
import type { Target } from './kubeconfig/target.ts';

type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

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
  /** Build it with paths.ts if any part comes from a user. */
  path: string;
  /** Sent as JSON, exactly as it is. */
  body?: unknown;
  contentType?: string;
}

/** Longer than a write can spend in a chain of slow webhooks. */
const DEFAULT_TIMEOUT_MS = 30_000;
const MOST_ATTEMPTS = 5;

/** A Date header counts whole seconds and may come late, so a smaller difference from our clock is ignored. */
const CLOCK_TOLERANCE_MS = 60_000;

/** HTTP to the API server: kept-alive connections, time-outs, and the retries that kubectl makes. */
export class Transport {
  private readonly url: URL;
  private readonly credentials: Credentials;
  /** The API server's time less `performance.now()`, by its last Date header. */
  private clockOffset = NaN;

  constructor(
    target: Target,
    private readonly onCall?: CallListener,
  ) {
    this.url = new URL(target.cluster.server);
    this.credentials = new Credentials(target);
  }

  /** Makes a call, and hands a successful response to `read`. Every failure is a ClusterError. */
  async call<T>(call: Call, read: (response: IncomingMessage) => Promise<T>): Promise<T> {
    // The time that a person takes to log in does not count.
    if (this.credentials.mayPrompt) await this.credentials.get();
    const deadline = new Deadline(call.timeoutMs ?? DEFAULT_TIMEOUT_MS, call.signal);
    try {
      return await read(await this.succeed(call, deadline));
    } catch (error) {
      if (error instanceof ClusterError) throw error;
      // When every address of a host refuses, Node's error has a code but no message.
      const reason = deadline.reason ?? (messageOf(error) || codeOf(error));
      throw new ClusterError(0, `no answer from the API server at ${this.url.origin}: ${reason}`);
    } finally {
      deadline.release();
    }
  }

  now(): number {
    const [ours, theirs] = [Date.now(), Math.round(performance.now() + this.clockOffset)];
    return Math.abs(ours - theirs) > CLOCK_TOLERANCE_MS ? theirs : ours;
  }

  close(): void {
    this.credentials.close();
  }

  /** Tries again with new credentials after a 401, and after a 429 or a 5xx that says when to. */
  private async succeed(call: Call, deadline: Deadline): Promise<IncomingMessage> {
    for (let attempt = 1; ; attempt++) {
      const access = this.credentials.get();
      const response = await this.send(call, await granted(access, deadline), deadline);
      const status = response.statusCode ?? 0;
      this.onCall?.(call.method, status);
      if (response.headers.date) this.clockOffset = Date.parse(response.headers.date) - performance.now();
      if (call.onWarning)
        for (const header of response.headersDistinct.warning ?? []) call.onWarning(warningText(header));
      if (status >= 200 && status < 300) return response;
      const error = refusal(status, await readBody(response));
      const waitMs = status === 429 || status >= 500 ? Number(response.headers['retry-after']) * 1000 : NaN;
      if (status === 401 && attempt === 1) this.credentials.forget(access);
      else if (attempt < MOST_ATTEMPTS && waitMs < deadline.leftMs) await deadline.sleep(waitMs);
      else throw error;
    }
  }

  private async send(call: Call, access: Access, deadline: Deadline): Promise<IncomingMessage> {
    const body = Buffer.from(call.body === undefined ? '' : JSON.stringify(call.body));
    const headers = {
      ...access.headers,
      'user-agent': 'stagedoor',
      accept: call.accept ?? 'application/json',
      ...(body.length > 0 && { 'content-type': call.contentType ?? 'application/json' }),
      'content-length': body.length,
    };
    const { protocol, hostname, port, pathname } = this.url;
    const request = (protocol === 'https:' ? https : http).request({
      hostname: hostname.replace(/^\[|\]$/g, ''),
      port,
      method: call.method,
      path: pathname.replace(/\/$/, '') + call.path + queryOf(call),
      headers,
      ...access.connection,
    });
    try {
      return await new Promise((resolve, reject) => {
        deadline.onEnd((error) => {
          request.destroy(error);
          reject(error);
        });
        request.on('response', resolve).on('error', reject).end(body);
      });
    } catch (error) {
      this.onCall?.(call.method, 0);
      // The other end closed a kept-alive connection just as we took it. There are only so many of those.
      if (request.reusedSocket && /^(ECONNRESET|EPIPE)$/.test(codeOf(error)))
        return this.send(call, access, deadline);
      throw error;
    }
  }
}

function granted(access: Promise<Access>, deadline: Deadline): Promise<Access> {
  return new Promise((resolve, reject) => {
    access.then(resolve, reject);
    deadline.onEnd(({ message }) =>
      reject(new ClusterError(0, `cannot get credentials for the cluster: ${message}`)),
    );
  });
}

/** Parsed if it is JSON, and otherwise the text. */
export async function readBody(response: IncomingMessage): Promise<unknown> {
  const body = await text(response);
  return body !== '' && response.headers['content-type']?.includes('json') ? JSON.parse(body) : body;
}

function queryOf({ query = {} }: Call): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const pairs = given.map(([name, value]): [string, string] => [name, String(value)]);
  return pairs.length === 0 ? '' : `?${new URLSearchParams(pairs).toString()}`;
}

/** A header reads `299 - "text"`, in UTF-8 that Node has taken for Latin-1. */
function warningText(header: string): string {
  const decoded = Buffer.from(header, 'latin1').toString();
  return /^\d+ \S+ "(.*)"$/su.exec(decoded)?.[1]?.replace(/\\(.)/gsu, '$1') ?? decoded;
}

function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}
