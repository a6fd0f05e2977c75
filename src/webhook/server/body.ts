// From the bytes of a request to the AdmissionReview in them.
import type { IncomingMessage } from 'node:http';
import { LRUCache } from 'lru-cache';
import { ENVELOPE, readReview, type Request } from '../../admission/review.ts';
import { decode } from '../../core/decode.ts';
import { messageOf, printable } from '../../core/wording.ts';
import { inMebibytes, type Limits } from './limits.ts';

/** Ends a request with an HTTP error, and no review. Fastify's own errors carry their status in the same field. */
export class Rejection extends Error {
  constructor(
    readonly statusCode: number,
    message: string,
    /** It may quote the body, so the client gets it and the log does not. */
    readonly detail?: string,
  ) {
    super(message);
  }
}

/** A chunk takes some 200 bytes beside its own, so a body sent byte by byte would fill the heap. */
const TINY_CHUNK = { bytes: 1024, joinedEvery: 256 };

export class Body {
  chunks: Buffer[] = [];
  size = 0;
  /** Its bytes were let go, to make room for others. */
  isDropped = false;
  private tinyChunks = 0;
  private joinedChunks = 0;

  append(chunk: Buffer): void {
    this.size += chunk.length;
    if (this.isDropped) return;
    this.chunks.push(chunk);
    if (chunk.length < TINY_CHUNK.bytes && ++this.tinyChunks % TINY_CHUNK.joinedEvery === 0)
      this.joinedChunks = this.chunks.push(Buffer.concat(this.chunks.splice(this.joinedChunks)));
  }
}

/**
 * The bodies that are arriving, or waiting for the worker. Only bytes that have come count, and when they are too
 * many the body that has been idle longest is dropped. So a client that stalls or hangs up keeps nobody waiting.
 */
export class Backlog {
  private readonly held: LRUCache<Body, Body>;

  constructor(private readonly limits: Limits) {
    this.held = new LRUCache({
      maxSize: limits.backlog,
      dispose(body, _, reason) {
        if (reason === 'evict') Object.assign(body, { chunks: [], isDropped: true });
      },
    });
  }

  receive(request: IncomingMessage, done: (rejection: Rejection | null, body?: Body) => void): void {
    const { body: limit, smallBody } = this.limits;
    const body = new Body();
    const end = (rejection: Rejection | null): void => {
      request.off('data', append).off('end', complete).off('error', abort);
      if (rejection) this.release(body);
      done(rejection, body);
    };
    const complete = (): void => end(null);
    const abort = (): void => end(new Rejection(400, 'the connection ended before the body did'));
    const append = (chunk: Buffer): void => {
      body.append(chunk);
      if (body.size > limit) end(tooLarge(limit));
      else if (body.size > smallBody) this.hold(body);
    };
    if (Number(request.headers['content-length']) > limit) done(tooLarge(limit));
    else request.on('data', append).on('end', complete).on('error', abort);
  }

  /** Counts the body at its present size. */
  hold(body: Body): void {
    this.release(body);
    if (!body.isDropped) this.held.set(body, body, { size: body.size });
  }

  release(body: Body): void {
    this.held.delete(body);
  }
}

function tooLarge(limit: number): Rejection {
  return new Rejection(413, `the body is over ${inMebibytes(limit)}, more than any AdmissionReview`);
}

export function parseReview(chunks: readonly Uint8Array[]): Request {
  const review = readReview(parseJson(chunks));
  if ('request' in review) return review.request;
  throw new Rejection(400, `the body is no ${ENVELOPE.apiVersion} AdmissionReview: ${review.problem}`);
}

/** Not left to fastify, whose parser refuses `__proto__`, a legal key of a map. */
function parseJson(chunks: readonly Uint8Array[]): unknown {
  if (chunks.length === 0) throw new Rejection(400, 'the body is empty; send an AdmissionReview');
  // The API server sends plain UTF-8, but a file for curl may have been saved otherwise.
  const text = decode(Buffer.concat(chunks));
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Rejection(400, 'the body is not JSON', printable(messageOf(error), 200));
  }
}
