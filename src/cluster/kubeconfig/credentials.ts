import type { Agent } from 'node:http';
import type { RequestOptions } from 'node:https';
import { type ConnectionOptions, createSecureContext } from 'node:tls';
import { isDeepStrictEqual } from 'node:util';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import type { User } from '@kubernetes/client-node/dist/config_types.js';
import { OpenIDConnectAuth } from '@kubernetes/client-node/dist/oidc_auth.js';
import * as z from 'zod';
import { messageOf } from '../../core/text/phrases.ts';
import { ClusterError } from '../errors.ts';
import { isInteractive, runPlugin } from './exec-plugin.ts';
import type { Target } from './target.ts';

/** How soon a token or a certificate that has been replaced in its file is noticed. */
const REREAD_MS = 60_000;

/** We drop an idle connection before the API server does, which is after 90 s. */
const IDLE_MS = 60_000;

const oidcProvider = z.object({
  name: z.literal('oidc'),
  config: z.object({ 'id-token': z.string().default('') }),
});

/** The options of a request that say how to connect. */
type Connection = Pick<ConnectionOptions, 'secureContext' | 'servername' | 'rejectUnauthorized'> & {
  agent: Agent;
};

export interface Access {
  headers: Record<string, string | string[]>;
  connection: Connection;
}

/** What a request needs to be let in, kept fresh as tokens and client certificates rotate. */
export class Credentials {
  /** Whether getting them may take as long as a person does. */
  readonly mayPrompt: boolean;
  readonly #target: Target;
  readonly #closing = new AbortController();
  #latest: Promise<Access> | undefined;
  #staleAt = Infinity;
  #pool: { connection: Connection; identity: unknown } | undefined;

  constructor(target: Target) {
    this.#target = target;
    this.mayPrompt = target.user.plugin !== undefined && isInteractive(target.user.plugin);
  }

  get(): Promise<Access> {
    if (this.#latest && Date.now() < this.#staleAt) return this.#latest;
    this.#staleAt = Infinity;
    this.#latest = this.#resolve().catch((error: unknown) => {
      this.#latest = undefined;
      throw new ClusterError(0, `cannot get credentials for the cluster: ${messageOf(error).trim()}`);
    });
    return this.#latest;
  }

  /** After a 401. Many calls may be refused at once, and a plugin is then run once for all. */
  forget(refused: Promise<Access>): void {
    if (this.#latest === refused) this.#latest = undefined;
  }

  close(): void {
    this.#closing.abort();
    this.#pool?.connection.agent.destroy();
  }

  async #resolve(): Promise<Access> {
    const { user, staleAt } = await this.#currentUser();
    const config = new KubeConfig();
    config.loadFromClusterAndUser(this.#target.cluster, user);
    const given: Record<string, string> = {};
    const options: RequestOptions = { headers: given, timeout: IDLE_MS };
    await config.applyToHTTPSOptions(options);
    // A token file often ends in a newline.
    const authorization = options.auth ? `Basic ${base64(options.auth)}` : given.Authorization?.trim();
    const headers = { ...this.#target.user.impersonation, ...(authorization && { authorization }) };
    this.#staleAt = staleAt;
    return { headers, connection: this.#connectionFor(options) };
  }

  /** The kubeconfig's user, with what its exec plugin gives. That serves until it expires or is refused. */
  async #currentUser(): Promise<{ user: User; staleAt: number }> {
    const { user } = this.#target;
    checkOidcToken(user);
    if (!user.plugin) return { user, staleAt: Date.now() + REREAD_MS };
    const given = await runPlugin(user.plugin, this.#target, this.#closing.signal);
    const [certData, keyData] = [given.clientCertificateData, given.clientKeyData].map((pem) =>
      base64(pem ?? ''),
    );
    return {
      user: { name: user.name, token: given.token ?? undefined, certData, keyData },
      staleAt: given.expirationTimestamp ? Date.parse(given.expirationTimestamp) : Infinity,
    };
  }

  /** The library makes a new agent each time, with no keep-alive. We keep one until the certificates change. */
  #connectionFor({ agent, ca, cert, key, servername, rejectUnauthorized }: RequestOptions): Connection {
    const identity = { ca, cert, key };
    if (this.#pool && isDeepStrictEqual(this.#pool.identity, identity)) return this.#pool.connection;
    if (typeof agent !== 'object') throw new Error('the kubeconfig yields no way to connect');
    const connection = {
      agent: Object.assign(agent, { keepAlive: true }),
      // Go trusts any certificate in a bundle, and Node by default only a root.
      secureContext: createSecureContext({ ...identity, allowPartialTrustChain: true }),
      ...(servername && { servername }),
      ...(rejectUnauthorized === false && { rejectUnauthorized }),
    };
    this.#pool = { connection, identity };
    return connection;
  }
}

/** A refresh may use up the refresh token, and only kubectl writes the next one into the kubeconfig. */
function checkOidcToken({ authProvider }: User): void {
  const token = oidcProvider.safeParse(authProvider).data?.config['id-token'];
  if (token !== undefined && OpenIDConnectAuth.expirationFromToken(token) * 1000 <= Date.now()) {
    throw new Error(
      'the oidc id-token in the kubeconfig has expired; run a kubectl command such as "kubectl version" to refresh it, or log in again',
    );
  }
}

function base64(text: string): string {
  return Buffer.from(text).toString('base64');
}
