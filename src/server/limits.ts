const MIB = 1024 * 1024;

/** What a client may cost us. Times are in milliseconds. */
export const LIMITS = {
  /** An update carries two objects of up to 3 MiB, and escaping can more than double them. */
  body: 16 * MIB,
  /**
   * Brackets, commas and colons outside strings. Parsed, 16 MiB of `{},` would take a gigabyte; this many take a
   * quarter of one. Two 3 MiB objects that list nothing but one-letter names have 1.6 million.
   */
  punctuation: 2_000_000,
  /** Bodies up to this size never wait for room. Nearly all reviews are far smaller. */
  smallBody: 64 * 1024,
  /** How many bytes of larger bodies are held at a time; the others wait unread in their sockets. */
  largeBodies: 32 * MIB,
  /** The API server keeps an idle connection for about 90 s, and does not retry a POST that meets a reset. */
  keepAlive: 120_000,
  handshake: 10_000,
  headers: 10_000,
  /** For the headers and the body. The API server never waits longer than this for a webhook. */
  request: 30_000,
  /** How often connections are held against the two limits above. */
  sweep: 1_000,
  /** For the requests in flight at shutdown: well within a pod's grace period of 30 s. */
  lastRequests: 10_000,
};

export type Limits = typeof LIMITS;
