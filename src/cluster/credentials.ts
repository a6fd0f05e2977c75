import type { Agent } from 'node:http';
import type { RequestOptions } from 'node:https';
import { isDeepStrictEqual } from 'node:util';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { messageOf } from '../text/phrases.ts';
import { ClusterError } from './errors.ts';
import type { Target } from './kubeconfig.ts';

/** Asking for credentials reads files and may run a plugin, so an answer is reused for this long. */
const REUSE_MS = 60_000;

/** We drop an idle connection before the API server does, which is after 90 s. */
const IDLE_MS = 60_000;

export interface Access {
  headers: Record<string, string>;
  agent: Agent;
}

/** What a request needs to be let in, kept fresh as tokens and client certificates rotate. */
export class Credentials {
  readonly #target: Target;
  #config: KubeConfig;
  #latest: { access: Promise<Access>; until: number } | undefined;
  #pool: { agent: Agent; identity: unknown } | undefined;

  constructor(target: Target) {
    this.#target = target;
    this.#config = configFor(target);
  }

  get(): Promise<Access> {
    if (this.#latest && Date.now() < this.#latest.until) return this.#latest.access;
    const access = this.#resolve().catch((error: unknown) => {
      this.#latest = undefined;
      throw new ClusterError(0, `cannot get credentials for the cluster: ${messageOf(error).trim()}`);
    });
    this.#latest = { access, until: Date.now() + REUSE_MS };
    return access;
  }

  /** After a 401: drops what we hold, and what the library has cached. */
  forget(): void {
    this.#latest = undefined;
    this.#config = configFor(this.#target);
  }

  close(): void {
    this.#pool?.agent.destroy();
  }

  async #resolve(): Promise<Access> {
    const given: Record<string, string> = {};
    const options: RequestOptions = { headers: given, timeout: IDLE_MS };
    await this.#config.applyToHTTPSOptions(options);
    if (options.auth) given.Authorization = `Basic ${Buffer.from(options.auth).toString('base64')}`;
    // A token file often ends in a newline.
    const headers = Object.fromEntries(Object.entries(given).map(([name, value]) => [name, value.trim()]));
    return { headers, agent: this.#agentFor(options) };
  }

  /** The library makes a new agent each time, with no keep-alive. We keep one while it shows the same face. */
  #agentFor({ agent, ca, cert, key }: RequestOptions): Agent {
    const identity = [ca, cert, key];
    if (this.#pool && isDeepStrictEqual(this.#pool.identity, identity)) return this.#pool.agent;
    if (typeof agent !== 'object') throw new Error('the kubeconfig yields no way to connect');
    this.#pool = { agent: Object.assign(agent, { keepAlive: true }), identity };
    return agent;
  }
}

function configFor({ cluster, user }: Target): KubeConfig {
  const config = new KubeConfig();
  config.loadFromClusterAndUser(cluster, user);
  return config;
}
