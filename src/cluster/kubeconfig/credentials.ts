import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../core/wording.ts';
import { ClusterError } from '../errors.ts';
import { type Certificates, type Connection, connectionTo } from './connection.ts';
import { isInteractive } from './exec-plugin.ts';
import { identityOf, pluginOf } from './identity.ts';
import type { Target } from './target.ts';

export interface Access {
  headers: Record<string, string | string[]>;
  connection: Connection;
}

/** What a request needs to be let in, kept fresh as tokens and client certificates rotate. */
export class Credentials {
  /** Whether getting them may take as long as a person does. */
  readonly mayPrompt: boolean;
  private readonly closing = new AbortController();
  private latest: Promise<Access> | undefined;
  private staleAt = Infinity;
  private pool: { connection: Connection; certificates: Certificates } | undefined;

  constructor(private readonly target: Target) {
    const plugin = pluginOf(target);
    this.mayPrompt = plugin !== undefined && isInteractive(plugin);
  }

  get(): Promise<Access> {
    if (this.latest && Date.now() < this.staleAt) return this.latest;
    this.staleAt = Infinity;
    this.latest = this.resolve().catch((error: unknown) => {
      this.latest = undefined;
      throw new ClusterError(0, `cannot get credentials for the cluster: ${messageOf(error).trim()}`);
    });
    return this.latest;
  }

  /** After a 401. Many calls may be refused at once, and a plugin is then run once for all. */
  forget(refused: Promise<Access>): void {
    if (this.latest === refused) this.latest = undefined;
  }

  close(): void {
    this.closing.abort();
    this.pool?.connection.agent.destroy();
  }

  /** The open connections are kept until the certificates change. */
  private async resolve(): Promise<Access> {
    const { headers, certificates, staleAt } = await identityOf(this.target, this.closing.signal);
    if (!this.pool || !isDeepStrictEqual(this.pool.certificates, certificates))
      this.pool = { certificates, connection: connectionTo(this.target, certificates) };
    this.staleAt = staleAt;
    return { headers, connection: this.pool.connection };
  }
}
