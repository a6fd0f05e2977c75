import https from 'node:https';
import { text } from 'node:stream/consumers';

export interface JsonReply {
  status: number;
  /** Parsed if it is JSON, and otherwise the text. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests reach into replies freely
  body: any;
  /** The texts of the Warning headers. */
  warnings: string[];
}

/** One HTTPS exchange. Any status is a result, not an exception. */
export function jsonRequest(url: string, options: https.RequestOptions, body?: unknown): Promise<JsonReply> {
  return new Promise((resolve, reject) => {
    const payload = body === undefined || typeof body === 'string' ? body : JSON.stringify(body);
    const request = https.request(url, options, (response) => {
      const isJson = response.headers['content-type']?.includes('json');
      const warnings = (response.headersDistinct.warning ?? []).map((header) =>
        Buffer.from(header, 'latin1')
          .toString()
          .replace(/^299 - "|"$/g, '')
          .replace(/\\(.)/g, '$1'),
      );
      text(response)
        .then((raw) => ({ status: response.statusCode ?? 0, body: isJson ? JSON.parse(raw) : raw, warnings }))
        .then(resolve, reject);
    });
    // Node frames no body for a DELETE unless it is told the length.
    if (payload !== undefined) request.setHeader('content-length', Buffer.byteLength(payload));
    request.on('error', reject).end(payload);
  });
}
