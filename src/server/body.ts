import type { RequestListener } from 'node:http';
import type { FastifyInstance } from 'fastify';
import { decode } from '../text/decode.ts';
import { messageOf } from '../text/phrases.ts';
import { printable } from '../text/printable.ts';
import { BodyBudget } from './body-budget.ts';
import { LIMITS, type Limits } from './limits.ts';

/** A request that is the client's fault. Fastify's own errors carry their status in the same field. */
export class BadRequest extends Error {
  constructor(
    message: string,
    readonly statusCode = 400,
  ) {
    super(message);
  }
}

/** Has routes receive the body as bytes, whatever its content type, within the limit on its size. */
export function acceptBodies(app: FastifyInstance, limits: Limits): void {
  // Fastify's own parser refuses the key `__proto__`, which is a legal key of a map.
  app.removeAllContentTypeParsers();
  for (const type of ['application/json', '*']) {
    app.addContentTypeParser(type, { parseAs: 'buffer', bodyLimit: limits.body }, (_, body, done) =>
      done(null, body),
    );
  }
}

/** Holds a large request back, unread, until there is memory for its body. */
export function withinBudget(handle: RequestListener, limits: Limits): RequestListener {
  const budget = new BodyBudget(limits.largeBodies);
  return (request, response) => {
    const { headers } = request;
    const size = headers['transfer-encoding'] ? limits.body : Number(headers['content-length'] ?? 0);
    const proceed = (): void => handle(request, response);
    // One that is too large needs no room, since it is refused unread.
    if (size <= limits.smallBody || size > limits.body) proceed();
    else response.once('close', budget.claim(size, proceed));
  };
}

export function parseJson(body: unknown): unknown {
  if (!Buffer.isBuffer(body) || body.length === 0)
    throw new BadRequest('the body is empty; send an AdmissionReview');
  // The API server sends plain UTF-8, but a file for curl may have been saved otherwise.
  const text = decode(body);
  if (text.length > LIMITS.punctuation && countPunctuation(text) > LIMITS.punctuation) {
    throw new BadRequest('the body has over 2 million brackets, commas and colons; split the object', 413);
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new BadRequest(`the body is not JSON: ${printable(messageOf(error), 200)}`);
  }
}

function countPunctuation(json: string): number {
  let count = 0;
  let inString = false;
  for (let at = 0; at < json.length; at++) {
    const character = json.charAt(at);
    if (character === '\\') at++;
    else if (character === '"') inString = !inString;
    else if (!inString && '{}[],:'.includes(character)) count++;
  }
  return count;
}
