// The cluster's Stages, for comparing a new one with them. They are listed anew for each write: a watch could trail
// the Stage that `kubectl apply` stored a millisecond ago, perhaps through another replica.
import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { StageSource } from '../admission/admit.ts';
import { MAX_COMPARED } from '../admission/limits.ts';
import { stage } from '../kinds/stage/index.ts';
import type { Cluster } from './cluster.ts';
import { coalesced } from './coalesced.ts';
import { ClusterError, hasStatus } from './errors.ts';
import { collectionOf, collectionPath } from './paths.ts';

const PATH = collectionPath(collectionOf(stage));

const MAX_MEBIBYTES = 8;

/** Those who share a list have deadlines of their own. This one frees the way for the next list. */
const LIST_TIMEOUT_MS = 2000;

const NO_STAGES = Buffer.from('{"metadata":{},"items":[]}');

export class StageList implements StageSource {
  latest: Uint8Array = NO_STAGES;
  private readonly load = coalesced(async () => {
    this.latest = await this.list();
  });

  constructor(private readonly cluster: Cluster) {}

  refresh(timeoutMs: number): Promise<void> {
    const timeout = sleep(timeoutMs, undefined, { ref: false }).then(() => {
      throw new ClusterError(0, 'the API server did not list them in time');
    });
    return Promise.race([this.load(), timeout]);
  }

  private async list(): Promise<Uint8Array> {
    try {
      const query = { limit: MAX_COMPARED };
      return await this.cluster.stream(
        { method: 'GET', path: PATH, query, timeoutMs: LIST_TIMEOUT_MS },
        readBytes,
      );
    } catch (error) {
      // The Stage CRD is not installed.
      if (hasStatus(error, 404)) return NO_STAGES;
      if (hasStatus(error, 403))
        throw new ClusterError(403, 'stagedoor may not list them until it is installed again');
      throw error;
    }
  }
}

async function readBytes(response: IncomingMessage): Promise<Uint8Array> {
  const body: AsyncIterable<Buffer> = response;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_MEBIBYTES * 2 ** 20) throw new ClusterError(0, `they take more than ${MAX_MEBIBYTES} MiB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
