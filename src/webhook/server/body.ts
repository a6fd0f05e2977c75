// From the bytes of a request to the AdmissionReview in them.
import type { IncomingMessage } from 'node:http';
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

/** The API server writes the user ahead of the objects. No string can imitate this, as its quotes would be escaped. */
const REQUESTER = { pattern: /"userInfo"\s*:\s*\{\s*"username"\s*:\s*"((?:[^"\\]|\\.)*)"/, within: 8192 };

export class Body {
  chunks: Buffer[] = [];
  size = 0;
  /** Its bytes were let go, to make room for others. */
  isDropped = false;
  private username: string | undefined;
  private tinyChunks = 0;
  private joinedChunks = 0;

  append(chunk: Buffer): void {
    this.size += chunk.length;
    if (this.isDropped) return;
    this.chunks.push(chunk);
    if (chunk.length < TINY_CHUNK.bytes && ++this.tinyChunks % TINY_CHUNK.joinedEvery === 0)
      this.joinedChunks = this.chunks.push(Buffer.concat(this.chunks.splice(this.joinedChunks)));
  }

  /** Whose turn the review takes, or "" if that is not known. The server must tell without parsing a large body. */
  get requester(): string {
    const head = (): string => Buffer.concat(this.chunks, REQUESTER.within).toString();
    return (this.username ??= REQUESTER.pattern.exec(head())?.[1] ?? '');
  }

  drop(): void {
    this.chunks = [];
    this.isDropped = true;
  }
}

/**
 * The bodies that are arriving, or that the worker has yet to finish with. Only bytes that have come count. When they
 * are too many, the requester with the most loses the body that has been idle longest. So neither a flood nor a
 * client that stalls keeps anyone else out.
 */
export class Backlog {
  /** The size at which each was counted. The one that has been idle longest comes first. */
  private readonly held = new Map<Body, number>();
  private size = 0;

  constructor(private readonly limits: Limits) {}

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
    if (body.isDropped) return;
    this.held.set(body, body.size);
    this.size += body.size;
    while (this.size > this.limits.backlog) this.dropOne();
  }

  release(body: Body): void {
    this.size -= this.held.get(body) ?? 0;
    this.held.delete(body);
  }

  private dropOne(): void {
    const shares = new Map<string, number>();
    for (const [{ requester }, size] of this.held) shares.set(requester, (shares.get(requester) ?? 0) + size);
    const largest = Math.max(...shares.values());
    const body = [...this.held.keys()].find(({ requester }) => shares.get(requester) === largest);
    if (!body) return;
    this.release(body);
    body.drop();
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
