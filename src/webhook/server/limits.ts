export const MIB = 1024 * 1024;

/** What a client may cost us. Sizes are in bytes, and times in milliseconds. */
export const LIMITS = {
  /** An update carries two objects of up to 3 MiB, and escaping can more than double them. */
  body: 16 * MIB,
  /** A body up to this size is tried on the main thread. Nearly all reviews are far smaller. */
  smallBody: 64 * 1024,
  /** What it may cost there before it goes to the worker instead. A typical Stage takes about a seventh of this. */
  fastPath: { steps: 10_000, bytes: 4 * MIB },
  /** For all larger bodies that are arriving, and all that the worker has yet to finish with. */
  backlog: 64 * MIB,
  workerHeap: 192 * MIB,
  /** All of the worker's own memory. With the backlog and the server, it fits a container of 512 MiB. */
  workerMemory: 272 * MIB,
  /** From a whole body to the worker's answer. A worker that hangs for this long is replaced. */
  deadline: 3500,
  /** How long past the deadline a review may still ask the API server. Our answer must reach it within its 5 s. */
  grace: 1000,
  /** For listing the cluster's Stages and comparing a new one with them, the wait for the worker included. */
  comparison: 2000,
  workerIdle: 60_000,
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

export function inMebibytes(bytes: number): string {
  return `${bytes / MIB} MiB`;
}
